//! Joins what policies say happens to each pool with the findings that stand.

use rustc_hash::FxHashMap;

use super::findings::Identity;
use crate::model::bindings::exports::poolguard::policy::ranking::{self, Draining, ImpactKind as Kind};
use crate::model::input::Ticket;
use crate::model::{Drain, Impact, ImpactKind, Report, wit};

/// A chain of causes that is longer than this is taken for a circle.
const LONGEST_CHAIN: usize = 8;

/// A pool's impact, before it is known which findings stand.
pub struct Described {
    pub impact: Impact,
    findings: Vec<Identity>,
    /// Where any policy's findings on the pool are: its resource, and its key if it is one part of that.
    place: (u32, Option<String>),
}

/// A finding that has got into the report.
pub struct Standing {
    pub position: usize,
    pub identity: Identity,
    pub caused_by: Vec<Identity>,
    pub ticket: Option<Ticket>,
}

impl Described {
    pub fn new(input: &str, pool: &wit::Pool, said: ranking::Impact, findings: Vec<Identity>) -> Self {
        let states = || pool.after.iter().chain(&pool.before);
        let name = states().find_map(|state| state.name.as_ref()).unwrap_or(&pool.path);
        let key = if pool.path.is_empty() { None } else { Some(name.clone()) };
        let impact = Impact {
            input: input.into(),
            address: pool.address.clone(),
            name: said.name,
            cluster: states().find_map(|state| state.cluster.name.clone()),
            kind: match said.kind {
                Kind::Deleted => ImpactKind::Deleted,
                Kind::Replaced => ImpactKind::Replaced,
                Kind::Refused => ImpactKind::Refused,
                Kind::Shrunk => ImpactKind::Shrunk,
                Kind::Rolled => ImpactKind::Rolled,
                Kind::Resized => ImpactKind::Resized,
                Kind::Created => ImpactKind::Created,
                Kind::Abandoned => ImpactKind::Abandoned,
                Kind::Updated => ImpactKind::Updated,
            },
            summary: said.summary,
            cause: said.cause,
            certain: said.certain,
            before: said.before.into(),
            lowest: said.lowest.into(),
            after: said.after.into(),
            from_file: said.from_file,
            recycled: said.recycled.into(),
            removed: said.removed.into(),
            at_once: said.at_once.into(),
            waves: said.waves.into(),
            drain: said.drain.map(|drain| match drain {
                Draining::Proper => Drain::Proper,
                Draining::Forced => Drain::Forced,
                Draining::Skipped => Drain::Skipped,
                Draining::Unknown => Drain::Unknown,
            }),
            findings: Vec::new(),
            pool: said.pool as usize,
        };
        Self { impact, findings, place: (pool.resource_id, key) }
    }
}

/// Adds the impact of one input, whose findings are in the report and whose pools are not yet.
pub fn add_to(report: &mut Report, described: Vec<Described>, standing: &[Standing]) {
    let positions: FxHashMap<_, _> = standing.iter().map(|found| (&found.identity, found.position)).collect();
    name_causes(report, standing, &positions);
    if described.is_empty() {
        return;
    }
    let mut by_place = FxHashMap::<_, Vec<usize>>::default();
    for Standing { position, identity: (_, _, key, subject), .. } in standing {
        if let Some(resource) = subject.resource {
            by_place.entry((resource, None)).or_default().push(*position);
            by_place.entry((resource, Some(key.clone()))).or_default().push(*position);
        }
    }
    for Described { mut impact, findings, place } in described {
        impact.findings = by_place.remove(&place).unwrap_or_default();
        impact.findings.extend(findings.iter().filter_map(|identity| positions.get(identity)));
        impact.findings.sort_unstable();
        impact.findings.dedup();
        impact.pool += report.pools.len();
        report.impact.push(impact);
    }
}

/// Points each consequence at the start of its chain of causes.
fn name_causes(report: &mut Report, standing: &[Standing], positions: &FxHashMap<&Identity, usize>) {
    let mut causes = FxHashMap::default();
    for found in standing {
        if let Some(cause) = found.caused_by.iter().find_map(|cause| positions.get(cause)) {
            causes.insert(found.position, *cause);
        }
    }
    for (position, cause) in &causes {
        let chain = std::iter::successors(Some(cause), |cause| causes.get(*cause));
        report.findings[*position].caused_by =
            chain.take(LONGEST_CHAIN).find(|cause| !causes.contains_key(*cause)).copied();
    }
}
