//! The syntax tree, which the passes rewrite.
//!
//! regorus has a parser, but it lacks template strings and keywords in references, misreads chained bodies, and
//! builds a tree that cannot be changed. This one reads Rego v1 and v0 alike.

mod cursor;
mod modules;
mod statements;
mod strings;
mod terms;

use std::ops::Range;

pub use modules::parse;
use regorus::Value;
pub use strings::values_of;

/// A position in one of the policy's files.
#[derive(Clone, Copy)]
pub struct Place {
    pub file: usize,
    pub offset: usize,
}

/// What is wrong with a policy, found while it loads or runs.
pub struct Mistake {
    pub place: Place,
    pub message: String,
}

pub type Result<T, E = Mistake> = std::result::Result<T, E>;

impl Place {
    pub fn mistake<T>(self, message: impl Into<String>) -> Result<T> {
        Err(Mistake { place: self, message: message.into() })
    }
}

/// The keys that lead to a document, from `data` or from `input`.
pub type Path = Vec<Value>;

pub struct Module {
    pub package: Path,
    pub place: Place,
    /// The comments above `package`.
    pub comments: Range<usize>,
    /// Each name with the reference that it stands for.
    pub imports: Vec<(String, Term)>,
    pub rules: Vec<Rule>,
}

#[derive(Clone)]
pub struct Rule {
    pub place: Place,
    /// The comments above it.
    pub comments: Range<usize>,
    /// Its head up to the first bracket.
    pub name: String,
    /// The keys of its head, up to the first that is not a constant.
    pub path: Path,
    pub head: Head,
    /// The body, then each `else`.
    pub branches: Vec<Query>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Head {
    /// `p := value`
    Value,
    /// `p contains member`
    Member,
    /// `p[key] := value` or `p[key] contains member`. The output is an array of the keys and then the value.
    Entry {
        is_member: bool,
    },
    Function {
        arity: usize,
    },
    Default {
        arity: usize,
    },
}

/// A body with what goes in and what comes out: that of a rule, a comprehension or an `every`.
#[derive(Clone)]
pub struct Query {
    pub parameters: Vec<Term>,
    pub body: Vec<Statement>,
    pub output: Term,
}

#[derive(Clone)]
pub struct Statement {
    pub term: Term,
    pub is_negated: bool,
    pub with: Vec<With>,
}

#[derive(Clone)]
pub struct With {
    pub target: Term,
    pub value: Term,
}

#[derive(Clone)]
pub struct Term {
    pub place: Place,
    pub kind: Kind,
    pub parts: Vec<Term>,
}

/// A variable's number within its rule.
pub type Variable = usize;

/// What a term is, and what its parts are.
#[derive(Clone)]
pub enum Kind {
    Constant(Value),
    /// As written. The pass `names` turns it into one of the next three.
    Name(String),
    Variable(Variable),
    Input,
    Data,
    /// Where it starts, then each key.
    Reference,
    Array,
    Set,
    /// Keys and values, in turn.
    Object,
    Comprehension(Collection, Box<Query>),
    /// The arguments.
    Call(Function),
    /// A function that `with` replaces, or puts in another's place.
    Function(Function),

