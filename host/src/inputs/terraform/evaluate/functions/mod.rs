//! Terraform's functions. One that is not in the table gives an unknown value.

mod collections;
mod encodings;
mod files;
mod format;
mod lists;
mod networks;
mod numbers;
mod patterns;
mod strings;
mod yaml;

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::types::Type;
use super::value::{Data, Marks, Value};
use super::{Failure, Result, Site};
use crate::inputs::terraform::source::{Call, Expr};

/// How much of its arguments a function reads. It is called only if that much is known, and its
/// result is sensitive if any of that is.
#[derive(Clone, Copy, PartialEq)]
enum Reads {
    All,
    /// It goes through collections, and hands their items on as they are.
    Items,
    /// It picks from a collection, or sees to unknown values itself.
    Little,
}

type Function = fn(Site, &[Value]) -> Result<Value>;

const MANY: usize = usize::MAX;

#[rustfmt::skip]
fn find(name: &str) -> Option<(Reads, RangeInclusive<usize>, Function)> {
    use Reads::{All, Items, Little};
    Some(match name {
        "alltrue" =>         (Items,  1..=1,    |_, a| collections::all_are(true, &a[0])),
        "anytrue" =>         (Items,  1..=1,    collections::any_true),
        "coalesce" =>        (Little, 1..=MANY, collections::coalesce),
        "contains" =>        (Items,  2..=2,    collections::contains),
        "keys" =>            (Little, 1..=1,    collections::keys),
        "length" =>          (Little, 1..=1,    collections::length),
        "lookup" =>          (Little, 2..=3,    collections::lookup),
        "merge" =>           (Items,  0..=MANY, collections::merge),
        "one" =>             (Little, 1..=1,    collections::one),
        "transpose" =>       (All,    1..=1,    collections::transpose),
        "values" =>          (Little, 1..=1,    collections::values),
        "zipmap" =>          (Items,  2..=2,    collections::zipmap),

        "chunklist" =>       (Items,  2..=2,    lists::chunklist),
        "coalescelist" =>    (Little, 1..=MANY, lists::coalescelist),
        "compact" =>         (All,    1..=1,    lists::compact),
        "concat" =>          (Items,  1..=MANY, lists::concat),
        "distinct" =>        (All,    1..=1,    lists::distinct),
        "element" =>         (Little, 2..=2,    lists::element),
        "flatten" =>         (Items,  1..=1,    lists::flatten),
        "index" =>           (All,    2..=2,    lists::index),
        "matchkeys" =>       (All,    3..=3,    lists::matchkeys),
        "range" =>           (All,    1..=3,    lists::range),
        "reverse" =>         (Little, 1..=1,    lists::reverse),
        "setintersection" => (All,    1..=MANY, |_, a| lists::combine_sets(a, |is_in| is_in.iter().all(|is| *is))),
        "setproduct" =>      (Items,  2..=MANY, lists::setproduct),
        "setsubtract" =>     (All,    2..=2,    |_, a| lists::combine_sets(a, |is_in| !is_in[1])),
        "setunion" =>        (All,    1..=MANY, |_, a| lists::combine_sets(a, |_| true)),
        "slice" =>           (Little, 3..=3,    lists::slice),
        "sort" =>            (All,    1..=1,    lists::sort),

        "abs" =>             (All,    1..=1,    |_, a| Ok(a[0].number()?.abs().into())),
        "ceil" =>            (Little, 1..=1,    |_, a| numbers::round(&a[0], f64::ceil)),
        "floor" =>           (Little, 1..=1,    |_, a| numbers::round(&a[0], f64::floor)),
        "max" =>             (All,    1..=MANY, |_, a| numbers::extreme(a, f64::max)),
        "min" =>             (All,    1..=MANY, |_, a| numbers::extreme(a, f64::min)),
        "parseint" =>        (All,    2..=2,    numbers::parseint),
        "pow" =>             (All,    2..=2,    numbers::pow),
        "signum" =>          (All,    1..=1,    |_, a| Ok((a[0].whole()?.signum() as f64).into())),
        "sum" =>             (All,    1..=1,    numbers::sum),

        "basename" =>        (All,    1..=1,    strings::basename),
        "chomp" =>           (All,    1..=1,    |_, a| Ok(a[0].text()?.trim_end_matches(['\r', '\n']).into())),
        "dirname" =>         (All,    1..=1,    strings::dirname),
        "endswith" =>        (All,    2..=2,    |_, a| Ok(a[0].text()?.ends_with(&*a[1].text()?).into())),
        "format" =>          (All,    1..=MANY, format::format),
        "formatlist" =>      (All,    1..=MANY, format::formatlist),
        "indent" =>          (All,    2..=2,    strings::indent),
        "join" =>            (All,    2..=MANY, strings::join),
        "lower" =>           (All,    1..=1,    |_, a| Ok(strings::ascii(&a[0])?.to_ascii_lowercase().into())),
        "regex" =>           (All,    2..=2,    patterns::regex),
        "regexall" =>        (All,    2..=2,    patterns::regexall),
        "replace" =>         (All,    3..=3,    patterns::replace),
        "split" =>           (All,    2..=2,    strings::split),
        "startswith" =>      (All,    2..=2,    |_, a| Ok(a[0].text()?.starts_with(&*a[1].text()?).into())),
        "strcontains" =>     (All,    2..=2,    |_, a| Ok(a[0].text()?.contains(&*a[1].text()?).into())),
        "strrev" =>          (All,    1..=1,    |_, a| Ok(strings::ascii(&a[0])?.chars().rev().collect::<String>().into())),
        "substr" =>          (All,    3..=3,    strings::substr),
        "title" =>           (All,    1..=1,    strings::title),
        "trim" =>            (All,    2..=2,    strings::trim),
        "trimprefix" =>      (All,    2..=2,    |_, a| strings::strip(a, |text, part| text.strip_prefix(part))),
        "trimspace" =>       (All,    1..=1,    |_, a| Ok(a[0].text()?.trim().into())),
        "trimsuffix" =>      (All,    2..=2,    |_, a| strings::strip(a, |text, part| text.strip_suffix(part))),
        "upper" =>           (All,    1..=1,    |_, a| Ok(strings::ascii(&a[0])?.to_ascii_uppercase().into())),

        "sensitive" =>       (Little, 1..=1,    |_, a| Ok(a[0].clone().marked(Marks::SENSITIVE))),
        "tobool" =>          (Little, 1..=1,    |_, a| a[0].convert(&Type::Bool)),
        "tolist" =>          (Items,  1..=1,    |_, a| a[0].convert(&Type::list(Type::Any))),
        "tomap" =>           (Items,  1..=1,    |_, a| a[0].convert(&Type::map(Type::Any))),
        "tonumber" =>        (Little, 1..=1,    |_, a| a[0].convert(&Type::Number)),
        "toset" =>           (Items,  1..=1,    |_, a| a[0].convert(&Type::set(Type::Any))),
        "tostring" =>        (Little, 1..=1,    |_, a| Ok(Value { was_unified: false, ..a[0].convert(&Type::String)? })),

        "base64decode" =>    (All,    1..=1,    encodings::base64decode),
        "base64encode" =>    (All,    1..=1,    encodings::base64encode),
        "csvdecode" =>       (All,    1..=1,    encodings::csvdecode),
        "jsondecode" =>      (All,    1..=1,    encodings::jsondecode),
        "jsonencode" =>      (All,    1..=1,    |_, a| Ok(encodings::json(&a[0])?.into())),
        "sha256" =>          (All,    1..=1,    encodings::sha256),
        "urlencode" =>       (All,    1..=1,    encodings::urlencode),
        "yamldecode" =>      (All,    1..=1,    yaml::decode),
        "yamlencode" =>      (All,    1..=1,    yaml::encode),

        "cidrhost" =>        (All,    2..=2,    networks::cidrhost),
        "cidrnetmask" =>     (All,    1..=1,    networks::cidrnetmask),
        "cidrsubnet" =>      (All,    3..=3,    networks::cidrsubnet),

        "file" =>            (All,    1..=1,    |site, a| Ok(files::read(site, &a[0])?.into())),
        "fileexists" =>      (All,    1..=1,    files::fileexists),
        "fileset" =>         (All,    2..=2,    files::fileset),
        "templatefile" =>    (Little, 2..=2,    files::templatefile),
        _ => return None,
    })
}

