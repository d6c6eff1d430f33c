//! Whether an EC2NodeClass follows the latest image.

use poolguard_sdk::{Attr, Hazard, HazardKind, Resource};

const TERMS: &str = "spec.amiSelectorTerms";
const PIN_ID: &str = "Name the image that the nodes run now, which `status.amis` shows, and update it on purpose:\n\n\
                      amiSelectorTerms:\n  - id: ami-ID";

/// What makes this class follow the latest image, if it could pin one.
pub fn floating_image(class: &Resource) -> Option<Hazard> {
    let (terms, family) = (class.after().get(TERMS), class.after().get("spec.amiFamily").text());
    if family.is_some_and(|family| family.starts_with("Windows")) {
        return None;
    }
    let floating = |path: &str, detail, help| Some(Hazard::new(HazardKind::FloatingVersion, path, detail, help));
    if class.api.ends_with("/v1beta1") && terms.is_set().is_no() {
        return floating(
            "spec.amiFamily",
            format!("with no `amiSelectorTerms`, {} is the latest", family?),
            PIN_ID.into(),
        );
    }
    for (index, term) in terms.items().enumerate() {
        if let Some((field, detail, help)) = floating_term(term) {
            return floating(&format!("{TERMS}[{index}].{field}"), detail, help);
        }
    }
    None
}

/// The field of a term that floats, with why and the way out.
fn floating_term(term: Attr) -> Option<(&'static str, String, String)> {
    if let Some(alias) = term.get("alias").text() {
        let family = alias.strip_suffix("@latest").filter(|family| !family.starts_with("windows"))?;
        let version = if family == "bottlerocket" { "vX.Y.Z" } else { "vYYYYMMDD" };
        let help = format!(
            "Name the release that the nodes run now, which `status.amis` shows, and update it on purpose:\n\n\
             alias: {family}@{version}"
        );
        return Some(("alias", format!("`{alias}` follows the latest image"), help));
    }
    // A wildcard beside a release may only span architectures.
    if let Some(name) = term.get("name").text().filter(|name| name.contains('*') && !names_release(name)) {
        return Some(("name", format!("`{name}` follows the newest image that matches"), PIN_ID.into()));
    }
    let tags: Vec<_> = term.get("tags").entries().map(|(_, value)| value).collect();
    // A value that is not known may name a release.
    let floats = |value: &Attr| !value.is_template() && value.text().is_some_and(|text| !names_release(text));
    if !tags.is_empty() && tags.iter().all(floats) && term.get("name").is_set().is_no() {
        return Some(("tags", "a term by `tags` follows the newest image that has them".into(), PIN_ID.into()));
    }
    let parameter = term.get("ssmParameter").text()?;
    if parameter.starts_with("/aws/service/")
        && parameter.split('/').any(|part| matches!(part, "recommended" | "latest"))
    {
        return Some(("ssmParameter", format!("`{parameter}` follows the latest image"), PIN_ID.into()));
    }
    None
}

/// Whether a name holds a date such as `20250915`, or a version such as `v1.47.0`.
fn names_release(name: &str) -> bool {
    name.split(|c: char| !c.is_ascii_digit() && c != '.').any(|number| {
        let parts: Vec<_> = number.split('.').filter(|part| !part.is_empty()).collect();
        parts.len() >= 3 || parts.iter().any(|part| part.len() >= 8)
    })
}
