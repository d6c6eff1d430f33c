//! Reads and writes times by Go's layouts, which spell out one example: `Mon Jan 2 15:04:05 MST 2006`.

use jiff::civil::{Date, Time};
use jiff::tz::Offset;
use jiff::{SignedDuration, Timestamp, ZonedDateTime};

const NAMED: [(&str, &str); 10] = [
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

/// Each comes before its prefixes.
#[rustfmt::skip]
const FIELDS: [&str; 33] = [
    "January", "Jan", "Monday", "Mon", "MST", "2006", "002", "__2", "01", "02", "03", "04", "05", "06", "15", "1", "2",
    "_2", "3", "4", "5", "PM", "pm", "Z07:00:00", "Z070000", "Z07:00", "Z0700", "Z07", "-07:00:00", "-070000", "-07:00",
    "-0700", "-07",
];
#[rustfmt::skip]
const MONTHS: [&str; 12] = [
    "January", "February", "March", "April", "May", "June", "July", "August", "September", "October", "November",
    "December",
];
const DAYS: [&str; 7] = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];

#[derive(Clone, Copy)]
enum Part<'a> {
    Field(&'a str),
    /// Such as `.000`, or `.999`, which drops zeros at the end.
    Fraction(&'a str),
    Offset(&'a str),
    Literal(char),
}

fn parts(layout: &str) -> Vec<Part<'_>> {
    let mut rest = NAMED.iter().find(|(name, _)| *name == layout).map_or(layout, |(_, layout)| layout);
    let mut parts = Vec::new();
    while let Some(first) = rest.chars().next() {
        let fits = |field: &&str| match (*field, rest.strip_prefix(field)) {
            ("Jan" | "Mon", Some(after)) => !after.starts_with(|c: char| c.is_ascii_lowercase()),
            ("_2", Some(after)) => !after.starts_with("006"),
            (_, after) => after.is_some(),
        };
        let digits = leading_digits(&rest[first.len_utf8()..]);
        let is_all = |digit| !digits.is_empty() && digits.bytes().all(|byte| byte == digit);
        let (part, length) = match FIELDS.into_iter().find(fits) {
            Some(field) if field.contains("07") => (Part::Offset(field), field.len()),
            Some(field) => (Part::Field(field), field.len()),
            None if ".,".contains(first) && (is_all(b'0') || is_all(b'9')) => {
                (Part::Fraction(&rest[..=digits.len()]), 1 + digits.len())
            }
            None => (Part::Literal(first), first.len_utf8()),
        };
        parts.push(part);
        rest = &rest[length..];
    }
    parts
}

fn leading_digits(text: &str) -> &str {
    &text[..text.bytes().take_while(u8::is_ascii_digit).count()]
}

pub fn format(time: &ZonedDateTime, layout: &str) -> String {
    let write = |part| match part {
        Part::Literal(character) => character.to_string(),
        Part::Field(field) => write_field(time, field),
        Part::Fraction(example) => {
            let all = format!("{}{:09}", &example[..1], time.subsec_nanosecond());
            let cut = &all[..example.len().min(all.len())];
            if example.ends_with('9') { cut.trim_end_matches('0').trim_end_matches(['.', ',']) } else { cut }.into()
        }
        Part::Offset(example) if example.starts_with('Z') && time.offset() == Offset::UTC => "Z".into(),
        Part::Offset(example) => {
            let (sign, size) = (if time.offset().seconds() <= -60 { '-' } else { '+' }, time.offset().seconds().abs());
            let numbers = [size / 3600, size / 60 % 60, size % 60].map(|number| format!("{number:02}"));
            format!("{sign}{}", &numbers.join(if example.contains(':') { ":" } else { "" })[..example.len() - 1])
        }
    };
    parts(layout).into_iter().map(write).collect()
}

fn write_field(time: &ZonedDateTime, field: &str) -> String {
    let (month, day) = (MONTHS[time.month() as usize - 1], DAYS[time.weekday().to_sunday_zero_offset() as usize]);
    let number = match field {
        "January" => return month.into(),
        "Jan" => return month[..3].into(),
        "Monday" => return day.into(),
        "Mon" => return day[..3].into(),
        "MST" => return time.time_zone().to_offset_info(time.timestamp()).abbreviation().into(),
        "PM" => return if time.hour() < 12 { "AM" } else { "PM" }.into(),
        "pm" => return if time.hour() < 12 { "am" } else { "pm" }.into(),
        "2006" => time.year(),
        "06" => time.year() % 100,
        "002" | "__2" => time.day_of_year(),
        "01" | "1" => time.month().into(),
        "02" | "2" | "_2" => time.day().into(),
        "15" => time.hour().into(),
        "03" | "3" => ((time.hour() + 11) % 12 + 1).into(),
        "04" | "4" => time.minute().into(),
        _ => time.second().into(),
    };
    let width = field.len();
    if field.starts_with('_') { format!("{number:width$}") } else { format!("{number:0width$}") }
}

/// What has been read of a time, and the text that is left.
#[derive(Default)]
struct Reader<'a> {
    rest: &'a str,
    year: i32,
    month: Option<i32>,
    day: Option<i32>,
    day_of_year: Option<i32>,
    hour: i32,
    is_afternoon: Option<bool>,
    minute: i32,
    second: i32,
    nanosecond: i32,
    /// In seconds.
    offset: i32,
    is_utc: bool,
}

