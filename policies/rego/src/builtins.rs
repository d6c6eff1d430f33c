//! Which functions a policy may call. A missing one is an error at load, never an undefined value.

use std::collections::BTreeSet;
use std::net::IpAddr;

use anyhow::{Result, bail};
use ipnet::IpNet;
use regorus::unstable::{BUILTINS, Lexer, Token, TokenKind};
use regorus::{Engine, Source, Value};

type NetworkTest = fn(IpNet, IpNet) -> bool;

/// regorus has these only with its `std` feature.
const NETWORK_TESTS: [(&str, NetworkTest); 2] = [
    ("net.cidr_contains", |outer, inner| outer.contains(&inner)),
    ("net.cidr_intersects", |a, b| a.contains(&b) || b.contains(&a)),
];

const KEYWORDS: [&str; 11] = ["as", "else", "every", "if", "in", "not", "print", "set", "some", "with", "default"];

const REACHING_OUTSIDE: [&str; 6] =
    ["http.send", "net.lookup_ip_addr", "opa.runtime", "rand.intn", "time.now_ns", "uuid.rfc4122"];

fn network(value: &Value) -> Option<IpNet> {
    let text = value.as_string().ok()?;
    text.parse().ok().or_else(|| text.parse::<IpAddr>().ok().map(IpNet::from))
}

pub fn add_missing(engine: &mut Engine) -> Result<()> {
    for (name, test) in NETWORK_TESTS {
        let call = move |arguments: Vec<Value>| {
            let networks = network(&arguments[0]).zip(network(&arguments[1]));
            Ok(networks.map_or(Value::Undefined, |(a, b)| test(a, b).into()))
        };
        engine.add_extension(name.into(), 2, Box::new(call))?;
    }
    Ok(())
}

/// Refuses a call to anything but a builtin or one of the policy's own `functions`.
pub fn check_calls(source: &Source, functions: &BTreeSet<String>) -> Result<()> {
    let mut lexer = Lexer::new(source);
    let (mut name, mut end) = (String::new(), 0);
    let mut roots = BTreeSet::from(["data".to_owned()]);
    let mut import_line = 0;
    loop {
        let Token(kind, span) = lexer.next_token()?;
        if span.start != end {
            name.clear();
        }
        end = span.end;
        match (kind, span.text()) {
            (TokenKind::Eof, _) => return Ok(()),
            (TokenKind::Ident, "import") => import_line = span.line,
            (TokenKind::Ident, word) if span.line == import_line => drop(roots.insert(word.into())),
            (TokenKind::Ident, word) | (TokenKind::Symbol, word @ ".") => name += word,
            (TokenKind::Symbol, "(") if !name.is_empty() && !is_callable(&name, functions, &roots) => {
                let why = match REACHING_OUTSIDE.contains(&name.as_str()) {
                    true => "reaches outside the sandbox, so it is not available",
                    false => "is not a function of this policy, nor a builtin that poolguard has",
                };
                bail!(span.error(&format!("`{name}` {why}")));
            }
            _ => name.clear(),
        }
    }
}

/// A name that starts at `data` or at an import is resolved by regorus, which fails on a missing one.
fn is_callable(name: &str, functions: &BTreeSet<String>, roots: &BTreeSet<String>) -> bool {
    BUILTINS.contains_key(name)
        || KEYWORDS.contains(&name)
        || NETWORK_TESTS.iter().any(|(builtin, _)| *builtin == name)
        || functions.contains(name)
        || name.split('.').next().is_some_and(|root| roots.contains(root)) && !REACHING_OUTSIDE.contains(&name)
}
