//! IPv4 address ranges.

use std::net::Ipv4Addr;

use ipnet::Ipv4Net;

use super::super::value::Value;
use super::super::{Failure, Result, Site};

fn network(value: &Value) -> Result<Ipv4Net> {
    Ok(value.text()?.parse::<Ipv4Net>().map_err(|_| Failure::Unsure)?.trunc())
}

/// The first address of part `index`, where `range` is cut into parts with a prefix of `length` bits.
fn part(range: Ipv4Net, length: usize, index: &Value) -> Result<Ipv4Addr> {
    let index = index.count().map_err(|_| Failure::Unsure)? as u64;
    if length > 32 || index >> (length - usize::from(range.prefix_len())) != 0 {
        return Err(Failure::Invalid);
    }
    Ok(Ipv4Addr::from(u32::from(range.network()) + (index << (32 - length)) as u32))
}

pub fn cidrhost(_: Site, arguments: &[Value]) -> Result<Value> {
    Ok(part(network(&arguments[0])?, 32, &arguments[1])?.to_string().into())
}

pub fn cidrnetmask(_: Site, arguments: &[Value]) -> Result<Value> {
    Ok(network(&arguments[0])?.netmask().to_string().into())
}

pub fn cidrsubnet(_: Site, arguments: &[Value]) -> Result<Value> {
    let range = network(&arguments[0])?;
    let length = usize::from(range.prefix_len()) + arguments[1].count().map_err(|_| Failure::Unsure)?;
    Ok(format!("{}/{length}", part(range, length, &arguments[2])?).into())
}
