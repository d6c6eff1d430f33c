//! The text of edits to Terraform source, in the layout that is already there.

use hcl_edit::Span as _;
use hcl_edit::expr::Array;
use serde_json::Value;

use crate::inputs::terraform::source::{Block, Expr};
use crate::inputs::text::attribute::{self, Step};
use crate::inputs::text::editor::{Editor, Splice};
use crate::inputs::text::{Span, indentation, line_end, line_start, newline, tree};

/// Terraform's own words on the lines that an edit of `ignore_changes` may touch.
const KEYWORDS: [&str; 6] =
    ["lifecycle", "ignore_changes", "create_before_destroy", "prevent_destroy", "true", "false"];

/// The steps of `text`, if it is a static reference and nothing else.
pub fn reference(text: &str) -> Option<Vec<Step<'static>>> {
    Expr::parse(text).filter(|parsed| parsed.as_text().is_none())?.steps()
}

pub fn append_moved(text: &mut String, from: &str, to: &str) {
    let gap = if text.is_empty() {
        ""
    } else if text.ends_with('\n') {
        "\n"
    } else {
        "\n\n"
    };
    *text += &format!("{gap}moved {{\n  from = {from}\n  to   = {to}\n}}\n").replace('\n', newline(text));
}

/// Adds `paths` to the block's `ignore_changes`.
pub fn ignore(block: &Block, paths: &[&str]) -> Option<Vec<Splice>> {
    if block.file.is_json {
        return ignore_in_json(block, paths).map(|splice| vec![splice]);
    }
    let text: &str = &block.file.text;
    let attribute = format!("ignore_changes = [{}]", paths.join(", "));
    let first = block.body().entries.iter().map(|entry| entry.span.start).min();
    let step = first
        .map(|first| indentation(text, first))
        .and_then(|inner| inner.strip_prefix(indentation(text, block.span.start)));
    let step = step.filter(|step| !step.is_empty()).unwrap_or("  ");
    match (block.lifecycle(), block.ignore_changes()) {
        (Some(_), Some(_)) => {
            let (base, list) = written_list(block)?;
            add_to_list(text, base, &list, paths)
        }
        (Some(lifecycle), _) => Some(vec![add_to_block(text, lifecycle.span.clone(), step, &[attribute])?]),
        _ => {
            let lines = ["lifecycle {".into(), format!("{step}{attribute}"), "}".into()];
            Some(vec![add_to_block(text, block.header.end..block.span.end, step, &lines)?])
        }
    }
}

/// The block's `ignore_changes`, and the offset that its spans count from.
fn written_list(block: &Block) -> Option<(usize, Array)> {
    let span = block.lifecycle()?.body.as_ref()?.named("ignore_changes").first()?.span.clone();
    let written = hcl_edit::parser::parse_body(&block.file.text[span.clone()]).ok()?;
    let list = written.attributes().next()?.value.as_array()?.clone();
    Some((span.start, list))
}

/// The list's spans count from `base`.
fn add_to_list(text: &str, base: usize, list: &Array, paths: &[&str]) -> Option<Vec<Splice>> {
    let insert = |at: usize, text: String| (at..at, text);
    let Some(last) = list.iter().last() else {
        let (open, close) = (base + list.span()?.start + 1, base + list.span()?.end - 1);
        let (last_line, indent) = (line_start(text, close), indentation(text, close));
        let lines = paths.iter().map(|path| format!("{indent}  {path},{}", newline(text)));
        let has_own_line = last_line > open && last_line + indent.len() == close;
        return Some(vec![if has_own_line {
            insert(last_line, lines.collect())
        } else {
            insert(open, paths.join(", "))
        }]);
    };
    let (start, end, close) = (base + last.span()?.start, base + last.span()?.end, base + list.span()?.end - 1);
    if line_end(text, end) > close || !text[line_start(text, close)..close].trim().is_empty() {
        return Some(vec![insert(end, format!(", {}", paths.join(", ")))]);
    }
    let lines = paths.iter().map(|path| format!("{}{path},{}", indentation(text, start), newline(text)));
    let comma = (!list.trailing_comma()).then(|| insert(end, ",".into()));
    Some(comma.into_iter().chain([insert(line_start(text, close), lines.collect())]).collect())
}

/// Adds lines at the end of the block whose braces are in `span`. A blank line before them keeps
/// `terraform fmt` from realigning their neighbours.
fn add_to_block(text: &str, span: Span, step: &str, lines: &[String]) -> Option<Splice> {
    let open = span.start + text[span.clone()].find('{')? + 1;
    let close = span.start + text[span.clone()].rfind('}')?;
    let (outer, newline, inside) = (indentation(text, span.start), newline(text), text[open..close].trim());
    let added: String = lines.iter().map(|line| format!("{outer}{step}{line}{newline}")).collect();
    let last_line = line_start(text, close);
    if last_line > open && text[last_line..close].trim().is_empty() {
        let is_spaced = inside.is_empty() || text[line_start(text, last_line - 1)..last_line].trim().is_empty();
        return Some((last_line..last_line, format!("{}{added}", if is_spaced { "" } else { newline })));
    }
    let kept = if inside.is_empty() { String::new() } else { format!("{outer}{step}{inside}{newline}{newline}") };
    Some((open..close, format!("{newline}{kept}{added}{outer}")))
}

fn ignore_in_json(block: &Block, paths: &[&str]) -> Option<Splice> {
    let text: &str = &block.file.text;
    let root = tree::parse_json(text, &text[block.span.clone()]).ok()?;
    let path = path_of_list(&root);
    let kept = root.at(&path).map_or(&[][..], |list| list.items()).iter().map(tree::Node::to_value);
    let list: Value = kept.chain(paths.iter().map(|path| Value::from(*path))).collect();
    Editor { text, is_json: true }.set(&root, &path, &list)
}

/// What a patch may show of a block: its header, the paths that it ignores, and keywords.
pub fn showable(block: &Block) -> Vec<Span> {
    let (text, base): (&str, _) = (&block.file.text, block.span.start);
    let written = &text[block.span.clone()];
    let keywords = KEYWORDS.iter().flat_map(|keyword| written.match_indices(keyword));
    let mut spans: Vec<_> = keywords.map(|(at, keyword)| base + at..base + at + keyword.len()).collect();
    if !block.file.is_json {
        spans.push(block.header.clone());
        if let Some((base, list)) = written_list(block) {
            spans.extend(list.iter().filter_map(|path| path.span()).map(|span| base + span.start..base + span.end));
        }
    } else if let Ok(root) = tree::parse_json(text, written)
        && let Some(list) = root.at(&path_of_list(&root))
    {
        spans.extend(list.items().iter().map(tree::Node::written));
    }
    spans
}

/// Where `ignore_changes` is, or belongs, in a block that is written as JSON.
fn path_of_list(block: &tree::Node) -> Vec<Step<'static>> {
    let in_list = block.get("lifecycle").is_some_and(|lifecycle| !lifecycle.items().is_empty());
    attribute::parse(if in_list { "lifecycle[0].ignore_changes" } else { "lifecycle.ignore_changes" })
}
