//! Finds a builtin by its name: ours, or else that of regorus.

use regorus::Value;
use regorus::unstable::BUILTINS;

use super::{Answer, Fault, original, ours};

#[derive(Clone, Copy)]
pub struct Callable {
    pub name: &'static str,
    pub arity: usize,
    ours: Option<fn(&[Value]) -> Answer>,
}

pub fn find(name: &str) -> Option<Callable> {
    if let Some(&(name, arity, function)) = ours().find(|builtin| builtin.0 == name) {
        return Some(Callable { name, arity: arity.into(), ours: Some(function) });
    }
    let (name, (_, arity)) = BUILTINS.get_key_value(name)?;
    Some(Callable { name, arity: usize::from(*arity), ours: None })
}

impl Callable {
    /// As in OPA, a builtin that is given a wrong type is undefined.
    pub fn call(&self, arguments: &[Value]) -> Result<Value, String> {
        let answer = match self.ours {
            Some(function) => function(arguments),
            None => original(self.name, arguments),
        };
        match answer {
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
    let shown = |value: &Value| value.as_string().map_or_else(|_| value.to_string(), |text| text.to_string());
    values.iter().map(shown).collect::<Vec<_>>().join(", ")
}
