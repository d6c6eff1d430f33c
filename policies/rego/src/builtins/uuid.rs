//! `uuid.parse`.

use regorus::Value;
use uuid::{Uuid, Variant};

use super::values::{defined, object, text};
use super::{Answer, Builtin};

pub const BUILTINS: &[Builtin] = &[("uuid.parse", 1, parse)];

/// A UUID counts time in steps of 100 ns from the year 1582.
const STEPS_BEFORE_1970: i64 = 122_192_928_000_000_000;

fn parse(arguments: &[Value]) -> Answer {
    let text = text(&arguments[0])?.to_ascii_lowercase();
    // Go does not look at what stands in the place of the braces.
    let uuid = defined(Uuid::try_parse(defined(if text.len() == 38 { text.get(1..37) } else { Some(&text) })?).ok())?;
    let variant = match uuid.get_variant() {
        Variant::RFC4122 => "RFC4122",
        Variant::Microsoft => "Microsoft",
        Variant::Future => "Future",
        _ => "Reserved",
    };
    let version = uuid.get_version_num();
    let mut fields = vec![("version", version.into()), ("variant", variant.into())];
    let (low, middle, high, [clock, domain, node @ ..]) = uuid.as_fields();
    if version == 1 || version == 2 {
        let steps = i64::from(high & 0xfff) << 48 | i64::from(middle) << 32 | i64::from(low);
        let kinds = ["global:unicast", "global:multicast", "local:unicast", "local:multicast"];
        fields.extend([
            ("time", (steps - STEPS_BEFORE_1970).wrapping_mul(100).into()),
            ("nodeid", node.map(|byte| format!("{byte:02x}")).join("-").into()),
            ("macvariables", kinds[usize::from(node[0] & 3)].into()),
            ("clocksequence", u32::from(u16::from_be_bytes([clock & 0x3f, *domain])).into()),
        ]);
    }
    if version == 2 {
        let name = ["Person", "Group", "Org"].get(usize::from(*domain));
        let name = name.map_or_else(|| format!("Domain{domain}"), |name| name.to_string());
        fields.extend([("id", low.into()), ("domain", name.into())]);
    }
    Ok(object(fields))
}
