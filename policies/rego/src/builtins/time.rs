//! `time.*` in UTC. regorus has these only with a clock and a time zone database.

use std::fmt::Write;

use chrono::format::{Parsed, StrftimeItems};
use chrono::{DateTime, Datelike, Months, TimeDelta, Timelike, Utc};
use regorus::Value;

use super::{Answer, Builtin, Fault, array, defined, text};

pub const BUILTINS: &[Builtin] = &[
    ("time.add_date", 4, add_date),
    ("time.clock", 1, |a| instant(&a[0]).map(|time| array(fields(time)[3..].to_vec()))),
    ("time.date", 1, |a| instant(&a[0]).map(|time| array(fields(time)[..3].to_vec()))),
    ("time.diff", 2, diff),
    ("time.format", 1, |a| format(instant(&a[0])?, text(&a[0][2]).unwrap_or("RFC3339Nano"))),
    ("time.parse_duration_ns", 1, |a| Ok(defined(duration(text(&a[0])?))?.into())),
    ("time.parse_ns", 2, |a| parse(text(&a[0])?, text(&a[1])?)),
    ("time.parse_rfc3339_ns", 1, |a| parse("RFC3339", text(&a[0])?)),
    ("time.weekday", 1, |a| format(instant(&a[0])?, "Monday")),
];

const NAMED_LAYOUTS: [(&str, &str); 10] = [
    ("ANSIC", "Mon Jan _2 15:04:05 2006"),
    ("UnixDate", "Mon Jan _2 15:04:05 MST 2006"),
    ("RubyDate", "Mon Jan 02 15:04:05 -0700 2006"),
    ("RFC822", "02 Jan 06 15:04 MST"),
    ("RFC822Z", "02 Jan 06 15:04 -0700"),
    ("RFC850", "Monday, 02-Jan-06 15:04:05 MST"),
    ("RFC1123", "Mon, 02 Jan 2006 15:04:05 MST"),
    ("RFC1123Z", "Mon, 02 Jan 2006 15:04:05 -0700"),
    ("RFC3339", "2006-01-02T15:04:05Z07:00"),
    ("RFC3339Nano", "2006-01-02T15:04:05.999999999Z07:00"),
];

/// Each part of a Go layout, with chrono's way to read and to write it. A part comes before its prefixes.
#[rustfmt::skip]
const PARTS: [(&str, &str, &str); 36] = [
    ("January", "%B", "%B"), ("Jan", "%b", "%b"), ("Monday", "%A", "%A"), ("Mon", "%a", "%a"), ("MST", "%Z", "UTC"),
    ("2006", "%Y", "%Y"), ("_2006", "_%Y", "_%Y"), ("002", "%j", "%j"), ("01", "%m", "%m"), ("02", "%d", "%d"),
    ("03", "%I", "%I"), ("04", "%M", "%M"), ("05", "%S%.f", "%S"), ("06", "%y", "%y"), ("15", "%H", "%H"),
    ("1", "%m", "%-m"), ("2", "%d", "%-d"), ("_2", "%e", "%e"), ("3", "%I", "%-I"), ("4", "%M", "%-M"),
    ("5", "%S%.f", "%-S"), ("PM", "%p", "%p"), ("pm", "%P", "%P"), ("%", "%%", "%%"),
    ("Z07:00", "%#z", "Z"), ("Z0700", "%#z", "Z"), ("Z07", "%#z", "Z"),
    ("-07:00", "%#z", "+00:00"), ("-0700", "%#z", "+0000"), ("-07", "%#z", "+00"),
    (".000000000", "", "%.9f"), (".000000", "", "%.6f"), (".000", "", "%.3f"),
    (".999999999", "", "%.f"), (".999999", "", "%.f"), (".999", "", "%.f"),
];

fn strftime(layout: &str, is_for_reading: bool) -> String {
    let mut rest = NAMED_LAYOUTS.iter().find(|(name, _)| *name == layout).map_or(layout, |(_, layout)| layout);
    let mut result = String::new();
    while let Some(next) = rest.chars().next() {
        let same = &rest[..next.len_utf8()];
        let (part, read, write) = *PARTS.iter().find(|part| rest.starts_with(part.0)).unwrap_or(&(same, same, same));
        result += if is_for_reading { read } else { write };
        rest = &rest[part.len()..];
    }
    result
}