impl Site<'_> {
    pub(super) fn call(self, call: &Call) -> Result<Value> {
        match (&*call.name, call.arguments.as_slice()) {
            ("try", arguments) if !call.expands_last => self.first_that_works(arguments)?.ok_or(Failure::Invalid),
            ("can", arguments @ [_]) => match self.first_that_works(arguments)? {
                Some(value) if value.is_unknown() && !value.is_present() => Ok(Value::present(Type::Bool)),
                Some(value) => Ok(Value::from(true).marked(value.marks)),
                None => Ok(false.into()),
            },
            ("nonsensitive", [argument]) => {
                let mut value = self.evaluate(argument)?;
                value.marks.is_sensitive = false;
                Ok(value)
            }
            _ => self.call_from_table(call),
        }
    }

    fn first_that_works(self, arguments: &[Expr]) -> Result<Option<Value>> {
        for argument in arguments {
            match (Site { is_tried: true, ..self }).evaluate(argument) {
                Err(Failure::Invalid) => {}
                // What is computed from an unknown value may yet fail. A plain reference has succeeded.
                Ok(value) if value.summary().has_unknown && !argument.is_plain_reference() => {
                    return Ok(Some(Value::unknown()));
                }
                result => return result.map(Some),
            }
        }
        Ok(None)
    }

    fn call_from_table(self, call: &Call) -> Result<Value> {
        let (reads, arity, function) = find(&call.name).ok_or(Failure::Unsure)?;
        let mut arguments = Vec::with_capacity(call.arguments.len());
        for argument in &call.arguments {
            arguments.push(self.evaluate(argument)?);
        }
        if let Some(last) = arguments.pop_if(|_| call.expands_last) {
            self.spend(last.items()?.len())?;
            arguments.extend(last.pairs()?.into_iter().map(|(_, item)| item));
        }
        if !arity.contains(&arguments.len()) {
            return Err(Failure::Invalid);
        }
        let (mut marks, mut is_known) = (Marks::default(), true);
        for argument in &arguments {
            let summary = argument.summary();
            self.spend(if reads == Reads::Little && argument.form().is_some() { 1 } else { summary.weight })?;
            marks = marks.and(if reads == Reads::All { summary.marks } else { argument.marks });
            is_known &= reads != Reads::All || !summary.has_unknown;
        }
        let result = match if is_known { function(self, &arguments) } else { Err(Failure::Unsure) } {
            Err(Failure::Unsure) if !self.is_tried => unknown_result(&call.name, &arguments),
            result => result?,
        };
        self.spend(made(&result, reads))?;
        Ok(result.marked(marks))
    }
}

