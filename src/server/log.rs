//! The operator's log, on standard error.

use std::{
    io::{self, Write},
    sync::{Mutex, PoisonError},
    time::{Duration, Instant, SystemTime},
};

use crate::position::printable;

/// A damaged table fails every request that reads it, and one line in this time is enough to say so.
const QUIET_TIME: Duration = Duration::from_secs(10);

pub fn log_error(message: &str) {
    static LAST: Mutex<Option<(String, Instant)>> = Mutex::new(None);
    let mut last = LAST.lock().unwrap_or_else(PoisonError::into_inner);
    if last.as_ref().is_some_and(|(said, at)| said == message && at.elapsed() <= QUIET_TIME) {
        return;
    }
    *last = Some((message.to_owned(), Instant::now()));
    drop(last);
    let now = humantime::format_rfc3339_seconds(SystemTime::now());
    let _ = writeln!(io::stderr(), "{now} error: {}", printable(message));
}
