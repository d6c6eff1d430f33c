//! Masks Kubernetes Secrets.

use serde_json::Value;

use crate::inputs::text::raw_json::{self, Token};
use crate::inputs::text::secrets::{PLACEHOLDER, Secrets};
use crate::model::input::View;

pub const SECRET: &str = "Secret";
const SECRET_LIST: &str = "SecretList";
/// Keys under which a Secret, or a copy of one, holds its values.
pub const SECRET_KEYS: [&str; 3] = ["data", "stringData", "kubectl.kubernetes.io/last-applied-configuration"];
const LAST_APPLIED: &str = "/metadata/annotations/kubectl.kubernetes.io~1last-applied-configuration";

/// An object or a document as JSON text.
pub struct Json {
    masked: String,
    /// Present if it holds a Secret.
    unmasked: Option<String>,
}

impl Json {
    /// `kind` is the one that the value has, or inherits from its list. Its secrets are added to `secrets`.
    pub fn of(mut value: Value, kind: &str, secrets: &mut Secrets) -> Self {
        let whole = value.to_string();
        if !mask(&mut value, kind == SECRET, secrets) {
            return Self { masked: whole, unmasked: None };
        }
        Self { masked: value.to_string(), unmasked: Some(whole) }
    }

    /// The same from JSON text, with no tree, if nothing in it has to be masked or dropped.
    pub fn as_written(json: &str, kind: &str) -> Option<Self> {
        if kind == SECRET || json_may_hold_secret(json) {
            return None;
        }
        Some(Self { masked: raw_json::compact(json)?, unmasked: None })
    }

    pub fn view(&self, view: View, secrets: &Secrets) -> String {
        match view {
            View::Masked => secrets.scrub(&self.masked).into(),
            View::WithCopies => self.masked.clone(),
            View::Unmasked => self.unmasked.as_ref().unwrap_or(&self.masked).clone(),
        }
    }

    /// Whether `view` shows more of it than the masked one.
    pub fn differs_in(&self, view: View, secrets: &Secrets) -> bool {
        view == View::Unmasked && self.unmasked.is_some() || secrets.has_copy_in(&self.masked)
    }
}

pub fn json_may_hold_secret(json: &str) -> bool {
    // An escape could spell the word.
    if !json.contains("\"Secret") && !json.contains("\\u00") {
        return false;
    }
    raw_json::tokens(json).any(|token| match token {
        Token::String(text) => raw_json::string(text).is_some_and(|text| text == SECRET || text == SECRET_LIST),
        _ => false,
    })
}

/// Masks every Secret in `document`, templates and lists included. Returns whether there was one.
fn mask(document: &mut Value, is_secret: bool, secrets: &mut Secrets) -> bool {
    // The API server leaves `kind` out of the items of a typed list.
    let holds_secrets = document["kind"] == SECRET_LIST || is_secret && document.is_array();
    let mut has_secret = false;
    if is_secret || document["kind"] == SECRET {
        for pointer in ["/data", "/stringData", LAST_APPLIED] {
            let Some(held) = document.pointer_mut(pointer).filter(|held| !held.is_null()) else { continue };
            has_secret = true;
            secrets.learn(&held.to_string());
            match held {
                Value::Object(entries) => entries.values_mut().for_each(|value| *value = PLACEHOLDER.into()),
                other => *other = PLACEHOLDER.into(),
            }
        }
    }
    match document {
        Value::Array(items) => {
            for item in items {
                has_secret |= mask(item, holds_secrets, secrets);
            }
        }
        Value::Object(entries) => {
            for item in entries.values_mut() {
                has_secret |= mask(item, holds_secrets, secrets);
            }
        }
        _ => {}
    }
    has_secret
}
