//! JSON, CSV, Base64 and the like.

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use sha2::{Digest, Sha256};

use super::super::types::Type;
use super::super::value::{Data, Value};
use super::super::{Failure, Result, Site, allow_weight};

pub fn json(value: &Value) -> Result<String> {
    let mut text = String::new();
    write_json(value, &mut text)?;
    // Terraform escapes these. They can only be inside strings.
    for special in ['<', '>', '&', '\u{2028}', '\u{2029}'] {
        text = text.replace(special, &format!("\\u{:04x}", special as u32));
    }
    Ok(text)
}

fn write_json(value: &Value, text: &mut String) -> Result<()> {
    match &value.data {
        Data::Null(_) => text.push_str("null"),
        // How these two are escaped depends on Terraform's version.
        Data::String(string) if string.contains(['\x08', '\x0c']) => return Err(Failure::Unsure),
        Data::String(_) => text.push_str(&value.to_json().to_string()),
        Data::List(list) => {
            text.push('[');
            for (index, item) in list.items.iter().enumerate() {
                text.push_str(if index == 0 { "" } else { "," });
                write_json(item, text)?;
            }
            text.push(']');
        }
        Data::Map(map) => {
            text.push('{');
            for (index, (key, item)) in map.items.iter().enumerate() {
                text.push_str(if index == 0 { "" } else { "," });
                write_json(&key.into(), text)?;
                text.push(':');
                write_json(item, text)?;
            }
            text.push('}');
        }
        _ => text.push_str(&value.text()?),
    }
    Ok(())
}

pub fn jsondecode(_: Site, arguments: &[Value]) -> Result<Value> {
    let text = arguments[0].text()?;
    allow_weight(text.matches(',').count())?;
    let is_no_json = !text.trim_start().starts_with(|c: char| c.is_ascii_digit() || "{[\"-tfn".contains(c));
    if is_no_json { Err(Failure::Invalid) } else { Value::parse_json(&text) }
}

/// Reads CSV that has no quoted field.
pub fn csvdecode(_: Site, arguments: &[Value]) -> Result<Value> {
    let text = arguments[0].text()?;
    allow_weight(text.matches([',', '\n']).count())?;
    let mut rows = text.lines().filter(|line| !line.is_empty()).map(|line| line.split(',').collect::<Vec<_>>());
    let header = rows.next().filter(|_| !text.contains('"') && !text.ends_with('\r')).ok_or(Failure::Unsure)?;
    let names: Vec<std::sync::Arc<str>> = header.into_iter().map(Into::into).collect();
    let mut records = Vec::new();
    for row in rows {
        let record = Value::object(names.iter().cloned().zip(row.iter().map(|field| (*field).into())).collect());
        if row.len() != names.len() || record.entries()?.len() != names.len() {
            return Err(Failure::Invalid);
        }
        records.push(record);
    }
    Value::tuple(records).convert(&Type::list(Type::Any))
}

pub fn base64encode(_: Site, arguments: &[Value]) -> Result<Value> {
    Ok(BASE64_STANDARD.encode(&*arguments[0].text()?).into())
}

pub fn base64decode(_: Site, arguments: &[Value]) -> Result<Value> {
    let bytes = BASE64_STANDARD.decode(&*arguments[0].text()?).map_err(|_| Failure::Unsure)?;
    Ok(String::from_utf8(bytes).map_err(|_| Failure::Invalid)?.into())
}

pub fn sha256(_: Site, arguments: &[Value]) -> Result<Value> {
    Ok(hex::encode(Sha256::digest(&*arguments[0].text()?)).into())
}

pub fn urlencode(_: Site, arguments: &[Value]) -> Result<Value> {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~').remove(b' ');
    Ok(utf8_percent_encode(&arguments[0].text()?, ESCAPED).to_string().replace(' ', "+").into())
}
