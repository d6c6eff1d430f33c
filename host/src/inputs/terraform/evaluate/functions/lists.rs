//! Functions of lists and sets.

use hcl_edit::expr::BinaryOperator;
use rustc_hash::FxHashSet;

use super::super::convert::{identity, set};
use super::super::operators::arithmetic;
use super::super::types::Type;
use super::super::value::{Data, Form, Marks, Value};
use super::super::{Failure, Result, Site, allow_weight};
use super::collections::shared_form;

/// Terraform's own limit.
const MAX_RANGE: usize = 1024;

/// The items of a list or a tuple. A set has no positions.
fn ordered(list: &Value) -> Result<&[Value]> {
    if list.is_set() { Err(Failure::Invalid) } else { list.items() }
}

/// The item type and the items of `value` as a list.
fn as_list(value: &Value) -> Result<(Type, Vec<Value>)> {
    let list = value.convert(&Type::list(Type::Any))?;
    let items = list.items()?.to_vec();
    Ok((if let Some(Form::Uniform(kind)) = list.form() { kind.clone() } else { Type::Any }, items))
}

pub fn element(_: Site, arguments: &[Value]) -> Result<Value> {
    let (items, index) = (ordered(&arguments[0])?, arguments[1].count().map_err(|_| Failure::Unsure)?);
    index.checked_rem(items.len()).map(|index| items[index].clone()).ok_or(Failure::Invalid)
}

pub fn index(_: Site, arguments: &[Value]) -> Result<Value> {
    for (index, item) in ordered(&arguments[0])?.iter().enumerate() {
        if item.equals(&arguments[1]).filter(|_| !arguments[1].is_null()).ok_or(Failure::Unsure)? {
            return Ok(index.into());
        }
    }
    Err(Failure::Invalid)
}

pub fn slice(_: Site, arguments: &[Value]) -> Result<Value> {
    let items = ordered(&arguments[0])?.get(arguments[1].count()?..arguments[2].count()?).ok_or(Failure::Invalid)?;
    Ok(Value::sequence(shared_form(&arguments[..1]), items.to_vec()))
}

pub fn reverse(_: Site, arguments: &[Value]) -> Result<Value> {
    let form = match arguments[0].form() {
        Some(Form::Uniform(kind) | Form::Set(kind)) => Form::Uniform(kind.clone()),
        _ => Form::Mixed,
    };
    Ok(Value::sequence(form, arguments[0].items()?.iter().rev().cloned().collect()))
}

pub fn concat(_: Site, arguments: &[Value]) -> Result<Value> {
    let mut items = Vec::new();
    for list in arguments {
        items.extend_from_slice(ordered(list)?);
    }
    let are_lists = arguments.iter().all(|list| matches!(list.form(), Some(Form::Uniform(_))));
    match are_lists.then(|| Type::unify_values(arguments)) {
        Some(kind) => Value::tuple(items).convert(&kind.ok_or(Failure::Unsure)?),
        None => Ok(Value::tuple(items)),
    }
}

pub fn coalescelist(_: Site, arguments: &[Value]) -> Result<Value> {
    if arguments.iter().any(|list| !list.is_unknown() && ordered(list).is_err()) {
        return Err(Failure::Unsure);
    }
    for list in arguments {
        if !list.items()?.is_empty() {
            return Ok(list.clone());
        }
    }
    Err(Failure::Invalid)
}

pub fn compact(_: Site, arguments: &[Value]) -> Result<Value> {
    let list = arguments[0].convert(&Type::list(Type::String))?;
    Ok(Value::strings(list.items()?.iter().filter(|item| item.text().is_ok_and(|text| !text.is_empty())).cloned()))
}

pub fn sort(_: Site, arguments: &[Value]) -> Result<Value> {
    let mut texts: Vec<_> =
        arguments[0].convert(&Type::list(Type::String))?.items()?.iter().map(Value::text).collect::<Result<_>>()?;
    texts.sort();
    Ok(Value::strings(&texts))
}

pub fn distinct(_: Site, arguments: &[Value]) -> Result<Value> {
    let ((kind, items), mut seen, mut kept) = (as_list(&arguments[0])?, FxHashSet::default(), Vec::new());
    for item in items {
        if seen.insert(identity(&item)?) {
            kept.push(item);
        }
    }
    Ok(Value::sequence(Form::Uniform(kind), kept))
}

pub fn chunklist(_: Site, arguments: &[Value]) -> Result<Value> {
    let (kind, items) = as_list(&arguments[0])?;
    let size = match arguments[1].count()? {
        0 => items.len().max(1),
        size => size,
    };
    let chunks = items.chunks(size).map(|chunk| Value::sequence(Form::Uniform(kind.clone()), chunk.to_vec())).collect();
    Ok(Value::sequence(Form::Uniform(Type::list(kind)), chunks))
}

