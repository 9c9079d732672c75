//! Times as databases, data frames and spreadsheets write them.

use itertools::iproduct;
use jiff::civil::DateTime;
use jiff::fmt::{rfc2822, strtime};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};

use super::input::Fault;

const WITH_OFFSET: [&str; 4] =
    ["%a %b %d %H:%M:%S %z %Y", "%F %T%.f %z", "%F %T%.f %:z", "%Y/%m/%d %T%.f%:::z"];
const DATES: [&str; 9] = [
    "%d.%m.%y",
    "%d.%m.%Y",
    "%d-%b-%y",
    "%d-%b-%Y",
    "%Y/%m/%d",
    "%d %b %Y",
    "%d %B %Y",
    "%b %d, %Y",
    "%B %d, %Y",
];
const CLOCKS: [&str; 5] = ["", " %H:%M", " %H:%M:%S%.f", " %I:%M %p", " %I:%M:%S %p"];

/// What the user says about the times in their files.
#[derive(Default, clap::Args)]
pub struct Times {
    /// What a time without an offset means: UTC, or a zone such as Europe/Berlin
    #[arg(long, value_name = "ZONE", value_parser = TimeZone::get)]
    timezone: Option<TimeZone>,
    /// Which comes first in a date such as 5/1/2024
    #[arg(long, value_name = "ORDER")]
    date_order: Option<DateOrder>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum DateOrder {
    DayFirst,
    MonthFirst,
}

impl Times {
    pub fn parse(&self, text: &str) -> Result<Timestamp, Fault> {
        if let Some(time) = unix(text).or_else(|| with_offset(text)) {
            return Ok(time);
        }
        let unknown = || {
            Fault::Record(format!(
                "created_at: `{text}` is not an RFC 3339 time, such as 2021-09-22T16:37:29Z, nor another that we know"
            ))
        };
        let in_utc = text.strip_suffix("UTC").or(text.strip_suffix("GMT")).map(str::trim_end);
        let civil = self.civil(in_utc.unwrap_or(text))?.ok_or_else(unknown)?;
        let zone = in_utc.map(|_| TimeZone::UTC).or_else(|| self.timezone.clone()).ok_or_else(|| {
            Fault::file("zone", format!("`{text}` has no offset. Say what such times mean, as in --timezone UTC or --timezone Europe/Berlin"))
        })?;
        zone.to_timestamp(civil).map_err(|_| unknown())
    }

    fn civil(&self, text: &str) -> Result<Option<DateTime>, Fault> {
        // Two digits would make a year too, and the wrong one.
        let read = |dates: &[&str]| {
            let times = iproduct!(dates, CLOCKS)
                .filter_map(|(date, clock)| DateTime::strptime(format!("{date}{clock}"), text).ok());
            times.into_iter().find(|time| time.year() >= 1900)
        };
        let (day_first, month_first) =
            (["%d/%m/%y", "%d/%m/%Y", "%d-%m-%Y"], ["%m/%d/%y", "%m/%d/%Y", "%m-%d-%Y"]);
        match (text.parse().ok().or_else(|| read(&DATES)).or_else(|| read(&["%Y-%m-%d"])), self.date_order) {
            (Some(time), _) => Ok(Some(time)),
            (None, Some(DateOrder::DayFirst)) => Ok(read(&day_first)),
            (None, Some(DateOrder::MonthFirst)) => Ok(read(&month_first)),
            (None, None) if read(&day_first).or_else(|| read(&month_first)).is_none() => Ok(None),
            (None, None) => Err(Fault::file(
                "order",
                format!(
                    "dates such as `{text}` are ambiguous. Say --date-order day-first or month-first, or export them as 2024-05-01"
                ),
            )),
        }
    }
}

/// Any time since 2001 has ten digits of seconds, so the number of digits tells the unit, down to nanoseconds.
fn unix(text: &str) -> Option<Timestamp> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    let digits = format!("{whole}{fraction}");
    let is_time = [10, 13, 16, 19].contains(&whole.len()) && digits.bytes().all(|byte| byte.is_ascii_digit());
    let nanoseconds = is_time.then(|| format!("{digits:0<19.19}").parse().ok()).flatten()?;
    Some(Timestamp::UNIX_EPOCH + SignedDuration::from_nanos(nanoseconds))
}

fn with_offset(text: &str) -> Option<Timestamp> {
    let spelled =
        || WITH_OFFSET.iter().find_map(|format| strtime::parse(format, text).ok()?.to_timestamp().ok());
    text.parse().ok().or_else(spelled).or_else(|| Some(rfc2822::parse(text).ok()?.timestamp()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn in_berlin(date_order: Option<DateOrder>) -> Times {
        Times { timezone: TimeZone::get("Europe/Berlin").ok(), date_order }
    }

    fn kind_of_doubt(times: &Times, text: &str) -> Option<&'static str> {
        if let Fault::File { kind, .. } = times.parse(text).unwrap_err() { Some(kind) } else { None }
    }

    const NINE: Timestamp = Timestamp::constant(1_714_554_000, 0);

    #[test]
    fn a_time_that_says_where_it_is_needs_no_zone() {
        for text in [
            "2024-05-01T09:00:00Z",
            "2024-05-01 09:00:00.000000+00",
            "2024-05-01 11:00:00+02:00",
            "2024-05-01T04:00:00-0500",
            "2024-05-01 11:00:00 +0200",
            "2024-05-01 11:00:00.000 +02:00",
            "2024-05-01 09:00:00 UTC",
            "Wed May 01 09:00:00 +0000 2024",
            "Wed, 01 May 2024 09:00:00 GMT",
            "1714554000",
            "1714554000.0",
            "1714554000000",
            "1714554000000000000",
        ] {
            assert_eq!(Times::default().parse(text), Ok(NINE), "{text}");
        }
        assert_eq!(Times::default().parse("1714554000.25").unwrap().as_millisecond(), 1_714_554_000_250);
    }

    #[test]
    fn any_other_is_in_the_zone_that_is_given() {
        for text in [
            "2024-05-01 11:00:00",
            "2024-05-01T11:00:00.000",
            "2024-05-01 11:00",
            "2024-5-1 11:00",
            "2024/05/01 11:00",
            "2024/5/1 11:00:00",
            "01.05.2024 11:00",
            "1.5.24 11:00",
            "01-May-24 11:00",
            "May 1, 2024 11:00 AM",
        ] {
            assert_eq!(in_berlin(None).parse(text), Ok(NINE), "{text}");
            assert_eq!(kind_of_doubt(&Times::default(), text), Some("zone"), "{text}");
        }
        assert_eq!(in_berlin(None).parse("2024-05-01"), Ok(NINE - SignedDuration::from_hours(11)));
    }

    #[test]
    fn the_order_of_day_and_month_is_never_guessed() {
        for text in ["5/1/2024", "5/1/24 11:00", "25/12/2024", "05-01-2024"] {
            assert_eq!(kind_of_doubt(&in_berlin(None), text), Some("order"), "{text}");
        }
        assert_eq!(in_berlin(Some(DateOrder::MonthFirst)).parse("5/1/2024 11:00 AM"), Ok(NINE));
        assert_eq!(in_berlin(Some(DateOrder::DayFirst)).parse("1/5/2024 11:00"), Ok(NINE));
    }

    #[test]
    fn what_is_no_time_is_one_bad_record() {
        for text in ["yesterday", "45413.375", "0000-00-00 00:00:00", "9999999999999999999"] {
            assert_eq!(kind_of_doubt(&in_berlin(None), text), None, "{text}");
        }
    }
}
