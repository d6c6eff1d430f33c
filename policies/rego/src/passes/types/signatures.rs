//! The types that OPA declares for its builtins.

use std::collections::BTreeMap;

/// A letter for each type that a value may have.
pub type Types = &'static str;

pub const ANY: Types = "*";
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

    pub fn of(&self, builtin: &str) -> &[Types] {
        self.0.get(builtin).map_or(&[], Vec::as_slice)
    }
}

pub fn in_words(types: Types) -> String {
    let names = NAMES.iter().filter(|(letter, _)| types.contains(*letter)).map(|(_, name)| *name);
    names.collect::<Vec<_>>().join(" or ")
}
