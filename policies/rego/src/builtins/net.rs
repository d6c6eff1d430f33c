//! `net.cidr_*`.

use std::net::IpAddr;

use ipnet::IpNet;
use regorus::Value;

use super::values::{array, defined, elements, set, text, texts};
use super::{Answer, Builtin, Fault};

pub const BUILTINS: &[Builtin] = &[
    ("net.cidr_contains", 2, |a| Ok(contains(&a[0], &a[1])?.into())),
    ("net.cidr_contains_matches", 2, contains_matches),
    ("net.cidr_expand", 1, |a| {
        let network = cidr(text(&a[0])?)?;
        let hosts = network.subnets(network.max_prefix_len()).into_iter().flatten();
        Ok(set(hosts.map(|host| host.addr().to_string())))
    }),
    ("net.cidr_intersects", 2, |a| {
        let (left, right) = (cidr(text(&a[0])?)?, cidr(text(&a[1])?)?);
        Ok((left.contains(&right) || right.contains(&left)).into())
    }),
    ("net.cidr_is_valid", 1, |a| Ok(text(&a[0]).and_then(cidr).is_ok().into())),
    ("net.cidr_merge", 1, merge),
    // Only Rego v0 has this.
    ("net.cidr_overlap", 2, |a| Ok(contains(&a[0], &a[1])?.into())),
];

/// As in Go, an octet has no leading zero, and a network within `::ffff:0:0/96` is one of IPv4.
fn cidr(text: &str) -> Answer<IpNet> {
    let (address, length) = defined(text.split_once('/').filter(|(_, length)| !length.starts_with('+')))?;
    let (address, length): (IpAddr, u8) = defined(address.parse().ok().zip(length.parse().ok()))?;
    let network = match address.to_canonical() {
        mapped if mapped != address && length >= 96 => IpNet::new(mapped, length - 96),
        _ => IpNet::new(address, length),
    };
    Ok(defined(network.ok())?.trunc())
}

fn contains(outer: &Value, inner: &Value) -> Answer<bool> {
    let inner = match text(inner)?.parse::<IpAddr>() {
        Ok(address) => address.to_canonical().into(),
        Err(_) => cidr(text(inner)?)?,
    };
    Ok(cidr(text(outer)?)?.contains(&inner))
}

/// Each network of an argument, after the key by which the result names it.
fn keyed(networks: &Value) -> Answer<Vec<(Value, &Value)>> {
    let all: Vec<_> = match networks {
        Value::String(_) => vec![(networks.clone(), networks)],
        Value::Array(items) => items.iter().enumerate().map(|(index, item)| (index.into(), item)).collect(),
        Value::Set(items) => items.iter().map(|item| (item.clone(), item)).collect(),
        Value::Object(entries) => entries.iter().map(|(key, item)| (key.clone(), item)).collect(),
        _ => Vec::new(),
    };
    let network = |item| text(item).map(|_| item).or_else(|_| defined(elements(item)?.first()));
    all.into_iter().map(|(key, item)| Ok((key, network(item)?))).collect()
}

fn contains_matches(arguments: &[Value]) -> Answer {
    let mut matches = Vec::new();
    for (outer_key, outer) in keyed(&arguments[0])? {
        for (inner_key, inner) in keyed(&arguments[1])? {
            if contains(outer, inner)? {
                matches.push(array([outer_key.clone(), inner_key]));
            }
        }
    }
    Ok(set(matches))
}

fn merge(arguments: &[Value]) -> Answer {
    let mixed = || Fault::Unsupported("cannot merge IPv4 within an IPv6 network".into());
    let network = |text: &str| match text.parse::<IpAddr>().map(|address| address.to_canonical()) {
        // A bare address stands for the network of its class.
        Ok(IpAddr::V4(address)) => {
            let length = 8 * (1 + address.octets()[0].leading_ones().min(2) as u8);
            defined(IpNet::new(address.into(), length).ok())
        }
        _ if text.contains(':') && cidr(text)?.addr().is_ipv4() => Err(mixed()),
        _ => cidr(text),
    };
    let networks = texts(&arguments[0])?.into_iter().map(network).collect::<Answer<Vec<_>>>()?;
    let ipv4_in_ipv6 = IpAddr::from(std::net::Ipv4Addr::UNSPECIFIED.to_ipv6_mapped());
    if networks.iter().any(|network| network.contains(&ipv4_in_ipv6)) && networks.iter().any(|n| n.addr().is_ipv4()) {
        return Err(mixed());
    }
    // OPA leaves a bare address as it was written, unless another network overlaps or touches its own.
    let number = |address| match address {
        IpAddr::V4(address) => address.to_ipv6_mapped().to_bits(),
        IpAddr::V6(address) => address.to_bits(),
    };
    let reaches = |a: &IpNet, b: &IpNet| number(a.broadcast()).saturating_add(1) >= number(b.network());
    let is_alone =
        |own: &IpNet| networks.iter().filter(|other| reaches(own, other) && reaches(other, own)).count() == 1;
    let kept: Vec<_> = networks.iter().filter(|network| **network != network.trunc() && is_alone(network)).collect();
    let as_written = |merged: &IpNet| kept.iter().find(|kept| kept.trunc() == *merged).unwrap_or(&merged).to_string();
    Ok(set(IpNet::aggregate(&networks).iter().map(as_written)))
}
