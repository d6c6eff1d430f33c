//! A pool's bounds, whether they are in force, and what can be wrong with them.

use super::{Autoscaling, Layout};
use crate::{Answer, Attr, Concern, ConcernKind, Hazard, HazardKind, Number, path};

impl Layout {
    pub(super) fn uses_total_bounds(&self, attributes: Attr) -> bool {
        let read = |path| attributes.optional(path).number().non_zero();
        let [total_min, total_max] = self.total_bounds;
        match (read(total_max), read(self.max)) {
            (Number::Known(_), _) | (Number::Unknown, Number::Unset) => true,
            // Neither maximum is known, so the minimum shows which pair is in use.
            (Number::Unknown, Number::Unknown) => read(total_min) != Number::Unset,
            (Number::Unknown, Number::Known(_)) | (Number::Unset, _) => false,
        }
    }

    pub(super) fn bound_paths(&self, attributes: Attr) -> [&'static str; 2] {
        if self.uses_total_bounds(attributes) { self.total_bounds } else { [self.min, self.max] }
    }

    /// The total minimum and maximum in force, and whether an autoscaler works between them.
    pub(super) fn bounds(&self, attributes: Attr, zones: Number) -> (Number, Number, Answer) {
        let zones = if self.uses_total_bounds(attributes) { Number::Known(1) } else { zones };
        let [min, max] = self.bound_paths(attributes).map(|path| attributes.optional(path).number().times(zones));
        let autoscaled = match self.autoscaling {
            Autoscaling::Switch(paths) => {
                let on = paths.iter().fold(Answer::No, |on, path| on.or(attributes.get(path).flag()));
                if on.is_no() {
                    return (Number::Unset, Number::Unset, on);
                }
                on
            }
            Autoscaling::Block(path) => {
                let block = attributes.get(path);
                // In a plan, a `dynamic` block over an unknown value may turn out empty.
                if block.is_unknown() && block.json().is_null() { Answer::Unknown } else { block.is_set() }
            }
            Autoscaling::RoomBetweenBounds => {
                if max == Number::Unset || Some(max) == self.default_bound.map(Number::Known) {
                    return (min, Number::Unset, Answer::No);
                }
                if min == Number::Unknown || max == Number::Unknown {
                    Answer::Unknown
                } else {
                    min.or(Number::Known(0)).is_below(max).into()
                }
            }
            Autoscaling::Drift => Answer::Unknown,
            Autoscaling::Custom(is_autoscaled) => is_autoscaled(attributes),
        };
        (min, max, autoscaled)
    }

    pub(super) fn malformed_bounds(&self, prefix: &str, attributes: Attr) -> Option<Hazard> {
        let bound = self.bound_paths(attributes).into_iter().find(|path| {
            let bound = attributes.optional(path);
            bound.number() == Number::Unknown && !bound.is_unknown() && !bound.is_template()
        })?;
        let path = path::join(prefix, &attributes.written_path(bound));
        let which = if [self.min, self.total_bounds[0]].contains(&bound) { "minimum" } else { "maximum" };
        let detail = format!("the {which} {} is not a count", attributes.get(bound).json());
        Some(Hazard::new(HazardKind::MalformedBounds, path, detail, "Write a whole number, 0 or more."))
    }

    /// A bound that is masked, and not known to be the one that was accepted `before`.
    pub(super) fn sensitive_bound(&self, prefix: &str, before: Attr, after: Attr) -> Option<Concern> {
        let [min, max] = self.bound_paths(after);
        let (bound, which) =
            [(min, "minimum"), (max, "maximum")].into_iter().find(|(path, _)| after.optional(path).is_masked())?;
        let is_kept = |path| after.optional(path).differs_from(before.optional(path)).is_no();
        // A whole pool that is masked has no path to a bound, and other rules say that nothing is known of it.
        if after.is_masked() || before.is_set().is_yes() && is_kept(min) && is_kept(max) {
            return None;
        }
        let path = path::join(prefix, &after.written_path(bound));
        let detail = format!("the {which} is sensitive, so the bounds were not checked");
        let help = "If it is no secret, wrap it in `nonsensitive()`. Otherwise check the bounds yourself.";
        Some(Concern { certain: false, ..Concern::new(ConcernKind::SensitiveBound, path, detail, help) })
    }

    /// Bounds that are configured while the switch is off. `configured` is asked about values
    /// that the API could fill in.
    pub fn inert_bounds(&self, prefix: &str, attributes: Attr, configured: impl Fn(&str) -> Answer) -> Option<Hazard> {
        let Autoscaling::Switch(switches) = self.autoscaling else {
            return None;
        };
        if !switches.iter().all(|path| is_off(attributes, path, &configured)) {
            return None;
        }
        let [min, max] = [self.min, self.max].map(|path| attributes.get(path).number());
        // Where the API gives every pool bounds, a fixed pool is written with both equal to its size.
        let size = attributes.get(self.count).number();
        if self.default_bound.is_none() && size.known().is_some() && [min, max] == [size; 2] {
            return None;
        }
        let (bound, _) = [(self.min, min), (self.max, max)].into_iter().find(|(path, value)| {
            match (value.known(), self.default_bound) {
                (Some(value), Some(default)) => value != default && value != 0,
                _ => *value != Number::Unset && configured(path).is_yes(),
            }
        })?;
        let is_present = |path: &&&str| attributes.get(path).is_set().is_yes();
        let switch = attributes.written_path(switches.iter().find(is_present).or(switches.first())?);
        Some(Hazard::new(
            HazardKind::InertBounds,
            path::join(prefix, &attributes.written_path(bound)),
            format!("the bounds are {min} to {max}, but autoscaling is off"),
            format!(
                "Remove the bounds. Or set `{}` to true and stop enforcing the count, and the autoscaler may then \
                 take the pool down to its minimum.",
                path::leaf(&switch)
            ),
        ))
    }
}

/// A switch that nothing sets is off, even where the plan leaves it to the API.
pub(super) fn is_off(attributes: Attr, switch: &str, configured: impl Fn(&str) -> Answer) -> bool {
    match attributes.get(switch).flag() {
        Answer::Unknown => configured(switch).is_no(),
        on => on.is_no(),
    }
}
