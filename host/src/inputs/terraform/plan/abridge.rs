//! Reads a large plan without holding it, since fresh memory costs more than parsing does.
//!
//! The file passes through small buffers, which are searched for entries whose values nobody will ask for: those of
//! the state, and of types that no policy wants. The plan's text is then made of the rest, with a stub for each
//! run of them. A stub is a valid object in place of others, so the text is valid JSON only if the file is.
//!
//! That an object is an entry is a guess, and so is that no other section marks it as sensitive. The skim of the
//! abridged text proves both.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use memchr::memmem;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::skim::{Change, ConfigModule, Mask, Skim};
use crate::inputs::text::raw_json::{Cursor, Json};
use crate::inputs::text::{MAX_BYTES, Piece, Span, Text, disk, mentions};
use crate::model::input::Wanted;

/// A smaller plan is read whole.
const WORTH_IT_FROM: u64 = 4 << 20;
/// It fits a core's cache. An entry that two buffers share is kept.
const BUFFER: usize = 512 << 10;
/// Each failure may have scanned the rest of the buffer.
const MAX_FAILURES: usize = 8;
/// What a stub has for the values that it leaves out. No plan has it there.
const LEFT_OUT: &str = "0";

/// An entry of a list of changes, of a state or of the configuration. It is read as strictly as each of those.
#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Entry<'a> {
    #[serde(borrow)]
    address: Cow<'a, str>,
    mode: Json<'a>,
    #[serde(borrow, rename = "type")]
    kind: Cow<'a, str>,
    #[serde(borrow, rename = "provider_name")]
    _provider_name: Cow<'a, str>,
    #[serde(rename = "deposed")]
    _deposed: Option<Box<str>>,
    #[serde(rename = "previous_address")]
    _previous_address: Option<Box<str>>,
    #[serde(rename = "action_reason")]
    _action_reason: Option<Box<str>>,
    change: Option<Change<'a>>,
    values: Option<Json<'a>>,
    sensitive_values: Mask<'a>,
    expressions: Option<Json<'a>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Stub {
    State,
    Configuration,
    ManagedChange,
    DataChange,
}

impl Stub {
    fn text(self) -> &'static str {
        match self {
            Self::State => r#"{"values":0}"#,
            Self::Configuration => r#"{"expressions":0}"#,
            Self::ManagedChange => r#"{"address":"","mode":"managed","type":"","change":{"actions":0}}"#,
            Self::DataChange => r#"{"address":"","mode":"data","type":"","change":{"actions":0}}"#,
        }
    }
}

/// An entry that can be left out.
struct Omission {
    /// Up to the next entry, if a comma follows.
    span: Span,
    has_comma: bool,
    address: Box<str>,
    stub: Stub,
}

pub struct Abridger<'a> {
    file: &'a File,
    size: usize,
    omissions: Vec<Vec<Omission>>,
}

/// The file, if it is large and opens like a plan.
pub fn open(path: &Path) -> Option<File> {
    path.metadata().ok().filter(|it| it.is_file() && (WORTH_IT_FROM..=MAX_BYTES).contains(&it.len()))?;
    let (mut file, mut opening) = (File::open(path).ok()?, [0; 64]);
    file.read_exact(&mut opening).ok()?;
    let opening = String::from_utf8_lossy(&opening);
    let has_first_key =
        ["format_version", "applyable", "checks", "configuration"].iter().any(|key| mentions(&opening, key));
    (opening.starts_with('{') && has_first_key).then_some(file)
}

impl<'f> Abridger<'f> {
    pub fn new(file: &'f File, size: usize, wanted: &Wanted) -> io::Result<Self> {
        let starts = (0..size).into_par_iter().step_by(BUFFER);
        let search = |(buffer, is_wanted): &mut (Vec<u8>, FxHashMap<String, bool>), start: usize| {
            let bytes = &mut buffer[..BUFFER.min(size - start)];
            disk::read_at(file, bytes, start)?;
            let mut is_wanted = |kind: &str| match is_wanted.get(kind) {
                Some(known) => *known,
                None => *is_wanted.entry(kind.into()).or_insert(wanted.keeps(kind)),
            };
            Ok(omissions_in(bytes, start, &mut is_wanted))
        };
        let omissions =
            starts.map_init(|| (vec![0; BUFFER], FxHashMap::default()), search).collect::<io::Result<_>>()?;
        Ok(Self { file, size, omissions })
    }