pub fn parse(layout: &str, text: &str) -> Option<Timestamp> {
    let (parts, mut reader) = (parts(layout), Reader { rest: text, ..Reader::default() });
    for (at, part) in parts.iter().enumerate() {
        match *part {
            // Any run of spaces stands for any other.
            Part::Literal(' ') if at > 0 && matches!(parts[at - 1], Part::Literal(' ')) => {}
            Part::Literal(' ') if reader.rest.is_empty() => {}
            Part::Literal(' ') => reader.rest = reader.rest.strip_prefix(' ')?.trim_start_matches(' '),
            Part::Literal(character) => reader.rest = reader.rest.strip_prefix(character)?,
            Part::Offset(example) => reader.offset(example)?,
            Part::Fraction(example) if example.ends_with('0') => reader.fraction(example.len() - 1)?,
            Part::Fraction(_) => reader.any_fraction(),
            Part::Field(field) => {
                reader.field(field)?;
                let next = parts[at + 1..].iter().find(|part| !matches!(part, Part::Literal(_)));
                if ["05", "5"].contains(&field) && !matches!(next, Some(Part::Fraction(_))) {
                    reader.any_fraction();
                }
            }
        }
    }
    reader.finish()
}

impl Reader<'_> {
    fn skip(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    /// Reads from `least` to `most` digits.
    fn number(&mut self, least: usize, most: usize) -> Option<i32> {
        let length = leading_digits(self.rest).len().min(most);
        let digits;
        (digits, self.rest) = self.rest.split_at(length);
        digits.parse().ok().filter(|_| length >= least)
    }

    /// The position of the name that comes next, or of its first three letters, from 1.
    fn name(&mut self, names: &[&str], is_short: bool) -> Option<i32> {
        for (position, name) in (1..).zip(names) {
            let name = if is_short { &name[..3] } else { name };
            if self.rest.get(..name.len()).is_some_and(|start| start.eq_ignore_ascii_case(name)) {
                self.rest = &self.rest[name.len()..];
                return Some(position);
            }
        }
        None
    }

    fn field(&mut self, field: &str) -> Option<()> {
        for _ in field.matches('_') {
            self.skip(" ");
        }
        let least = if field.starts_with('0') { field.len() } else { 1 };
        match field {
            "January" | "Jan" => self.month = Some(self.name(&MONTHS, field == "Jan")?),
            "Monday" | "Mon" => _ = self.name(&DAYS, field == "Mon")?,
            "MST" => self.zone_name()?,
            "PM" | "pm" if self.skip(field) => self.is_afternoon = Some(true),
            "PM" | "pm" => {
                self.is_afternoon = Some(self.skip(if field == "PM" { "AM" } else { "am" }).then_some(false)?)
            }
            "2006" => self.year = self.number(4, 4)?,
            "06" => self.year = self.number(2, 2).map(|year| year + if year >= 69 { 1900 } else { 2000 })?,
            "002" | "__2" => self.day_of_year = Some(self.number(least, 3)?),
            "01" | "1" => self.month = Some(self.number(least, 2)?),
            "02" | "2" | "_2" => self.day = Some(self.number(least, 2)?),
            "15" => self.hour = self.number(1, 2)?,
            "03" | "3" => self.hour = self.number(least, 2).filter(|hour| *hour <= 12)?,
            "04" | "4" => self.minute = self.number(least, 2)?,
            _ => self.second = self.number(least, 2)?,
        }
        Some(())
    }

    fn fraction(&mut self, length: usize) -> Option<()> {
        let after_point = self.rest.strip_prefix(['.', ','])?;
        let digits = leading_digits(after_point).get(..length)?;
        self.nanosecond = format!("{digits:0<9.9}").parse().ok()?;
        self.rest = &after_point[length..];
        Some(())
    }

    fn any_fraction(&mut self) {
        let length = self.rest.strip_prefix(['.', ',']).map_or(0, |after| leading_digits(after).len());
        if length > 0 {
            self.fraction(length);
        }
    }

    fn offset(&mut self, example: &str) -> Option<()> {
        if example.starts_with('Z') && self.skip("Z") {
            self.is_utc = true;
            return Some(());
        }
        let sign = if self.skip("-") { -1 } else { self.skip("+").then_some(1)? };
        self.offset = sign * 3600 * self.number(2, 2).filter(|hours| *hours <= 24)?;
        for size in [60, 1].into_iter().take(example.matches("00").count()) {
            if example.contains(':') && !self.skip(":") {
                return None;
            }
            self.offset += sign * size * self.number(2, 2).filter(|count| *count <= 60)?;
        }
        Some(())
    }

    /// On a machine in UTC, Go gives no name of a zone an offset.
    fn zone_name(&mut self) -> Option<()> {
        let signed_hours = |text: &str| {
            let digits = leading_digits(text.strip_prefix(['+', '-'])?);
            digits.parse().is_ok_and(|hours: u32| hours <= 23).then_some(1 + digits.len())
        };
        let capitals = &self.rest[..self.rest.bytes().take_while(u8::is_ascii_uppercase).count()];
        self.is_utc |= self.rest.starts_with("UTC");
        let length = match capitals.len() {
            _ if self.rest.len() < 3 => return None,
            _ if self.rest.starts_with("UTC") => 3,
            _ if ["ChST", "MeST"].iter().any(|name| self.rest.starts_with(name)) => 4,
            _ if let Some(after) = self.rest.strip_prefix("GMT") => 3 + signed_hours(after).unwrap_or(0),
            0 => signed_hours(self.rest)?,
            3 => 3,
            length @ (4 | 5) if capitals.ends_with('T') || capitals == "WITA" => length,
            _ => return None,
        };
        self.rest = &self.rest[length..];
        Some(())
    }

    fn finish(self) -> Option<Timestamp> {
        let mut date = Date::new(self.year as i16, self.month.unwrap_or(1) as i8, self.day.unwrap_or(1) as i8).ok()?;
        if let Some(day) = self.day_of_year {
            date = date.first_of_year().checked_add(SignedDuration::from_hours(24 * i64::from(day - 1))).ok()?;
            let agrees = |read: Option<i32>, own: i8| read.is_none_or(|read| read == i32::from(own));
            if i32::from(date.year()) != self.year || !agrees(self.month, date.month()) || !agrees(self.day, date.day())
            {
                return None;
            }
        }
        let hour = match (self.is_afternoon, self.hour) {
            (Some(true), ..12) => self.hour + 12,
            (Some(false), 12) => 0,
            _ => self.hour,
        };
        let time = Time::new(hour as i8, self.minute as i8, self.second as i8, self.nanosecond).ok()?;
        let offset = Offset::from_seconds(if self.is_utc { 0 } else { self.offset }).ok()?;
        offset.to_timestamp(date.to_datetime(time)).ok().filter(|_| self.rest.is_empty())
    }
}