/// What is certain about a function's result, whatever the unknown arguments are.
fn unknown_result(function: &str, arguments: &[Value]) -> Value {
    match function {
        "element" | "jsondecode" | "lookup" | "one" | "sensitive" | "templatefile" | "yamldecode" => Value::unknown(),
        "tobool" | "tolist" | "tomap" | "tonumber" | "toset" | "tostring" | "merge" => Value::unknown(),
        "ceil" | "floor" | "length" | "max" | "min" => Value::present(Type::Number),
        "format" | "join" | "lower" | "replace" | "substr" => Value::present(Type::String),
        "jsonencode" | "yamlencode" => Data::Partial(known_strings(&arguments[0]).into()).into(),
        _ => Value::present(Type::Any),
    }
}

/// The entries of a map that are known strings, one on each line.
fn known_strings(map: &Value) -> String {
    let mut text = String::new();
    for (key, value) in map.entries().into_iter().flatten() {
        if let Data::String(value) = &value.data {
            text += &format!("{key}: {value}\n");
        }
    }
    text
}

/// How much of a result is new, and not shared with the arguments.
fn made(result: &Value, reads: Reads) -> usize {
    match &result.data {
        _ if reads != Reads::Little => result.summary().weight,
        Data::List(list) if Arc::strong_count(list) == 1 => list.items.len(),
        _ => 1,
    }
}
