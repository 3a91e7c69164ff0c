//! The time, as it is stored.

pub(crate) fn stamp(time: jiff::Timestamp) -> String {
    time.strftime("%Y-%m-%dT%H:%M:%SZ").to_string()
}

/// The time in UTC, in a form that sorts.
pub(crate) fn now() -> String {
    stamp(jiff::Timestamp::now())
}

/// The time some seconds from now.
pub(crate) fn after(seconds: i64) -> String {
    stamp(jiff::Timestamp::now() + jiff::SignedDuration::from_secs(seconds))
}

/// The day in UTC.
pub(crate) fn today() -> affiant_core::date::Date {
    jiff::Timestamp::now().to_zoned(jiff::tz::TimeZone::UTC).date()
}
