//! Finds a builtin by its name.

use regorus::Value;

use super::{Answer, FAMILIES, Fault, spelling};

#[derive(Clone, Copy)]
pub struct Callable {
    pub name: &'static str,
    pub arity: usize,
    function: fn(&[Value]) -> Answer,
}

pub fn find(name: &str) -> Option<Callable> {
    let &(name, arity, function) = FAMILIES.iter().copied().flatten().find(|builtin| builtin.0 == name)?;
    Some(Callable { name, arity: arity.into(), function })
}

impl Callable {
    /// As in OPA, a builtin that is given a wrong type is undefined.
    pub fn call(&self, arguments: &[Value]) -> Result<Value, String> {
        match (self.function)(arguments) {
            Ok(value) => Ok(value),
            Err(Fault::Undefined) => Ok(Value::Undefined),
            Err(Fault::Unsupported(why)) => Err(format!("`{}` {why}", self.name)),
        }
    }
}

/// One argument of `print`, from the set of its values.
pub fn printed(values: &Value) -> String {
    let Ok(values) = values.as_set() else { return String::new() };
    if values.is_empty() {
        return "<undefined>".into();
    }
    values.iter().map(spelling::plain).collect::<Vec<_>>().join(", ")
}
