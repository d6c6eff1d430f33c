//! What came of one entry, and how the report takes it in.

use super::findings::Undecided;
use super::impact::Described;
use super::pair::{Named, Paired};
use super::policy::CheckError;
use crate::model::input::{Naming, RESERVED_TYPES, Remarks, Scope};
use crate::model::{Blame, Message, Pool, Report, WholePool, wit};

/// Waivers have yet to be applied to it.
#[derive(Default)]
pub struct Outcome {
    pub(super) name: String,
    pub(super) naming: Naming,
    pub(super) scope: Scope,
    pub(super) is_input: bool,
    /// An input that waits for the second phase.
    pub(super) waiting: Option<Named>,
    pub(super) findings: Vec<Undecided>,
    pub(super) impact: Vec<Described>,
    pub(super) remarks: Remarks,
    pub(super) errors: Vec<CheckError>,
    pub(super) skipped: Option<String>,
    pub(super) debug: Vec<String>,
    pub(super) unrecognised: Vec<String>,
    pub(super) pools: Vec<Pool>,
    pub(super) whole_pools: Vec<WholePool>,
}

impl Outcome {
    /// Its name, unless it was passed over.
    pub fn accounts_for(&self) -> Option<&str> {
        let is_passed_over = !self.is_input && self.findings.is_empty() && self.errors.is_empty();
        if is_passed_over { None } else { Some(&self.name) }
    }

    /// Its name, if it should have been an input and is none.
    pub fn was_not_read(&self) -> Option<&str> {
        if self.is_input { None } else { self.accounts_for() }
    }

    pub(super) fn list_pools(&mut self, inventory: wit::Inventory, input: &Paired) {
        self.pools = inventory.pools.iter().map(|pool| Pool::new(&self.name, pool)).collect();
        let others = inventory.unrecognised.iter().filter(|other| !other.type_.starts_with(RESERVED_TYPES));
        for address in others.filter_map(|other| input.address(other.resource_id)) {
            self.unrecognised.push(format!("{address} looks like a pool, but no provider could read it"));
        }
    }

    /// Adds all but the findings and the impact.
    pub(super) fn add_to(mut self, report: &mut Report) {
        let about = |message| Message::new(&self.name, message);
        let mut errors: Vec<_> = self.remarks.errors.iter().map(|cause| about(cause.to_string())).collect();
        for error in &self.errors {
            let blame = if matches!(error, CheckError::Input(_)) { Blame::Input } else { Blame::Policy };
            errors.push(Message { blame, ..about(error.to_string()) });
        }
        errors.sort_by(|a, b| a.message.cmp(&b.message));
        errors.dedup();
        report.errors.append(&mut errors);
        report.notices.extend(self.remarks.notices.into_iter().map(about));
        report.skipped.extend(self.skipped.map(about));
        report.unrecognised.extend(self.unrecognised.into_iter().map(about));
        report.debug.extend(self.debug.into_iter().map(about));
        report.pools.append(&mut self.pools);
        report.whole_pools.append(&mut self.whole_pools);
        if self.naming == Naming::ForThisRun {
            report.unnamed.push(self.name.clone());
        }
        if self.is_input {
            report.inputs.push(self.name);
        }
    }
}
