//! Hides the environment of pod templates in a dump's other objects, such as those of `kubectl get all`.

use serde_json::Value;

use crate::inputs::text::secrets::PLACEHOLDER;

const CONTAINER_LISTS: [&str; 3] = ["containers", "initContainers", "ephemeralContainers"];
/// Probes and hooks hold commands and headers.
const HIDDEN: [&str; 7] = ["env", "args", "command", "lifecycle", "livenessProbe", "readinessProbe", "startupProbe"];

/// Returns whether `value` holds containers. The annotations around those go too, since they may hold a copy.
pub fn hide_environments(value: &mut Value) -> bool {
    let mut has_containers = false;
    match value {
        Value::Array(items) => {
            for item in items {
                has_containers |= hide_environments(item);
            }
        }
        Value::Object(entries) => {
            for (key, inner) in entries.iter_mut() {
                if let Value::Array(containers) = inner
                    && CONTAINER_LISTS.contains(&key.as_str())
                {
                    containers.iter_mut().for_each(hide_in_container);
                    has_containers = true;
                } else {
                    has_containers |= hide_environments(inner);
                }
            }
        }
        _ => {}
    }
    if has_containers && let Some(Value::Object(annotations)) = value.pointer_mut("/metadata/annotations") {
        annotations.values_mut().for_each(|annotation| *annotation = PLACEHOLDER.into());
    }
    has_containers
}

fn hide_in_container(container: &mut Value) {
    for key in HIDDEN {
        if let Some(held) = container.get_mut(key) {
            *held = PLACEHOLDER.into();
        }
    }
}
