//! Numbers and answers that may be unknown.

use std::fmt;
use std::ops::Not;

use crate::{Answer, Number};

impl Number {
    /// The value, if there is one and it is known.
    pub fn known(self) -> Option<u32> {
        match self {
            Self::Known(value) => Some(value),
            Self::Unset | Self::Unknown => None,
        }
    }

    /// This number, or `other` where this one is unset.
    pub fn or(self, other: Self) -> Self {
        if self == Self::Unset { other } else { self }
    }

    /// Unset in place of 0, for attributes where providers store "none" as 0.
    pub fn non_zero(self) -> Self {
        if self == Self::Known(0) { Self::Unset } else { self }
    }

    /// The total over `zones`, or the number for one zone where they are unknown.
    pub fn times(self, zones: Self) -> Self {
        match (self, zones) {
            (Self::Known(each), Self::Known(zones)) => Self::Known(each.saturating_mul(zones)),
            _ => self,
        }
    }

    /// Whether both are known and this one is smaller.
    pub fn is_below(self, other: Self) -> bool {
        matches!((self, other), (Self::Known(this), Self::Known(other)) if this < other)
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Known(value) => value.fmt(f),
            Self::Unset => f.write_str("unset"),
            Self::Unknown => f.write_str("unknown"),
        }
    }
}

impl Answer {
    /// Whether this is certainly so.
    pub fn is_yes(self) -> bool {
        self == Self::Yes
    }

    /// Whether this is certainly not so.
    pub fn is_no(self) -> bool {
        self == Self::No
    }

    /// This answer, or `other` where this one is unknown.
    pub fn unless_unknown(self, other: Self) -> Self {
        if self == Self::Unknown { other } else { self }
    }

    /// Yes if either is, no if both are.
    pub fn or(self, other: Self) -> Self {
        match (self, other) {
            (Self::Yes, _) | (_, Self::Yes) => Self::Yes,
            (Self::No, Self::No) => Self::No,
            _ => Self::Unknown,
        }
    }
}

impl From<bool> for Answer {
    fn from(yes: bool) -> Self {
        if yes { Self::Yes } else { Self::No }
    }
}

impl Not for Answer {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Yes => Self::No,
            Self::No => Self::Yes,
            Self::Unknown => Self::Unknown,
        }
    }
}
