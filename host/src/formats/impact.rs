//! What happens to the nodes, in words and as a bar.

use crate::model::wit::Answer;
use crate::model::{Count, Drain, Impact, Report, Total, Totals, plural};

const BLOCKS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

impl Report {
    /// Such as "9 pools change: 108 nodes recycled.", and what else there is to say of all the pools.
    pub(super) fn totals(&self) -> Vec<String> {
        let mut sentences = self.impact.totals.sentences();
        let unknown = self.pools.iter().filter(|pool| pool.changes() == Answer::Unknown).count();
        if unknown > 0 {
            sentences.push(format!("There is no earlier version of {} to tell changes by.", plural(unknown, "pool")));
        }
        sentences
    }
}

impl Totals {
    fn sentences(&self) -> Vec<String> {
        let mut change = match self.pools {
            0 => return Vec::new(),
            1 => "1 pool changes".into(),
            pools => format!("{pools} pools change"),
        };
        let going = [self.removed.going("removed", self.pools), self.recycled.going("recycled", self.pools)];
        let going: Vec<_> = going.into_iter().flatten().collect();
        if !going.is_empty() {
            change += &format!(": {}", going.join("; "));
        }
        let mut sentences = vec![format!("{change}.")];
        let in_service = [self.before, self.lowest, self.after];
        // The row of a single pool says the same.
        if self.pools > 1 && in_service.iter().any(|total| total.nodes > 0) {
            let [before, lowest, after] = in_service.map(Total::in_service);
            sentences.push(format!("Their nodes in service: {before} before, {lowest} at worst, {after} after."));
        }
        if self.from_file > 0 {
            sentences.push("Counts marked † are from a file, and not live.".into());
        }
        sentences
    }
}

impl Total {
    fn going(self, how: &str, all_pools: usize) -> Option<String> {
        let nodes = plural(self.nodes as usize, "node");
        let known = match self.nodes - self.uncertain {
            _ if self.uncertain == 0 => format!("{nodes} {how}"),
            0 => format!("up to {nodes} {how}"),
            certain => format!("{certain} to {nodes} {how}"),
        };
        let pools = plural(self.unknown_pools, "pool");
        match (self.nodes, self.unknown_pools) {
            (0, 0) => None,
            (_, 0) => Some(known),
            (0, unknown) if unknown == all_pools => Some(format!("an unknown number of nodes {how}")),
            (0, _) => Some(format!("an unknown number of nodes {how} in {pools}")),
            _ => Some(format!("{known}, and an unknown number in {pools}")),
        }
    }

    fn in_service(self) -> String {
        match (self.nodes, self.unknown_pools) {
            (nodes, 0) => nodes.to_string(),
            (0, _) => "unknown".into(),
            (nodes, _) => format!("{nodes} or more"),
        }
    }
}

impl Impact {
    /// The nodes before, at the lowest point and after, such as "██▃▃▃▃" and "7 → 2 → 2", if any of them is known.
    pub(super) fn bar_and_counts(&self) -> Option<(String, String)> {
        let counts = [self.before, self.lowest, self.after];
        let known = |count| if let Count::Known(nodes) = count { Some(u64::from(nodes)) } else { None };
        let most = counts.into_iter().filter_map(known).max()?;
        // Rounded down, so that a dip of one node shows.
        let block = |count| match known(count) {
            None => '·',
            Some(0) => '_',
            Some(nodes) => BLOCKS[(nodes * 7 / most) as usize],
        };
        let bar = counts.into_iter().flat_map(|count| [block(count); 2]).collect();
        let mark = if self.from_file { "†" } else { "" };
        Some((bar, format!("{}{mark} → {} → {}", self.before, self.lowest, self.after)))
    }

    /// The summary with the pace and the drain.
    pub(super) fn what_happens(&self) -> String {
        let mut parts = vec![self.summary.clone()];
        match (self.at_once, self.waves) {
            (Count::Known(1), Count::Known(1)) => {}
            (_, Count::Known(1)) => parts.push("all at once".into()),
            (Count::Known(at_once), Count::Known(waves)) => parts.push(format!("{at_once} at a time in {waves} waves")),
            (Count::Known(at_once), _) => parts.push(format!("{at_once} at a time")),
            _ => {}
        }
        parts.extend(self.drain.map(|drain| {
            String::from(match drain {
                Drain::Proper => "drained",
                Drain::Forced => "drained by force",
                Drain::Skipped => "not drained",
                Drain::Unknown => "perhaps not drained",
            })
        }));
        parts.join(", ")
    }
}
