//! The waivers of the configuration, indexed so that thousands of them cost little.

use std::collections::BTreeMap;

use crate::engine::Catalog;
use crate::model::Error;
use crate::model::choices::Choices;
use crate::model::pattern::Patterns;
use crate::model::waiver::WaiverError;

pub struct Waivers {
    /// The input pattern of each group.
    inputs: Patterns,
    groups: Vec<Group>,
}

/// The waivers that have one input pattern.
pub struct Group {
    /// Their positions in the configuration.
    pub members: Vec<usize>,
    addresses: Patterns,
}

impl Waivers {
    pub fn new(choices: &Choices, catalog: &Catalog) -> Result<Self, Error> {
        let mut by_input = BTreeMap::<&str, Vec<usize>>::new();
        for (position, waiver) in choices.waivers.iter().enumerate() {
            let fault = |fault| Error::config(&choices.origin, format!("the waiver for `{}`: {fault}", waiver.address));
            catalog.check_waiver(&waiver.rule, waiver.expires.is_some()).map_err(fault)?;
            if waiver.reason.trim().is_empty() {
                return Err(fault(WaiverError::NoReason));
            }
            by_input.entry(waiver.input.as_deref().unwrap_or("*").trim_start_matches("./")).or_default().push(position);
        }
        let group = |members: Vec<usize>| Group {
            addresses: Patterns::new(members.iter().map(|at| &choices.waivers[*at].address)),
            members,
        };
        Ok(Self { inputs: Patterns::new(by_input.keys()), groups: by_input.into_values().map(group).collect() })
    }

    /// The groups that are for this input, each with its number.
    pub fn for_input(&self, input: &str) -> Vec<(usize, &Group)> {
        self.inputs.matching(input).into_iter().map(|at| (at, &self.groups[at])).collect()
    }
}

impl Group {
    /// The positions in the configuration of its waivers for this address.
    pub fn for_address(&self, address: &str) -> impl Iterator<Item = usize> {
        self.addresses.matching(address).into_iter().map(|at| self.members[at])
    }
}
