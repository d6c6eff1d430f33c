//! poolguard's built-in policy. Providers turn resources into neutral pools; rules see only those.

mod providers;
mod rules;
mod settings;
mod version;

use poolguard_sdk::Policy;

poolguard_sdk::export!(
    Policy::new("node-pools").providers(providers::ALL).rules(rules::ALL).skipping(rules::goes_with_its_cluster)
);
