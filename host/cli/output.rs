//! Writing to the terminal. Whatever passes through here is escaped first.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};

use anstream::{AutoStream, ColorChoice};
use anyhow::{Context, Result};
use poolguard::{Report, escape};
use serde::Serialize;

/// A reader that has gone, such as `head`, is no error.
pub fn stdout(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::with_capacity(64 << 10, io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("standard output"),
    }
}

pub fn wants_color() -> bool {
    AutoStream::auto(io::stdout()).current_choice() == ColorChoice::AlwaysAnsi
}

pub fn say(text: impl Display) -> Result<()> {
    stdout(|out| writeln!(out, "{}", escape::lines(&text.to_string())))
}

pub fn json(value: &impl Serialize) -> Result<()> {
    let json = serde_json::to_string_pretty(value)?;
    stdout(|out| writeln!(out, "{}", escape::json(&json)))
}

/// Columns as wide as their widest cell.
pub fn table<const N: usize>(header: [&str; N], rows: impl Iterator<Item = [String; N]>) -> Result<()> {
    let rows = rows.map(|row| row.map(|cell| escape::printable(&cell)));
    let rows: Vec<_> = [header.map(String::from)].into_iter().chain(rows).collect();
    let widths: [_; N] = std::array::from_fn(|at| rows.iter().map(|row| row[at].chars().count()).max().unwrap_or(0));
    let padded = |(cell, width): (&String, usize)| format!("{cell}{}", " ".repeat(width + 2 - cell.chars().count()));
    let line = |row: &[String; N]| row.iter().zip(widths).map(padded).collect::<String>();
    stdout(|out| rows.iter().try_for_each(|row| writeln!(out, "{}", line(row).trim_end())))
}

/// A line on standard error.
pub fn remark(label: &str, text: impl Display) {
    writeln!(io::stderr(), "{label}: {}", escape::lines(&text.to_string())).ok();
}

pub fn error(text: impl Display) {
    remark("error", text);
}

/// What a report left unchecked, for commands that do not print the report itself.
pub fn gaps(report: &Report) {
    report.skipped.iter().for_each(|skipped| remark("skipped", skipped));
    report.errors.iter().for_each(error);
}
