//! The windows in which a budget applies: a cron schedule in UTC, and a duration.
//!
//! Time is counted in minutes from the start of a year of 365 days that begins on a Monday.

const DAY: i64 = 24 * 60;
const WEEK: i64 = 7 * DAY;
const YEAR: i64 = 365 * DAY;

const WEEKDAYS: [&str; 7] = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];
const MONTHS: [&str; 12] = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
const MONTH_LENGTHS: [i64; 12] = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];

pub struct Window {
    minutes: Field,
    hours: Field,
    days: Field,
    months: Field,
    weekdays: Field,
    length: i64,
}

/// One of the five fields of a schedule.
#[derive(Default)]
struct Field {
    /// One bit for each value that it holds.
    values: u64,
    is_star: bool,
}

impl Field {
    /// `names` stand for the values from `min` on, by their first three letters.
    fn parse(text: &str, min: usize, max: usize, names: &[&str]) -> Option<Self> {
        let value = |text: &str| match names.iter().position(|name| name[..3].eq_ignore_ascii_case(text)) {
            Some(position) => Some(min + position),
            None => text.parse().ok(),
        };
        let mut field = Self::default();
        for part in text.split(',') {
            let (range, step) = part.split_once('/').unwrap_or((part, "1"));
            let step: usize = step.parse().ok()?;
            let (first, last) = if range == "*" || range == "?" {
                field.is_star |= step == 1;
                (min, max)
            } else if let Some((first, last)) = range.split_once('-') {
                (value(first)?, value(last)?)
            } else if part.contains('/') {
                (value(range)?, max)
            } else {
                (value(range)?, value(range)?)
            };
            if step == 0 || first < min || first > last || last > max {
                return None;
            }
            for value in (first..=last).step_by(step) {
                field.values |= 1 << value;
            }
        }
        Some(field)
    }

    fn holds(&self, value: i64) -> bool {
        self.values & (1 << value) != 0
    }

    /// The largest value that it holds, up to `limit`.
    fn last_up_to(&self, limit: i64) -> Option<i64> {
        (self.values & ((2 << limit) - 1)).checked_ilog2().map(i64::from)
    }
}

impl Window {
    pub fn parse(schedule: &str, seconds: u32) -> Option<Self> {
        let schedule = match schedule {
            "@yearly" | "@annually" => "0 0 1 1 *",
            "@monthly" => "0 0 1 * *",
            "@weekly" => "0 0 * * 0",
            "@daily" | "@midnight" => "0 0 * * *",
            "@hourly" => "0 * * * *",
            fields => fields,
        };
        let [minutes, hours, days, months, weekdays] = schedule.split_whitespace().collect::<Vec<_>>()[..] else {
            return None;
        };
        Some(Self {
            minutes: Field::parse(minutes, 0, 59, &[])?,
            hours: Field::parse(hours, 0, 23, &[])?,
            days: Field::parse(days, 1, 31, &[])?,
            months: Field::parse(months, 1, 12, &MONTHS)?,
            weekdays: Field::parse(weekdays, 0, 6, &WEEKDAYS)?,
            length: i64::from(seconds / 60).min(YEAR),
        })
    }

    fn repeats_weekly(&self) -> bool {
        self.days.is_star && self.months.is_star
    }

    fn opens_on(&self, day: i64) -> bool {
        let (month, day_of_month) = date(day);
        let (by_date, by_weekday) = (self.days.holds(day_of_month), self.weekdays.holds(weekday(day)));
        // Where cron is given both a day of the month and a weekday, either will do.
        let is_day =
            if self.days.is_star || self.weekdays.is_star { by_date && by_weekday } else { by_date || by_weekday };
        is_day && self.months.holds(month)
    }

    /// The last minute of a day, up to `limit`, at which it opens.
    fn last_opening(&self, limit: i64) -> Option<i64> {
        let hour = limit / 60;
        if self.hours.holds(hour)
            && let Some(minute) = self.minutes.last_up_to(limit % 60)
        {
            return Some(hour * 60 + minute);
        }
        if hour == 0 {
            return None;
        }
        Some(self.hours.last_up_to(hour - 1)? * 60 + self.minutes.last_up_to(59)?)
    }