pub fn flatten(_: Site, arguments: &[Value]) -> Result<Value> {
    fn gather(list: &Value, flat: &mut Vec<Value>) -> Result<Marks> {
        let mut marks = list.marks;
        for item in list.items()? {
            match &item.data {
                Data::List(_) => marks = marks.and(gather(item, flat)?),
                Data::Unknown { kind, .. } if !kind.is_primitive() => return Err(Failure::Unsure),
                Data::Null(Type::List(_) | Type::Set(_) | Type::Tuple(_)) => return Err(Failure::Unsure),
                _ => flat.push(item.clone()),
            }
        }
        Ok(marks)
    }
    let mut flat = Vec::new();
    let marks = gather(&arguments[0], &mut flat)?;
    Ok(Value::tuple(flat).marked(marks))
}

pub fn matchkeys(_: Site, arguments: &[Value]) -> Result<Value> {
    let ((kind, values), (key_type, keys), (wanted_type, wanted)) =
        (as_list(&arguments[0])?, as_list(&arguments[1])?, as_list(&arguments[2])?);
    if key_type != wanted_type || values.len() != keys.len() {
        return Err(Failure::Unsure);
    }
    let (wanted, mut kept) = (wanted.iter().map(identity).collect::<Result<FxHashSet<_>>>()?, Vec::new());
    for (value, key) in values.into_iter().zip(&keys) {
        if wanted.contains(&identity(key)?) {
            kept.push(value);
        }
    }
    Ok(Value::sequence(Form::Uniform(kind), kept))
}

pub fn range(_: Site, arguments: &[Value]) -> Result<Value> {
    let numbers: Vec<_> = arguments.iter().map(Value::number).collect::<Result<_>>()?;
    let (start, end) = if let [end] = numbers[..] { (0.0, end) } else { (numbers[0], numbers[1]) };
    let step = numbers.get(2).copied().unwrap_or(if end < start { -1.0 } else { 1.0 });
    if step == 0.0 || (end - start) * step < 0.0 {
        return Err(Failure::Unsure);
    }
    let (mut items, mut next) = (Vec::new(), Value::from(start));
    while (end - next.number()?) * step > 0.0 {
        if items.len() == MAX_RANGE {
            return Err(Failure::Invalid);
        }
        items.push(next.clone());
        next = arithmetic(BinaryOperator::Plus, &next, &step.into())?;
    }
    Ok(Value::sequence(Form::Uniform(Type::Number), items))
}

/// The members of all `sets` that `keep` accepts. It is told which of the sets hold a member.
pub fn combine_sets(sets: &[Value], keep: fn(&[bool]) -> bool) -> Result<Value> {
    let lists: Vec<_> = sets.iter().map(as_list).collect::<Result<_>>()?;
    let kind = Type::unify(&lists.iter().map(|(kind, _)| kind).collect::<Vec<_>>()).ok_or(Failure::Unsure)?;
    if kind == Type::Any && lists.iter().any(|(own, _)| *own != Type::Any) {
        return Err(Failure::Unsure);
    }
    allow_weight(lists.iter().map(|(_, items)| items.len()).sum::<usize>().saturating_mul(sets.len()))?;
    let (mut all, mut identities) = (Vec::new(), Vec::new());
    for (_, items) in &lists {
        let items: Vec<_> = items.iter().map(|item| item.convert(&kind)).collect::<Result<_>>()?;
        identities.push(items.iter().map(identity).collect::<Result<FxHashSet<_>>>()?);
        all.extend(items);
    }
    let mut kept = Vec::new();
    for member in all {
        let identity = identity(&member)?;
        if keep(&identities.iter().map(|set| set.contains(&identity)).collect::<Vec<_>>()) {
            kept.push(member);
        }
    }
    set(kind, kept)
}

pub fn setproduct(_: Site, arguments: &[Value]) -> Result<Value> {
    let (mut rows, mut types) = (vec![Vec::new()], Vec::new());
    for argument in arguments {
        let (kind, items) = as_list(argument)?;
        allow_weight(rows.len().saturating_mul(items.len()).saturating_mul(arguments.len()))?;
        let extended = |row: &Vec<Value>, item| [row.as_slice(), std::slice::from_ref(item)].concat();
        rows = rows.iter().flat_map(|row| items.iter().map(move |item| extended(row, item))).collect();
        types.push(kind);
    }
    let (kind, rows) = (Type::Tuple(types.into()), rows.into_iter().map(Value::tuple).collect::<Vec<_>>());
    allow_weight(rows.iter().map(|row| row.summary().weight).sum())?;
    if arguments.iter().any(Value::is_set) { set(kind, rows) } else { Ok(Value::sequence(Form::Uniform(kind), rows)) }
}