    // These stand only as a whole statement.
    /// The two sides of `=`.
    Unify,
    /// The two sides of `==`. Unlike other operators, it keeps them inside a `not`.
    Compare,
    /// `f(x, result)` as the call and the result. The call stays inside a `not`.
    Output,
    /// The two sides of `:=`.
    Assign,
    /// The names of `some x, y`.
    Declare,
    /// The key, the value and the collection.
    SomeIn,
    /// The collection. The query's parameters are the key and the value.
    Every(Box<Query>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Collection {
    Array,
    Set,
    /// The query's output is `[key, value]`.
    Object,
}

#[derive(Clone, PartialEq)]
pub enum Function {
    /// As written. The pass `names` turns it into one of the next three.
    Named(Path),
    Builtin(&'static str),
    /// The policy's own, by its node in the tree of rules.
    Rule(usize),
    /// One that a test calls and poolguard lacks.
    Missing(String),
    /// A lookup in a comprehension that the pass `index` has grouped.
    Grouped(usize),
}

impl Term {
    pub fn new(place: Place, kind: Kind, parts: Vec<Term>) -> Self {
        Self { place, kind, parts }
    }

    pub fn leaf(place: Place, kind: Kind) -> Self {
        Self::new(place, kind, Vec::new())
    }

    pub fn constant(place: Place, value: impl Into<Value>) -> Self {
        Self::leaf(place, Kind::Constant(value.into()))
    }

    pub fn builtin(place: Place, name: &'static str, arguments: Vec<Term>) -> Self {
        Self::new(place, Kind::Call(Function::Builtin(name)), arguments)
    }

    /// An array, a set or an object. If it holds only constants it is one, so that it is built once.
    pub fn collection(place: Place, kind: Kind, parts: Vec<Term>) -> Self {
        let Some(values) = constants(&parts) else { return Self::new(place, kind, parts) };
        let value: Value = match kind {
            Kind::Set => values.into_iter().collect::<regorus::value::Set>().into(),
            Kind::Object => {
                let entries = values.chunks(2).map(|entry| (entry[0].clone(), entry[1].clone()));
                entries.collect::<regorus::value::Object>().into()
            }
            _ => values.into(),
        };
        Self::constant(place, value)
    }

    /// `self[key]...`, as one reference.
    pub fn indexed(mut self, keys: impl IntoIterator<Item = Term>) -> Self {
        for key in keys {
            if !matches!(self.kind, Kind::Reference) {
                self = Self::new(self.place, Kind::Reference, vec![self]);
            }
            self.parts.push(key);
        }
        self
    }

    /// Where a reference starts, and its keys. Any other term is a reference with no keys.
    pub fn start_and_keys(&self) -> (&Term, &[Term]) {
        match self.kind {
            Kind::Reference => (&self.parts[0], &self.parts[1..]),
            _ => (self, &[]),
        }
    }

    /// `a.b["c"]` as its three names.
    pub fn written_path(&self) -> Option<Path> {
        let (Term { kind: Kind::Name(first), .. }, keys) = self.start_and_keys() else { return None };
        Some([vec![first.as_str().into()], constants(keys)?].concat())
    }

    pub fn as_constant(&self) -> Option<&Value> {
        match &self.kind {
            Kind::Constant(value) => Some(value),
            _ => None,
        }
    }

    pub fn query(&self) -> Option<&Query> {
        match &self.kind {
            Kind::Comprehension(_, query) | Kind::Every(query) => Some(query),
            _ => None,
        }
    }

    pub fn query_mut(&mut self) -> Option<&mut Query> {
        match &mut self.kind {
            Kind::Comprehension(_, query) | Kind::Every(query) => Some(query),
            _ => None,
        }
    }

    /// The parts that `=` can bind a variable in: an array's items and an object's values.
    pub fn pattern_parts(&self) -> impl Iterator<Item = &Term> {
        let (skipped, step) = match self.kind {
            Kind::Array => (0, 1),
            Kind::Object => (1, 2),
            _ => (self.parts.len(), 1),
        };
        self.parts.iter().skip(skipped).step_by(step)
    }

    /// This term and all within it, but not the queries of those.
    pub fn visit<'a>(&'a self, visitor: &mut impl FnMut(&'a Term)) {
        visitor(self);
        for part in &self.parts {
            part.visit(visitor);
        }
    }

    /// Like `visit`, and into queries too.
    pub fn visit_deeply<'a>(&'a self, visitor: &mut dyn FnMut(&'a Term)) {
        self.visit(&mut |term| {
            visitor(term);
            for inner in term.query().into_iter().flat_map(Query::terms) {
                inner.visit_deeply(visitor);
            }
        });
    }

    /// The queries in this term that are not inside another.
    pub fn outermost_queries(&mut self) -> Vec<&mut Query> {
        let mut queries: Vec<_> = self.parts.iter_mut().flat_map(Term::outermost_queries).collect();
        if let Kind::Comprehension(_, query) | Kind::Every(query) = &mut self.kind {
            queries.push(query);
        }
        queries
    }

    fn visit_references(&self, visitor: &mut impl FnMut(&Term, &[Term])) {
        let (start, keys) = self.start_and_keys();
        visitor(start, keys);
        for part in start.parts.iter().chain(keys).chain(start.query().into_iter().flat_map(Query::terms)) {
            part.visit_references(visitor);
        }
    }
}

impl Statement {
    pub fn of(term: Term) -> Self {
        Self { term, is_negated: false, with: Vec::new() }
    }

    /// The terms that it evaluates.
    pub fn terms(&self) -> impl Iterator<Item = &Term> {
        self.with.iter().map(|with| &with.value).chain([&self.term])
    }
}

impl Query {
    pub fn terms(&self) -> impl Iterator<Item = &Term> {
        self.parameters.iter().chain(self.body.iter().flat_map(Statement::terms)).chain([&self.output])
    }

    /// Every term at any depth, as its start and its keys. So `input.a` is seen whole, and never as `input` alone.
    pub fn visit_references(&self, visitor: &mut impl FnMut(&Term, &[Term])) {
        for term in self.terms() {
            term.visit_references(visitor);
        }
    }
}

pub fn constants(terms: &[Term]) -> Option<Vec<Value>> {
    terms.iter().map(|term| term.as_constant().cloned()).collect()
}

/// A path as people write it, such as `lib.kubernetes`.
pub fn dotted(path: &[Value]) -> String {
    let words = path.iter().map(|key| match key {
        Value::String(text) => text.to_string(),
        other => other.to_string(),
    });
    words.collect::<Vec<_>>().join(".")
}
