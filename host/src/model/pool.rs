//! A pool as reports list it.

use std::borrow::Cow;
use std::fmt;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Serialize, Serializer};

use super::whole::Moment;
use super::wit::{self, Action, Answer};

/// A node pool that was found. Its numbers are totals over all zones.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Pool {
    /// The input that holds it.
    pub input: String,
    /// The address of the resource that is or holds the pool.
    pub address: String,
    /// Its name in the cloud.
    pub name: Option<String>,
    /// Whether it is one part of a larger resource.
    pub inline: bool,
    /// Its cloud or controller.
    pub provider: String,
    /// What the apply does to it, such as `update` or `delete-then-create`. `apply` where the input
    /// does not show whether the pool is new.
    pub action: &'static str,
    /// Nodes now.
    pub live: Count,
    /// Nodes after the apply.
    pub planned: Count,
    /// The lower bound after the apply.
    pub min: Count,
    /// The upper bound after the apply.
    pub max: Count,
    /// Who sets the count.
    pub owner: Owner,
}

/// A number of nodes. In JSON: a number, `null` or `"unknown"`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Count {
    /// This many.
    Known(u32),
    /// There is no such number.
    Unset,
    /// Masked, known only after the apply, or known only for one of several zones.
    Unknown,
}

/// Who sets a pool's count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Owner {
    /// The autoscaler alone.
    Autoscaler,
    /// The configuration alone.
    Configuration,
    /// Both, so they will fight.
    Both,
    /// Neither: the pool is resized by hand, or is going away.
    Neither,
    /// The input does not tell.
    Unknown,
}

impl Pool {
    pub(crate) fn new(input: &str, pool: &wit::Pool) -> Self {
        let (before, after) = (pool.before.as_ref(), pool.after.as_ref());
        let [live, ..] = Moment::Before.totals(pool).map(Count::from);
        let [planned, min, max] = Moment::After.totals(pool).map(Count::from);
        Self {
            input: input.into(),
            address: pool.address.clone(),
            name: after.into_iter().chain(before).find_map(|state| state.name.clone()),
            inline: !pool.path.is_empty(),
            provider: pool.provider.clone(),
            action: match pool.action {
                Action::NoOp => "no-op",
                Action::Create => "create",
                Action::Update => "update",
                Action::Delete => "delete",
                Action::DeleteThenCreate => "delete-then-create",
                Action::CreateThenDelete => "create-then-delete",
                Action::Forget => "forget",
                Action::CreateAndForget => "create-and-forget",
                Action::Apply => "apply",
            },
            live,
            planned,
            min,
            max,
            owner: match (after.map(|state| state.autoscaled), pool.count.configured, pool.count.exempt) {
                (None, ..) => Owner::Neither,
                (Some(Answer::Yes), Answer::No, _) | (Some(Answer::Yes), _, Answer::Yes) => Owner::Autoscaler,
                (Some(Answer::Yes), Answer::Yes, Answer::No) => Owner::Both,
                (Some(Answer::No), Answer::No, _) | (Some(Answer::No), _, Answer::Yes) => Owner::Neither,
                (Some(Answer::No), Answer::Yes, Answer::No) => Owner::Configuration,
                _ => Owner::Unknown,
            },
        }
    }
}

impl From<wit::Number> for Count {
    fn from(number: wit::Number) -> Self {
        match number {
            wit::Number::Known(count) => Self::Known(count),
            wit::Number::Unset => Self::Unset,
            wit::Number::Unknown => Self::Unknown,
        }
    }
}

impl JsonSchema for Count {
    fn schema_name() -> Cow<'static, str> {
        "Count".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "description": "A number, `null` where there is no such number, or `unknown`.",
            "oneOf": [{"type": "integer", "minimum": 0}, {"type": "null"}, {"const": "unknown"}],
        })
    }
}

impl Serialize for Count {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Known(count) => serializer.serialize_u32(*count),
            Self::Unset => serializer.serialize_none(),
            Self::Unknown => serializer.serialize_str("unknown"),
        }
    }
}

impl fmt::Display for Owner {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}
