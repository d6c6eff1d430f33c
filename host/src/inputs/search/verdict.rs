//! Gives a file its one verdict. What parses decides; guesses are only about what does not.

use std::io;
use std::sync::Arc;

use serde::de::IgnoredAny;

use super::{Content, Input};
use crate::inputs::reader::{Asked, File, Opinion, Origin, Reader, broken};
use crate::inputs::text::{self, Text, disk};
use crate::model::Cause;
use crate::model::input::{Entry, Gap, Verdict};

#[derive(Debug, thiserror::Error)]
enum Unreadable {
    #[error("its source, `{0}`, is not a directory")]
    NoSource(String),
    #[error("not text: expected JSON or YAML in UTF-8, or UTF-16 with a byte order mark")]
    NotText,
    #[error("it is empty")]
    Empty,
    #[error("neither a Terraform plan (`terraform show -json`) nor a Kubernetes manifest")]
    Unrelated,
    #[error("{0} (`exclude` in poolguard.toml leaves a file out)")]
    Found(Cause),
}

pub fn verdict(Input { file, content, .. }: Input, readers: &[Box<dyn Reader + '_>]) -> Entry {
    if let Some(source) = file.source.as_ref().filter(|source| !source.is_dir()) {
        return file.entry(broken(Unreadable::NoSource(source.display().to_string())));
    }
    if file.origin == Origin::Disk
        && let Some(verdict) = readers.iter().find_map(|reader| reader.read_in_passing(&file))
    {
        return file.entry(verdict);
    }
    let verdict = match read(&file, content) {
        Ok(text) if is_binary(&text) => of_binary(&file, &text, readers),
        Ok(text) => of_text(&file, &text, readers),
        Err(_) if file.asked == Asked::Unlikely => Verdict::Unrelated(None),
        Err(error) => broken(error),
    };
    file.entry(match (verdict, file.asked) {
        (Verdict::Unrelated(why), _) if readers.iter().any(|reader| reader.gathers(&file)) => Verdict::Unrelated(why),
        (Verdict::Unrelated(why), Asked::ByName) => broken(why.unwrap_or(Unreadable::Unrelated.into())),
        (Verdict::NotChecked(Gap::Broken(cause)), Asked::BySearch) => broken(Unreadable::Found(cause)),
        (verdict, _) => verdict,
    })
}

fn read(file: &File, content: Content) -> io::Result<Arc<Text>> {
    match content {
        Content::Given(bytes) if bytes.len() as u64 > text::MAX_BYTES => Err(disk::too_large(text::MAX_BYTES)),
        Content::Given(bytes) => Ok(Arc::new(Text::new(&file.path, bytes))),
        Content::OnDisk => Text::read(&file.path).map(Arc::new),
    }
}

/// Archives are left to the readers, since a binary plan is one.
fn is_binary(text: &str) -> bool {
    text.bytes().take(1 << 10).any(|byte| byte == 0) && !text.starts_with("PK")
}

/// UTF-16 with no byte order mark looks like this, and must not pass as unrelated if it holds an input.
fn of_binary(file: &File, text: &Text, readers: &[Box<dyn Reader + '_>]) -> Verdict {
    match file.asked {
        Asked::ByName => broken(Unreadable::NotText),
        Asked::Unlikely => Verdict::Unrelated(None),
        Asked::BySearch => {
            let visible = Text::new(&file.path, text.replace('\0', "").into());
            match of_text(file, &Arc::new(visible), readers) {
                Verdict::Unrelated(_) => Verdict::Unrelated(None),
                _ => broken(Unreadable::NotText),
            }
        }
    }
}

fn of_text(file: &File, text: &Arc<Text>, readers: &[Box<dyn Reader + '_>]) -> Verdict {
    let mut guesses = Vec::new();
    for reader in readers {
        match reader.read(file, text) {
            Opinion::Certain(verdict) => return verdict,
            Opinion::Guess(verdict) => guesses.push(verdict),
            Opinion::None => {}
        }
    }
    if file.asked == Asked::Unlikely {
        guesses.retain(holds_resources);
    }
    if guesses.iter().any(holds_resources) {
        // No likeness to another kind of file hides resources that were read.
        guesses.retain(|guess| !matches!(guess, Verdict::Unrelated(_)));
    } else if file.asked == Asked::BySearch && !guesses.is_empty() && is_own_output(text) {
        return Verdict::Unrelated(None);
    }
    match guesses.into_iter().next() {
        Some(guess) => guess,
        None if file.asked == Asked::ByName && text.trim().is_empty() => broken(Unreadable::Empty),
        None => Verdict::Unrelated(None),
    }
}

fn holds_resources(verdict: &Verdict) -> bool {
    matches!(verdict, Verdict::Input(input) if input.types().next().is_some())
}

/// Whether it is a JSON, SARIF or GitLab report or a baseline, which runs leave in the searched directory.
fn is_own_output(text: &str) -> bool {
    const OPENINGS: [&str; 4] = [
        r#"{"version":1,"status":"#,
        r#"{"version":1,"findings":"#,
        r#"{"$schema":"https://json.schemastore.org/sarif-2.1.0.json","runs":"#,
        r#"[{"check_name":"#,
    ];
    let opening: String = text.chars().take(200).filter(|c| !c.is_whitespace()).collect();
    OPENINGS.iter().any(|own| opening.starts_with(own)) && serde_json::from_str::<IgnoredAny>(text).is_ok()
}