    /// The abridged text, and how many stubs it has.
    pub fn text(&self, path: &Path) -> io::Result<(Text, usize)> {
        let (mut pieces, mut done, mut stubs) = (Vec::new(), 0, 0);
        let mut omissions = self.omissions.iter().flatten().peekable();
        while let Some(&Omission { ref span, has_comma, stub, .. }) = omissions.next() {
            if done < span.start {
                pieces.push(Piece::OfFile(done..span.start));
            }
            done = span.end;
            let run_goes_on =
                has_comma && omissions.peek().is_some_and(|next| (next.span.start, next.stub) == (done, stub));
            if !run_goes_on {
                pieces.extend([Piece::Given(stub.text()), Piece::Given(if has_comma { "," } else { "" })]);
                stubs += 1;
            }
        }
        pieces.push(Piece::OfFile(done..self.size));
        Ok((Text::of_pieces(path, self.file, &pieces)?, stubs))
    }

    /// Stops leaving out the entries whose address is needed, and says whether there were any.
    pub fn restore(&mut self, is_needed: impl Fn(&str) -> bool) -> bool {
        let mut has_restored = false;
        for omissions in &mut self.omissions {
            has_restored |= omissions.extract_if(.., |omission| is_needed(&omission.address)).count() > 0;
        }
        has_restored
    }
}

/// `bytes` are the file's from `offset` on.
fn omissions_in(bytes: &[u8], offset: usize, is_wanted: &mut impl FnMut(&str) -> bool) -> Vec<Omission> {
    // A character may be cut in two at either end.
    let start = bytes.iter().take_while(|byte| !byte.is_ascii()).count();
    let end = bytes.iter().rposition(u8::is_ascii).map_or(start, |last| last + 1);
    let Ok(text) = simdutf8::basic::from_utf8(&bytes[start..end]) else { return Vec::new() };
    let (offset, finder, whole) = (offset + start, memmem::Finder::new(r#""address""#), Cursor::new(text));
    let (mut omissions, mut at, mut failures) = (Vec::new(), 0, 0);
    while let Some(found) = finder.find(&text.as_bytes()[at..]).filter(|_| failures < MAX_FAILURES) {
        let before = text[at..at + found].trim_ascii_end().strip_suffix('{');
        let start = before.map(|before| at + before.len());
        at += found + 1;
        let Some(start) = start else { continue };
        let mut cursor = whole.moved_to(start);
        let Some(entry) = cursor.read::<Entry>() else {
            failures += 1;
            continue;
        };
        let has_comma = cursor.pass(b',').is_some();
        at = cursor.offset();
        if let Some(stub) = entry.stub(is_wanted) {
            omissions.push(Omission {
                span: offset + start..offset + at,
                has_comma,
                address: entry.address.into(),
                stub,
            });
        }
    }
    omissions
}

impl Entry<'_> {
    /// `None` if it has to stay.
    fn stub(&self, is_wanted: &mut impl FnMut(&str) -> bool) -> Option<Stub> {
        let of_change = match self.mode.0 {
            r#""managed""# => Stub::ManagedChange,
            r#""data""# => Stub::DataChange,
            _ => return None,
        };
        if self.kind.is_empty() || self.sensitive_values.marking().is_some() {
            return None;
        }
        match (&self.change, self.values, self.expressions) {
            (None, Some(_), None) => Some(Stub::State),
            _ if is_wanted(&self.kind) => None,
            (None, None, Some(_)) => Some(Stub::Configuration),
            (Some(change), None, None) if change.masks().next().is_none() => Some(of_change),
            _ => None,
        }
    }
}

/// How many stubs stand where entries do. Any other has replaced a value that only looked like one,
/// or a deferred change, which a notice names.
pub fn stubs_in(plan: &Skim) -> usize {
    let of_changes = plan.resource_changes.iter().chain(&plan.resource_drift).map(|entry| entry.change.actions);
    let of_state = plan.state_resources().map(|resource| resource.values);
    let count = of_changes.chain(of_state).filter(|json| json.0 == LEFT_OUT).count();
    count + stubs_in_module(&plan.configuration.root_module)
}

fn stubs_in_module(module: &ConfigModule) -> usize {
    let own = module.resources.iter().filter(|resource| resource.expressions.0 == LEFT_OUT).count();
    own + module.module_calls.values().map(|call| stubs_in_module(&call.module)).sum::<usize>()
}