    /// When it closes, counting from its last opening up to `now`.
    fn closes(&self, now: i64) -> Option<i64> {
        for day in ((now - self.length).div_euclid(DAY)..=now / DAY).rev() {
            if self.opens_on(day)
                && let Some(minute) = self.last_opening((now - day * DAY).min(DAY - 1))
            {
                return Some(day * DAY + minute + self.length);
            }
        }
        None
    }
}

fn weekday(day: i64) -> i64 {
    (day + 1).rem_euclid(7)
}

/// The month and the day of the month, both from 1.
fn date(day: i64) -> (i64, i64) {
    let (mut month, mut day) = (0, day.rem_euclid(365));
    while day >= MONTH_LENGTHS[month] {
        day -= MONTH_LENGTHS[month];
        month += 1;
    }
    (month as i64 + 1, day + 1)
}

/// A time at which none of the windows is open, such as "Monday at 17:00 UTC".
pub fn first_gap(windows: &[&Window]) -> Option<String> {
    let is_weekly = windows.iter().all(|window| window.repeats_weekly());
    let end = if is_weekly { WEEK } else { YEAR };
    let mut now = 0;
    // Each step takes a minute or more, so this bound on the work still reaches the end of a week.
    for _ in 0..WEEK {
        let closes = windows.iter().filter_map(|window| window.closes(now)).max().unwrap_or(now);
        if closes <= now {
            let (month, day_of_month) = date(now / DAY);
            let name = WEEKDAYS[weekday(now / DAY) as usize];
            let day = if is_weekly {
                name.into()
            } else {
                format!("a {name}, {day_of_month} {}", MONTHS[month as usize - 1])
            };
            return Some(format!("{day} at {:02}:{:02} UTC", now % DAY / 60, now % 60));
        }
        if closes >= end {
            break;
        }
        now = closes;
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    fn gap(windows: &[(&str, u32)]) -> Option<String> {
        let windows: Vec<_> =
            windows.iter().map(|(cron, minutes)| Window::parse(cron, minutes * 60).unwrap()).collect();
        first_gap(&windows.iter().collect::<Vec<_>>())
    }

    #[test]
    fn windows_that_meet_leave_no_gap() {
        let table: &[&[(&str, u32)]] = &[
            &[("@daily", 1440)],
            &[("* * * * *", 1)],
            &[("5/15 * ? * *", 15)],
            &[("0 9 * * *", 480), ("0 17 * * *", 960)],
            &[("0 0 * * MON-fri", 1440), ("0 0 * * 6", 2880)],
            &[("30 4 * * wed", 10080)],
            &[("0 0 1-15 * *", 1440), ("0 0 16-31 * *", 1440)],
            &[("@monthly", 31 * 1440)],
            &[("0 0 1-31 * sun", 1440)],
        ];
        for windows in table {
            assert_eq!(gap(windows), None, "{windows:?}");
        }
    }

    #[test]
    fn the_first_gap_is_named() {
        let table: &[(&[(&str, u32)], &str)] = &[
            (&[("0 9 * * mon-fri", 480)], "Monday at 00:00 UTC"),
            (&[("0 9 * * *", 480), ("1 17 * * *", 959)], "Monday at 17:00 UTC"),
            (&[("0 0 * * 1-5", 1440)], "Saturday at 00:00 UTC"),
            (&[("30 4 * * wed", 10079)], "Wednesday at 04:29 UTC"),
            (&[("@monthly", 1440)], "a Tuesday, 2 Jan at 00:00 UTC"),
            (&[("0 0 * jan-nov *", 1440)], "a Saturday, 1 Dec at 00:00 UTC"),
        ];
        for (windows, expected) in table {
            assert_eq!(gap(windows).as_deref(), Some(*expected), "{windows:?}");
        }
    }

    #[test]
    fn other_text_is_no_schedule() {
        for text in ["", "@often", "0 0 * *", "60 * * * *", "0 0 0 * *", "0 0 * * 7", "*/0 * * * *", "0 9-5 * * *"] {
            assert!(Window::parse(text, 60).is_none(), "{text}");
        }
    }
}
