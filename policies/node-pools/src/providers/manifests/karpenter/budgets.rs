//! A NodePool's disruption budgets: how many nodes may go at once, for which reasons, and when.

use poolguard_sdk::{Amount, Attr};

use super::schedule::{self, Window};
use super::units;

pub const DRIFTED: &str = "Drifted";
pub const UNDERUTILIZED: &str = "Underutilized";

const DEFAULT_CAP: Amount = Amount::PercentUp(10);

fn cap(nodes: Attr) -> Option<Amount> {
    if nodes.is_set().is_no() {
        return Some(DEFAULT_CAP);
    }
    match nodes.text().and_then(|text| text.strip_suffix('%')) {
        Some(percent) => percent.parse().ok().map(Amount::PercentUp),
        None => nodes.number().known().map(Amount::Nodes),
    }
}

struct Budget<'a> {
    cap: Amount,
    /// Empty for every reason.
    reasons: Vec<&'a str>,
    /// `None` for a budget that always applies.
    window: Option<Window>,
}

impl<'a> Budget<'a> {
    fn read(entry: Attr<'a>) -> Option<Self> {
        let (schedule, reasons) = (entry.get("schedule"), entry.get("reasons"));
        let mut budget = Self { cap: cap(entry.get("nodes"))?, reasons: Vec::new(), window: None };
        if reasons.is_set().is_yes() && reasons.items().len() == 0 {
            return None;
        }
        for reason in reasons.items() {
            if reason.is_template() {
                return None;
            }
            budget.reasons.push(reason.text()?);
        }
        if !schedule.is_set().is_no() {
            let seconds = units::seconds(entry.get("duration").text()?)?;
            budget.window = Some(Window::parse(schedule.text()?, seconds)?);
        }
        Some(budget)
    }

    fn limits(&self, reason: &str) -> bool {
        let is_whole_pool = matches!(self.cap, Amount::PercentUp(100..));
        !is_whole_pool && (self.reasons.is_empty() || self.reasons.contains(&reason))
    }
}

pub struct Budgets<'a>(Vec<Budget<'a>>);

/// The API server refuses a longer list.
const MAX_BUDGETS: usize = 50;

impl<'a> Budgets<'a> {
    /// `None` if any of them is unknown or malformed. Karpenter then disrupts nothing, if it takes them at all.
    pub fn read(list: Attr<'a>) -> Option<Self> {
        if list.is_unknown() || list.items().len() > MAX_BUDGETS {
            return None;
        }
        if list.json().is_null() {
            return Some(Self(vec![Budget { cap: DEFAULT_CAP, reasons: Vec::new(), window: None }]));
        }
        list.json().as_array()?;
        list.items().map(Budget::read).collect::<Option<_>>().map(Self)
    }

    /// When nothing limits `reason` to less than 100%, as a phrase.
    pub fn gap(&self, reason: &str) -> Option<String> {
        gap(self.0.iter().filter(|budget| budget.limits(reason)))
    }

    /// The cap on `reason` at the time of the week when it is loosest, for a pool of about `nodes`.
    pub fn loosest_cap(&self, reason: &str, nodes: u32) -> Amount {
        let mut budgets: Vec<_> = self.0.iter().filter(|budget| budget.limits(reason)).collect();
        budgets.sort_by_key(|budget| budget.cap.of(nodes));
        for (last, budget) in budgets.iter().enumerate() {
            if gap(budgets[..=last].iter().copied()).is_none() {
                return budget.cap;
            }
        }
        Amount::ALL
    }
}

fn gap<'a>(budgets: impl Iterator<Item = &'a Budget<'a>>) -> Option<String> {
    let mut windows = Vec::new();
    for budget in budgets {
        // One that always applies leaves no gap.
        windows.push(budget.window.as_ref()?);
    }
    if windows.is_empty() {
        return Some("at any time".into());
    }
    Some(format!("outside their windows, as on {}", schedule::first_gap(&windows)?))
}

#[cfg(test)]
mod tests {
    use poolguard_sdk::{Value, json};

    use super::*;

    fn read(list: &Value) -> Option<Budgets<'_>> {
        Budgets::read(Attr::new(list, &Value::Null))
    }

    #[test]
    fn the_loosest_time_of_the_week_sets_the_cap() {
        let day = json!({"nodes": "0", "schedule": "0 9 * * *", "duration": "8h"});
        let night = json!({"nodes": "5", "schedule": "0 17 * * *", "duration": "16h"});
        let table = [
            (json!(null), Amount::PercentUp(10)),
            (json!([{}]), Amount::PercentUp(10)),
            (json!([]), Amount::ALL),
            (json!([{"nodes": "100%"}]), Amount::ALL),
            (json!([{"nodes": "1", "reasons": ["Empty", "Underutilized"]}]), Amount::ALL),
            (json!([{"nodes": "50%"}, {"nodes": 3, "reasons": ["Drifted"]}]), Amount::Nodes(3)),
            (json!([day]), Amount::ALL),
            (json!([day, night]), Amount::Nodes(5)),
            (json!([day, night, {"nodes": "10%"}]), Amount::PercentUp(10)),
        ];
        for (list, expected) in table {
            let budgets = read(&list).unwrap();
            assert_eq!(budgets.loosest_cap(DRIFTED, 20), expected, "{list}");
            assert_eq!(budgets.gap(DRIFTED).is_some(), expected == Amount::ALL, "{list}");
        }
    }

    #[test]
    fn budgets_that_cannot_be_read_decide_nothing() {
        let table = [
            json!("(sensitive)"),
            json!("${BUDGETS}"),
            json!([{"nodes": "${NODES}"}]),
            json!([{"nodes": "1", "reasons": "(sensitive)"}]),
            json!([{"nodes": "1", "reasons": ["${REASON}"]}]),
            json!([{"nodes": "1", "schedule": "at night", "duration": "1h"}]),
            json!([{"nodes": "1", "schedule": "@daily"}]),
        ];
        for list in table {
            assert!(read(&list).is_none(), "{list}");
        }
    }
}
