//! How reports write a pool and its numbers.

use std::fmt;

use crate::model::wit::Answer;
use crate::model::{Count, Pool};

impl Pool {
    /// The address, and the name too if the resource may hold several pools.
    pub fn label(&self) -> String {
        match &self.name {
            Some(name) if self.inline => format!("{} ({name})", self.address),
            _ => self.address.clone(),
        }
    }

    /// Such as `1..10`, or `-` with no bounds.
    pub fn bounds(&self) -> String {
        if (self.min, self.max) == (Count::Unset, Count::Unset) {
            "-".into()
        } else {
            format!("{}..{}", self.min, self.max)
        }
    }

    /// Whether the apply changes it. A declaration with no earlier version seldom tells.
    pub(super) fn changes(&self) -> Answer {
        match (self.action, self.live, self.planned) {
            ("no-op", ..) => Answer::No,
            ("apply", Count::Known(live), Count::Known(planned)) if live != planned => Answer::Yes,
            ("apply", ..) => Answer::Unknown,
            _ => Answer::Yes,
        }
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Known(count) => count.fmt(f),
            Self::Unset => f.write_str("-"),
            Self::Unknown => f.write_str("?"),
        }
    }
}
