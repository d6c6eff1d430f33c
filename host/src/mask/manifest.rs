//! Masks a Kubernetes Secret.

use serde_json::Value;

use super::{PLACEHOLDER, Secrets};

const LAST_APPLIED: &str = "/metadata/annotations/kubectl.kubernetes.io~1last-applied-configuration";

/// Masks every Secret in `document`, templates and lists included, and learns their strings.
pub fn mask_secret_object(document: &mut Value, is_secret: bool, secrets: &mut Secrets) {
    // The API server leaves `kind` out of the items of a typed list.
    let holds_secrets = document["kind"] == "SecretList" || is_secret && document.is_array();
    if is_secret || document["kind"] == "Secret" {
        for pointer in ["/data", "/stringData", LAST_APPLIED] {
            let Some(held) = document.pointer_mut(pointer).filter(|held| !held.is_null()) else { continue };
            secrets.learn(&held.to_string());
            match held {
                Value::Object(entries) => entries.values_mut().for_each(|value| *value = PLACEHOLDER.into()),
                other => *other = PLACEHOLDER.into(),
            }
        }
    }
    match document {
        Value::Array(items) => items.iter_mut().for_each(|item| mask_secret_object(item, holds_secrets, secrets)),
        Value::Object(entries) => {
            entries.values_mut().for_each(|value| mask_secret_object(value, holds_secrets, secrets))
        }
        _ => {}
    }
}
