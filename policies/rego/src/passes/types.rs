//! Refuses a value whose type is plainly wrong, as in `units.parse(2)` or `count(xs) == "3"`.
//!
//! OPA does not load such a policy. Run anyway, its rule would never fire, which would read as a pass.
//! Only the types of literals and of the results of builtins are known here.

use std::collections::BTreeMap;

use regorus::Value;

use crate::syntax::{Collection, Function, Kind, Query, Result, Term, Variable};

/// A letter for each type that a value may have.
type Types = &'static str;

const ANY: Types = "*";
const NAMES: [(char, &str); 7] = [
    ('a', "an array"),
    ('b', "a boolean"),
    ('n', "a number"),
    ('o', "an object"),
    ('s', "a set"),
    ('t', "a string"),
    ('z', "null"),
];

/// The types of each argument and of the result, with the builtins that have them.
#[rustfmt::skip]
const SIGNATURES: &[(&str, &str)] = &[
    ("* * -> b", "equal gt gte lt lte neq"),
    ("* -> b", "is_array is_boolean is_null is_number is_object is_set is_string semver.is_valid"),
    ("* -> t", "json.marshal type_name yaml.marshal"),
    ("* a -> *", "json.patch"),
    ("* o -> t", "json.marshal_with_options"),
    ("a -> *", "object.union_n"),
    ("a -> a", "array.flatten array.reverse"),
    ("a -> t", "internal.template_string"),
    ("a a -> a", "array.concat"),
    ("a n n -> a", "array.slice"),
    ("an -> a", "time.clock time.date"),
    ("an -> t", "time.format time.weekday"),
    ("an an -> a", "time.diff"),
    ("aos aos -> *", "object.subset"),
    ("aost -> n", "count"),
    ("aost aost -> s", "net.cidr_contains_matches"),
    ("as -> *", "max min"),
    ("as -> a", "sort"),
    ("as -> b", "all any"),
    ("as -> n", "product sum"),
    ("as -> s", "net.cidr_merge"),
    ("ast ast -> b", "strings.any_prefix_match strings.any_suffix_match"),
    ("bntz -> n", "to_number"),
    ("n -> n", "abs bits.negate ceil floor round"),
    ("n n -> a", "numbers.range"),
    ("n n -> n", "bits.and bits.lsh bits.or bits.rsh bits.xor div mul plus rem"),
    ("n n -> t", "format_int"),
    ("n n n -> a", "numbers.range_step"),
    ("n n n n -> n", "time.add_date"),
    ("ns ns -> ns", "minus"),
    ("o * * -> *", "object.get"),
    ("o -> s", "object.keys"),
    ("o -> t", "urlquery.encode_object"),
    ("o aos -> *", "object.filter object.remove"),
    ("o as -> *", "json.filter json.remove"),
    ("o as -> s", "graph.reachable graph.reachable_paths"),
    ("o o -> *", "object.union"),
    ("o t -> t", "strings.replace_n"),
    ("s -> s", "intersection union"),
    ("s s -> s", "and or set_diff"),
    ("t -> *", "json.unmarshal yaml.unmarshal"),
    ("t -> b", "base64.is_valid json.is_valid net.cidr_is_valid regex.is_valid trace uri.is_valid yaml.is_valid"),
    ("t -> n", "time.parse_duration_ns time.parse_rfc3339_ns units.parse units.parse_bytes"),
    ("t -> o", "uri.parse urlquery.decode_object uuid.parse"),
    ("t -> s", "net.cidr_expand"),
    ("t -> t", "base64.decode base64.encode base64url.decode base64url.encode base64url.encode_no_pad \
        crypto.md5 crypto.sha1 crypto.sha256 glob.quote_meta hex.decode hex.encode lower \
        strings.reverse trim_space upper urlquery.decode urlquery.encode"),
    ("t a -> t", "sprintf"),
    ("t as -> t", "concat"),
    ("t az t -> b", "glob.match"),
    ("t n n -> t", "substring"),
    ("t t -> a", "indexof_n regex.split split"),
    ("t t -> b", "contains crypto.hmac.equal endswith net.cidr_contains net.cidr_intersects net.cidr_overlap \
        re_match regex.globs_match regex.match startswith"),
    ("t t -> n", "indexof semver.compare strings.count time.parse_ns"),
    ("t t -> t", "crypto.hmac.md5 crypto.hmac.sha1 crypto.hmac.sha256 crypto.hmac.sha512 trim trim_left \
        trim_prefix trim_right trim_suffix"),
    ("t t n -> a", "regex.find_all_string_submatch_n regex.find_n"),
    ("t t t -> t", "regex.replace replace"),
    ("t t t t -> b", "regex.template_match"),
];

