//! What a running body asks for, and the answers.

use std::cell::RefCell;
use std::rc::Rc;

use regorus::Value;
use regorus::unstable::{Expr, Ref, Span};

use super::{Scope, values};
use crate::builtins::{self, Callable};
use crate::syntax::{Function, Mistake, Path, Place, Result};

/// A `scope` is the number of a `with` in the body that asks, or 0 for the scope that the body runs in.
pub enum Request {
    Builtin {
        scope: usize,
        builtin: Callable,
    },
    /// Takes an array of arguments.
    Call {
        scope: usize,
        function: Function,
    },
    Input {
        scope: usize,
    },
    /// Takes a path from `data`.
    Document {
        scope: usize,
    },
    /// Takes a path from `data`, and gives a collection with that document's keys.
    Keys {
        scope: usize,
    },
    /// Takes an array with a value for each target.
    With {
        outer: usize,
        inner: usize,
        targets: Vec<Replaced>,
    },
    /// Takes a set of `[key, value]`.
    Object,
    /// Takes an array with a set of values for each argument of `print`.
    Print,
    ArrayLength,
    ObjectLength,
}

pub enum Replaced {
    Input(Path),
    Data(Path),
    Result(Function),
    /// The second is called in the place of the first.
    Function(Function, Function),
}

/// A body that is running.
struct Frame {
    requests: Rc<[(Request, Place)]>,
    scope: Rc<Scope>,
    inner_scopes: Vec<Rc<Scope>>,
    mistake: Option<Mistake>,
}

// The machine calls plain functions, which can reach their state only here.
thread_local! {
    static FRAMES: RefCell<Vec<Frame>> = const { RefCell::new(Vec::new()) };
    static PRINTS: RefCell<Vec<(Place, String)>> = const { RefCell::new(Vec::new()) };
}

pub fn take_prints() -> Vec<(Place, String)> {
    PRINTS.take()
}

/// Answers a body's requests while `run` runs it.
pub fn serve<T>(requests: &Rc<[(Request, Place)]>, scope: &Rc<Scope>, run: impl FnOnce() -> T) -> Result<T> {
    let frame = Frame { requests: requests.clone(), scope: scope.clone(), inner_scopes: Vec::new(), mistake: None };
    FRAMES.with_borrow_mut(|frames| frames.push(frame));
    let outcome = run();
    match FRAMES.with_borrow_mut(Vec::pop) {
        Some(Frame { mistake: Some(mistake), .. }) => Err(mistake),
        _ => Ok(outcome),
    }
}

fn with_frame<T>(access: impl FnOnce(&mut Frame) -> T) -> T {
    FRAMES.with_borrow_mut(|frames| access(frames.last_mut().expect("only a running body makes requests")))
}

fn scope(number: usize) -> Rc<Scope> {
    with_frame(|frame| if number == 0 { &frame.scope } else { &frame.inner_scopes[number - 1] }.clone())
}

/// The machine's one builtin. Its first argument is the number of a request.
pub fn answer(_: &Span, _: &[Ref<Expr>], arguments: &[Value], _: bool) -> anyhow::Result<Value> {
    let requests = with_frame(|frame| frame.requests.clone());
    let (request, place) = &requests[arguments[0].as_u64()? as usize];
    answer_to(request, *place, &arguments[1..]).map_err(|mistake| {
        with_frame(|frame| frame.mistake = Some(mistake));
        anyhow::Error::msg("a request failed")
    })
}

fn answer_to(request: &Request, place: Place, arguments: &[Value]) -> Result<Value> {
    let first = arguments.first().unwrap_or(&Value::Undefined);
    match request {
        Request::Builtin { scope: number, builtin } => scope(*number).call_builtin(builtin, arguments, place),
        Request::Call { scope: number, function } => scope(*number).call(function, first, place),
        Request::Input { scope: number } => Ok(scope(*number).input.clone()),
        Request::Document { scope: number } => scope(*number).document(values::items(first)),
        Request::Keys { scope: number } => scope(*number).keys(values::items(first)),
        Request::With { outer, inner, targets } => {
            let made = scope(*outer).with(targets, values::items(first));
            // Any with a higher number belongs to a turn of a loop that is over.
            with_frame(|frame| {
                frame.inner_scopes.truncate(inner - 1);
                frame.inner_scopes.resize(*inner, made);
            });
            Ok(true.into())
        }
        Request::Object => values::object(values::members(first), place),
        Request::Print => {
            let words = values::items(first).iter().map(builtins::printed);
            PRINTS.with_borrow_mut(|prints| prints.push((place, words.collect::<Vec<_>>().join(" "))));
            Ok(true.into())
        }
        Request::ArrayLength => Ok(if let Value::Array(items) = first { items.len().into() } else { Value::Undefined }),
        Request::ObjectLength => Ok(if let Value::Object(all) = first { all.len().into() } else { Value::Undefined }),
    }
}
