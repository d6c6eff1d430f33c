//! Terraform addresses, whose keys may hold dots, quotes and brackets.

use crate::inputs::text::attribute::{self, Step};

/// A module call or a resource, with the instance key that follows it.
pub struct Instance<'a> {
    pub name: &'a str,
    pub key: Option<Step<'static>>,
    /// The address up to and including the key.
    pub address: &'a str,
}

pub struct Address<'a> {
    pub calls: Vec<Instance<'a>>,
    /// Its name is `type.name`, or `data.type.name`.
    pub resource: Instance<'a>,
}

pub fn parse(address: &str) -> Option<Address<'_>> {
    let (mut calls, mut rest) = (Vec::new(), address);
    loop {
        let call = rest.strip_prefix("module.");
        rest = call.unwrap_or(rest);
        let end = rest.find(|c| c == '[' || c == '.' && call.is_some()).unwrap_or(rest.len());
        let (name, mut key) = (&rest[..end], None);
        rest = &rest[end..];
        if rest.starts_with('[') {
            let (step, after) = attribute::split_first(rest)?;
            (key, rest) = (Some(step.into_owned()), after);
        }
        let instance = Instance { name, key, address: &address[..address.len() - rest.len()] };
        if call.is_none() {
            return rest.is_empty().then_some(Address { calls, resource: instance });
        }
        calls.push(instance);
        rest = rest.strip_prefix('.')?;
    }
}

/// The address of the block that declares an instance.
pub fn without_keys(address: &str) -> String {
    let Some(parsed) = parse(address) else {
        return address.into();
    };
    parsed.calls.iter().map(|call| format!("module.{}.", call.name)).chain([parsed.resource.name.into()]).collect()
}

#[cfg(test)]
mod tests;
