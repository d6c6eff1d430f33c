//! What inputs do not reveal, and users can state under `[settings.node-pools]`.

use poolguard_sdk::Answer;
use serde::Deserialize;
use wildmatch::WildMatch;

use crate::version::Version;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    autoscaled: Vec<AddressPattern>,
    not_autoscaled: Vec<AddressPattern>,
    pub crossplane_gcp_version: Option<Version>,
    pub crossplane_aws_version: Option<Version>,
    pub crossplane_azure_version: Option<Version>,
}

#[derive(Deserialize)]
#[serde(from = "String")]
struct AddressPattern(WildMatch);

impl From<String> for AddressPattern {
    fn from(pattern: String) -> Self {
        Self(WildMatch::new(&pattern))
    }
}

impl Settings {
    /// Whether the user has marked the pools at `address` as autoscaled.
    pub fn marks_autoscaled(&self, address: &str) -> Answer {
        let lists = |patterns: &[AddressPattern]| patterns.iter().any(|p| p.0.matches(address));
        if lists(&self.not_autoscaled) {
            Answer::No
        } else if lists(&self.autoscaled) {
            Answer::Yes
        } else {
            Answer::Unknown
        }
    }
}
