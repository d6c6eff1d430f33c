//! The short cut must read what the whole parser reads, down to each span.

use fastrand::Rng;

use super::{parse, parse_any, plain};
use crate::inputs::text::tree::{Document, Kind, Node};

const KEYS: [&str; 12] =
    ["on", "'on'", "a", "kind", "a.b/c-d", "'q k'", "\"q\"", "f:spec", "k:{\"a\":1}", ".", "é", "12"];
const VALUES: [&str; 24] = [
    "word",
    "two words",
    "12",
    "-3",
    "--flag=a,b",
    "1.5",
    "yes",
    "~",
    "''",
    "'it'",
    "\"it\"",
    "'it''s'",
    r#""a\"\n""#,
    "http://a:80/#b",
    "é 😀",
    "[]",
    "{}",
    "[a, 'b', [1]]",
    "{a: 1, \"b\": {c: d}}",
    "[ a b , c ]",
    "$(A)",
    "a[0]",
    "*x",
    "&x a",
];
const DAMAGE: [&str; 30] = [
    " ", "  ", "\n", "\r", "\t", "-", "- ", ":", ": ", "#", " #", "'", "\"", "\\", "[", "]", "{", "}", ",", "?", "|",
    ">", "&", "!", "%", "<<", "\n---", "\n...", "\u{85}", "2",
];

fn pick<'a>(random: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[random.usize(..choices.len())]
}

/// A map or a list at this column, without the indentation of its first line.
fn block(random: &mut Rng, column: usize, levels: usize) -> String {
    let (is_list, mut lines) = (random.usize(..3) == 0, Vec::new());
    for _ in 0..random.usize(1..4) {
        let owner = if is_list { "-".into() } else { format!("{}:", pick(random, &KEYS)) };
        let end = pick(random, &["\n", "\n", "\n", "\n", " \n", " # why\n", "\n\n", "\n# why\n", "\n      # why\n"]);
        let inner = column + random.usize(usize::from(is_list) * 2..4);
        let indent = " ".repeat(inner.max(column + 1));
        lines.push(match random.usize(..8) {
            0 if !is_list => format!("{owner}{end}"),
            1 => match pick(random, &["|", "|-", "|+", ">", ">-", "|1", "", "'", "\""]) {
                quote @ ("" | "'" | "\"") => format!("{owner} {quote}one\n{indent}two{quote}{end}"),
                header => format!("{owner} {header}\n{indent}a: b\n\n{indent} # text{end}"),
            },
            2..5 if levels > 0 && is_list => format!("{owner:0$}{1}", inner - column, block(random, inner, levels - 1)),
            2..5 if levels > 0 => format!("{owner}{end}{:inner$}{}", "", block(random, inner, levels - 1)),
            _ => format!("{owner} {}{end}", pick(random, &VALUES)),
        });
    }
    lines.join(&" ".repeat(column))
}

fn stream(random: &mut Rng) -> String {
    let mut text = pick(random, &["", "", "---\n", "# top\n", "\n# top\n--- # why\n"]).to_owned();
    let documents: Vec<_> = (0..random.usize(1..3)).map(|_| block(random, 0, 2)).collect();
    text += &documents.join("---\n");
    for _ in 0..random.usize(..3) {
        let at = text.floor_char_boundary(random.usize(..=text.len()));
        let end = text.ceil_char_boundary(text.len().min(at + random.usize(..3)));
        text.replace_range(at..end, if random.bool() { pick(random, &DAMAGE) } else { "" });
    }
    match random.usize(..8) {
        0 => text.replace('\n', "\r\n"),
        1 => text.trim_end().into(),
        _ => text,
    }
}

fn describe(node: &Node) -> String {
    let content = match &node.kind {
        Kind::String(text) => format!("{text:?}"),
        Kind::Literal(value) => value.to_string(),
        Kind::List(items) => format!("[{}]", items.iter().map(describe).collect::<String>()),
        Kind::Map(entries) => {
            let entries = entries.iter().map(|it| format!("{:?}@{:?}: {}", it.key, it.key_span, describe(&it.value)));
            format!("{{{}}}", entries.collect::<String>())
        }
    };
    format!("{content}@{:?}/{}/{}/{:?} ", node.span, node.is_flow, node.is_shared, node.alias)
}

fn note(documents: &mut Vec<String>) -> impl FnMut(Document) {
    |document| documents.push(format!("{:?} {}", document.span, describe(&document.root)))
}

#[test]
fn the_short_cut_agrees_with_the_whole_parser() {
    let (mut random, mut taken) = (Rng::with_seed(1), 0);
    for _ in 0..20_000 {
        let text = stream(&mut random);
        let (mut short, mut whole) = (Vec::new(), Vec::new());
        let short = parse(&text, 0..text.len(), note(&mut short)).map(|comments| (short, comments));
        let whole = parse_any(&text, 0..text.len(), note(&mut whole)).map(|comments| (whole, comments));
        let in_words = |error: super::Error| (error.offset, error.fault.to_string());
        assert_eq!(short.map_err(in_words), whole.map_err(in_words), "{text:?}");
        taken += usize::from(plain::parse(&text, 0..text.len(), &mut |_| {}).1 == text.len());
    }
    assert!(taken > 4000, "{taken}");
}
