//! Base64, hex, URL queries and hashes.

use std::collections::BTreeMap;

use base64::engine::general_purpose::{GeneralPurpose, GeneralPurposeConfig, PAD};
use base64::{Engine, alphabet};
use hmac::{EagerHash, Hmac, KeyInit, Mac};
use md5::Md5;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use regorus::Value;
use sha1::Sha1;
use sha2::{Digest, Sha256, Sha512};

use super::values::{defined, entries, from_bytes, object, text, texts};
use super::{Answer, Builtin, Fault, json};

pub const BUILTINS: &[Builtin] = &[
    ("base64.decode", 1, |a| from_bytes(decode(&STANDARD, text(&a[0])?)?)),
    ("base64.encode", 1, |a| Ok(STANDARD.encode(text(&a[0])?).into())),
    ("base64.is_valid", 1, |a| Ok(text(&a[0]).and_then(|text| decode(&STANDARD, text)).is_ok().into())),
    ("base64url.decode", 1, |a| {
        let text = text(&a[0])?;
        let padding = if text.ends_with('=') { "" } else { ["", "===", "==", "="][text.len() % 4] };
        from_bytes(decode(&URL_SAFE, &[text, padding].concat())?)
    }),
    ("base64url.encode", 1, |a| Ok(URL_SAFE.encode(text(&a[0])?).into())),
    ("base64url.encode_no_pad", 1, |a| Ok(URL_SAFE.encode(text(&a[0])?).trim_end_matches('=').into())),
    ("crypto.hmac.equal", 2, |a| Ok((text(&a[0])? == text(&a[1])?).into())),
    ("crypto.hmac.md5", 2, hmac::<Md5>),
    ("crypto.hmac.sha1", 2, hmac::<Sha1>),
    ("crypto.hmac.sha256", 2, hmac::<Sha256>),
    ("crypto.hmac.sha512", 2, hmac::<Sha512>),
    ("crypto.md5", 1, hash::<Md5>),
    ("crypto.sha1", 1, hash::<Sha1>),
    ("crypto.sha256", 1, hash::<Sha256>),
    ("hex.decode", 1, |a| from_bytes(defined(hex::decode(text(&a[0])?).ok())?)),
    ("hex.encode", 1, |a| Ok(hex::encode(text(&a[0])?).into())),
    ("urlquery.decode", 1, |a| unescape(text(&a[0])?)),
    ("urlquery.decode_object", 1, decode_query),
    ("urlquery.encode", 1, |a| Ok(escape(text(&a[0])?).into())),
    ("urlquery.encode_object", 1, encode_query),
];

const LENIENT: GeneralPurposeConfig = PAD.with_decode_allow_trailing_bits(true);
const STANDARD: GeneralPurpose = GeneralPurpose::new(&alphabet::STANDARD, LENIENT);
const URL_SAFE: GeneralPurpose = GeneralPurpose::new(&alphabet::URL_SAFE, LENIENT);

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~').remove(b' ');

fn decode(engine: &GeneralPurpose, text: &str) -> Answer<Vec<u8>> {
    defined(engine.decode(text.replace(['\r', '\n'], "")).ok())
}

fn hash<D: Digest>(arguments: &[Value]) -> Answer {
    Ok(hex::encode(D::digest(text(&arguments[0])?)).into())
}

fn hmac<D: EagerHash>(arguments: &[Value]) -> Answer {
    let keyed = defined(Hmac::<D>::new_from_slice(text(&arguments[1])?.as_bytes()).ok())?;
    Ok(hex::encode(keyed.chain_update(text(&arguments[0])?).finalize().into_bytes()).into())
}

fn escape(text: &str) -> String {
    utf8_percent_encode(text, RESERVED).to_string().replace(' ', "+")
}

fn unescape(text: &str) -> Answer {
    let starts_with_byte = |rest: &str| rest.get(..2).is_some_and(|digits| hex::decode(digits).is_ok());
    if !text.split('%').skip(1).all(starts_with_byte) {
        return Err(Fault::Undefined);
    }
    from_bytes(percent_decode_str(&text.replace('+', " ")).collect())
}

fn decode_query(arguments: &[Value]) -> Answer {
    let mut values = BTreeMap::<Value, Vec<Value>>::new();
    for pair in text(&arguments[0])?.split('&').filter(|pair| !pair.is_empty()) {
        if pair.contains(';') {
            return Err(Fault::Undefined);
        }
        let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
        values.entry(unescape(key)?).or_default().push(unescape(value)?);
    }
    Ok(object(values.into_iter().map(|(key, values)| (key, values.into()))))
}

fn encode_query(arguments: &[Value]) -> Answer {
    let mut pairs = Vec::new();
    for (key, values) in json::by_text_key(entries(&arguments[0])?) {
        for value in text(values).map(|one| vec![one]).or_else(|_| texts(values))? {
            pairs.push(format!("{}={}", escape(&key), escape(value)));
        }
    }
    Ok(pairs.join("&").into())
}
