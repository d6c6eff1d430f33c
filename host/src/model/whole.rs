//! Puts the whole pool together, from what its discoverer says of it and what the change does to it.

#[path = "../../../wit/pool.rs"]
pub mod record;

use record::{Change, Fact, Paths, PerZone, Profile, State, WholePool};

use super::wit::{self, Answer, Number};
use super::{Count, Impact, Pool};

fn property<'a>(pool: &'a wit::Pool, name: &str) -> Option<&'a str> {
    pool.properties.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
}

#[derive(Clone, Copy)]
pub enum Moment {
    Before,
    After,
}

impl Moment {
    fn state(self, pool: &wit::Pool) -> Option<&wit::PoolState> {
        match self {
            Self::Before => pool.before.as_ref(),
            Self::After => pool.after.as_ref(),
        }
    }

    fn has_total_bounds(self, pool: &wit::Pool) -> bool {
        let name = match self {
            Self::Before => record::TOTAL_BOUNDS_BEFORE,
            Self::After => record::TOTAL_BOUNDS_AFTER,
        };
        property(pool, name).is_some()
    }

    /// The count, minimum and maximum over all zones. Where those are unknown, a discoverer gives them for one.
    pub fn totals(self, pool: &wit::Pool) -> [Number; 3] {
        let Some(state) = self.state(pool) else { return [Number::Unset; 3] };
        let total = |number| match (number, state.zones) {
            (Number::Known(1..), Number::Unknown) => Number::Unknown,
            _ => number,
        };
        if matches!(state.zones, Number::Unknown) && self.has_total_bounds(pool) {
            return [total(state.count), state.min, state.max];
        }
        [state.count, state.min, state.max].map(total)
    }

    fn per_zone(self, pool: &wit::Pool) -> Option<PerZone> {
        let state = self.state(pool).filter(|state| matches!(state.zones, Number::Unknown))?;
        let [min, max] = if self.has_total_bounds(pool) { [Number::Unset; 2] } else { [state.min, state.max] };
        Some(PerZone { count: fact(state.count), min: fact(min), max: fact(max) })
    }

    fn profile(self, pool: &wit::Pool, state: &wit::PoolState) -> Profile {
        let name = match self {
            Self::Before => record::PROFILE_BEFORE,
            Self::After => record::PROFILE_AFTER,
        };
        if let Some(profile) = property(pool, name).and_then(|json| serde_json::from_str(json).ok()) {
            return profile;
        }
        // An older discoverer names only the first machine type.
        let first = state.machine_type.clone().map(Fact::Known);
        Profile { machine_types: first.into_iter().chain([Fact::Unknown]).collect(), ..Profile::default() }
    }

    fn describe(self, pool: &wit::Pool) -> Option<State> {
        let state = self.state(pool)?;
        let [_, min, max] = self.totals(pool).map(fact);
        Some(State {
            min,
            max,
            zones: fact(state.zones),
            per_zone: self.per_zone(pool),
            autoscaled: match state.autoscaled {
                Answer::Yes => Fact::Known(true),
                Answer::No => Fact::Known(false),
                Answer::Unknown => Fact::Unknown,
            },
            machine_type: state.machine_type.clone(),
            version: state.version.clone(),
            labels: state.labels.iter().cloned().collect(),
            profile: self.profile(pool, state),
        })
    }
}

fn fact(count: impl Into<Count>) -> Fact<u32> {
    match count.into() {
        Count::Known(count) => Fact::Known(count),
        Count::Unset => Fact::Unset,
        Count::Unknown => Fact::Unknown,
    }
}

impl WholePool {
    /// `pool` is as its discoverer gave it.
    pub(crate) fn new(input: &str, pool: &wit::Pool) -> Self {
        let listed = Pool::new(input, pool);
        let before = Moment::Before.describe(pool);
        let as_it_was =
            || State { min: Fact::Unset, max: Fact::Unset, per_zone: None, ..before.clone().unwrap_or_default() };
        Self {
            input: listed.input,
            address: listed.address,
            name: listed.name,
            inline: listed.inline,
            provider: listed.provider,
            cluster: pool.after.iter().chain(&pool.before).find_map(|state| state.cluster.name.clone()),
            action: listed.action.into(),
            owner: listed.owner.to_string(),
            live: fact(listed.live),
            planned: fact(listed.planned),
            state: Moment::After.describe(pool).unwrap_or_else(as_it_was),
            before,
            impact: None,
            paths: Paths {
                pool: pool.path.clone(),
                count: pool.count.path.clone(),
                min: pool.paths.min.clone(),
                max: pool.paths.max.clone(),
            },
        }
    }

    /// Makes `pool` what a team's rules are given: it holds this record, and no number for one zone.
    pub(crate) fn add_to(&self, pool: &mut wit::Pool) {
        let totals = [Moment::Before, Moment::After].map(|moment| moment.totals(pool));
        for (state, totals) in [&mut pool.before, &mut pool.after].into_iter().zip(totals) {
            if let Some(state) = state {
                [state.count, state.min, state.max] = totals;
            }
        }
        // Only the host speaks in these, whatever a discoverer has put there.
        let taken = [record::WHOLE, record::CLUSTER_POOLS, record::RUN_POOLS];
        let repeated = [record::PROFILE_BEFORE, record::PROFILE_AFTER];
        pool.properties.retain(|(name, _)| !taken.contains(&name.as_str()) && !repeated.contains(&name.as_str()));
        pool.properties.push((record::WHOLE.into(), serde_json::to_string(self).expect("it has only text keys")));
    }
}

impl From<&Impact> for Change {
    fn from(impact: &Impact) -> Self {
        Self {
            kind: impact.kind.to_string(),
            summary: impact.summary.clone(),
            cause: impact.cause.clone(),
            certain: impact.certain,
            before: fact(impact.before),
            lowest: fact(impact.lowest),
            after: fact(impact.after),
            from_file: impact.from_file,
            recycled: fact(impact.recycled),
            removed: fact(impact.removed),
            at_once: fact(impact.at_once),
            waves: fact(impact.waves),
            drain: impact.drain.map(|drain| drain.to_string()),
        }
    }
}