fn parse(layout: &str, text: &str) -> Answer {
    let mut parsed = Parsed::new();
    defined(chrono::format::parse(&mut parsed, text, StrftimeItems::new(&strftime(layout, true))).ok())?;
    // Go fills in what the layout leaves out. A field that was read keeps its value.
    if parsed.ordinal().is_none() {
        let _ = (parsed.set_month(1), parsed.set_day(1));
    }
    if parsed.hour_mod_12().is_none() {
        let _ = parsed.set_hour(0);
    }
    let _ = (parsed.set_minute(0), parsed.set_ampm(false), parsed.set_offset(0));
    nanoseconds(parsed.to_datetime().ok().map(|time| time.to_utc()))
}

fn format(time: DateTime<Utc>, layout: &str) -> Answer {
    let fraction = format!(".{:09}", time.nanosecond());
    let layout = strftime(layout, false).replace("%.f", fraction.trim_end_matches('0').trim_end_matches('.'));
    let mut result = String::new();
    defined(write!(result, "{}", time.format(&layout)).ok())?;
    Ok(result.into())
}

/// Nanoseconds, or an array of them and a zone.
fn instant(value: &Value) -> Answer<DateTime<Utc>> {
    if let Ok(zone) = text(&value[1])
        && !["", "UTC"].contains(&zone)
    {
        return Err(Fault::Unsupported(format!("knows no time zone but UTC, so not `{zone}`")));
    }
    Ok(DateTime::from_timestamp_nanos(value.as_i64().or_else(|_| value[0].as_i64())?))
}

fn nanoseconds(time: Option<DateTime<Utc>>) -> Answer {
    Ok(defined(time.and_then(|time| time.timestamp_nanos_opt()))?.into())
}

fn fields(time: DateTime<Utc>) -> [i64; 6] {
    [time.year() as u32, time.month(), time.day(), time.hour(), time.minute(), time.second()].map(i64::from)
}

/// As in Go, a day past the end of the month runs on into the next.
fn add_date(arguments: &[Value]) -> Answer {
    let time = instant(&arguments[0])?;
    let months = arguments[1].as_i32()?.saturating_mul(12).saturating_add(arguments[2].as_i32()?);
    let days = TimeDelta::days(i64::from(arguments[3].as_i32()?) + i64::from(time.day0()));
    let (first, step) = (defined(time.with_day(1))?, Months::new(months.unsigned_abs()));
    let first = if months < 0 { first.checked_sub_months(step) } else { first.checked_add_months(step) };
    nanoseconds(first.and_then(|first| first.checked_add_signed(days)))
}

fn diff(arguments: &[Value]) -> Answer {
    let (a, b) = (instant(&arguments[0])?, instant(&arguments[1])?);
    let (early, mut result) = (a.min(b), fields(a.max(b)));
    let sizes = [0, 12, early.num_days_in_month().into(), 24, 60, 60];
    for at in (0..6).rev() {
        result[at] -= fields(early)[at];
        if result[at] < 0 && at > 0 {
            result[at] += sizes[at];
            result[at - 1] -= 1;
        }
    }
    Ok(array(result))
}

/// Such as `1h30m`.
fn duration(text: &str) -> Option<i64> {
    let is_numeric = |c: char| c.is_ascii_digit() || c == '.';
    let mut rest = text.strip_prefix(['-', '+']).unwrap_or(text);
    let mut total = 0_i64;
    while !["0", "-0", "+0"].contains(&text) {
        let (number, tail) = rest.split_at(rest.find(|c| !is_numeric(c))?);
        let (unit, tail) = tail.split_at(tail.find(is_numeric).unwrap_or(tail.len()));
        let units = [("ns", 1.0), ("us", 1e3), ("µs", 1e3), ("ms", 1e6), ("s", 1e9), ("m", 6e10), ("h", 3.6e12)];
        let (_, size) = units.into_iter().find(|(name, _)| *name == unit)?;
        total = total.checked_add((number.parse::<f64>().ok()? * size).round() as i64)?;
        rest = tail;
        if rest.is_empty() {
            break;
        }
    }
    Some(if text.starts_with('-') { -total } else { total })
}
