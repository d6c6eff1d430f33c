//! Attribute paths, such as `node_pool[0].name` and `labels["example.test/team"]`.

/// One step down from an object or a list.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step<'a> {
    /// A field, written after a dot.
    Field(&'a str),
    /// A map key, written in brackets.
    Key(&'a str),
    /// A position in a list.
    Index(usize),
}

/// The steps of a path.
pub fn steps(mut path: &str) -> impl Iterator<Item = Step<'_>> {
    std::iter::from_fn(move || {
        path = path.strip_prefix('.').unwrap_or(path);
        if let Some(rest) = path.strip_prefix('[') {
            let inside;
            (inside, path) = rest.split_once(']')?;
            let key = Step::Key(inside.trim_matches(['"', '\'']));
            return Some(inside.parse().map_or(key, Step::Index));
        }
        let end = path.bytes().position(|byte| matches!(byte, b'.' | b'['));
        let field;
        (field, path) = path.split_at(end.unwrap_or(path.len()));
        (!field.is_empty()).then_some(Step::Field(field))
    })
}

/// `path` below `prefix`. Either may be empty.
pub fn join(prefix: &str, path: &str) -> String {
    let needs_dot = !prefix.is_empty() && !path.is_empty() && !path.starts_with('[');
    [prefix, if needs_dot { "." } else { "" }, path].concat()
}

/// The block that holds `path`; empty at the top level.
pub fn parent(path: &str) -> &str {
    path.rsplit_once('.').map_or("", |(parent, _)| parent)
}

/// The last field of `path`.
pub fn leaf(path: &str) -> &str {
    path.rsplit_once('.').map_or(path, |(_, leaf)| leaf)
}