/// The types of the arguments, and then of the result, by the name of the builtin.
pub struct Signatures(BTreeMap<&'static str, Vec<Types>>);

impl Signatures {
    pub fn new() -> Self {
        let mut all = BTreeMap::new();
        for (signature, names) in SIGNATURES {
            let types: Vec<_> = signature.split(' ').filter(|word| *word != "->").collect();
            all.extend(names.split(' ').map(|name| (name, types.clone())));
        }
        Self(all)
    }
}

pub fn check(query: &Query, signatures: &Signatures) -> Result<()> {
    Checker { signatures, variables: Vec::new() }.query(query)
}

struct Checker<'a> {
    signatures: &'a Signatures,
    variables: Vec<(Variable, Types)>,
}

impl Checker<'_> {
    fn query(&mut self, query: &Query) -> Result<()> {
        let outer = self.variables.len();
        query.parameters.iter().for_each(|parameter| self.note_unknown(parameter));
        for statement in &query.body {
            self.term(&statement.term)?;
            if let (Kind::Unify | Kind::Compare | Kind::Output, [left, right]) =
                (&statement.term.kind, &statement.term.parts[..])
            {
                self.require(right, self.types(left))?;
                for (side, other) in [(left, right), (right, left)] {
                    if let Kind::Variable(variable) = side.kind {
                        self.variables.push((variable, self.types(other)));
                    }
                }
            }
            self.note_unknown(&statement.term);
        }
        self.variables.truncate(outer);
        Ok(())
    }

    /// A variable keeps the type of its first use.
    fn note_unknown(&mut self, term: &Term) {
        term.visit(&mut |part| {
            if let Kind::Variable(variable) = part.kind
                && self.variables.iter().all(|(known, _)| *known != variable)
            {
                self.variables.push((variable, ANY));
            }
        });
    }

    fn term(&mut self, term: &Term) -> Result<()> {
        for (argument, wanted) in term.parts.iter().zip(self.signature(term)) {
            self.require(argument, wanted)?;
        }
        term.parts.iter().try_for_each(|part| self.term(part))?;
        term.query().map_or(Ok(()), |query| self.query(query))
    }

    fn signature(&self, term: &Term) -> &[Types] {
        match term.kind {
            Kind::Call(Function::Builtin(name)) => self.signatures.0.get(name).map_or(&[], Vec::as_slice),
            _ => &[],
        }
    }

    fn require(&self, term: &Term, wanted: Types) -> Result<()> {
        let found = self.types(term);
        if found == ANY || wanted == ANY || found.chars().any(|letter| wanted.contains(letter)) {
            return Ok(());
        }
        term.place.mistake(format!("this is {}, where {} is needed", in_words(found), in_words(wanted)))
    }

    fn types(&self, term: &Term) -> Types {
        match &term.kind {
            Kind::Array | Kind::Comprehension(Collection::Array, _) | Kind::Constant(Value::Array(_)) => "a",
            Kind::Object | Kind::Comprehension(Collection::Object, _) | Kind::Constant(Value::Object(_)) => "o",
            Kind::Set | Kind::Comprehension(Collection::Set, _) | Kind::Constant(Value::Set(_)) => "s",
            Kind::Constant(Value::Bool(_)) => "b",
            Kind::Constant(Value::Number(_)) => "n",
            Kind::Constant(Value::String(_)) => "t",
            Kind::Variable(variable) => {
                self.variables.iter().find(|known| known.0 == *variable).map_or(ANY, |known| known.1)
            }
            _ => self.signature(term).last().unwrap_or(&ANY),
        }
    }
}

fn in_words(types: Types) -> String {
    let names = NAMES.iter().filter(|(letter, _)| types.contains(*letter)).map(|(_, name)| *name);
    names.collect::<Vec<_>>().join(" or ")
}
