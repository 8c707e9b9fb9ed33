//! Progress on standard error.

use std::{
    io::{IsTerminal, stderr},
    ops::ControlFlow,
    time::{Duration, Instant, SystemTime},
};

use indicatif::{ProgressBar, ProgressStyle};

use super::{failure::note, signals};
use crate::{
    Progress,
    units::{count, duration},
};

const FIRST_LINE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

/// A bar on a terminal; elsewhere, timestamped lines at growing intervals.
pub struct Meter {
    bar: Option<ProgressBar>,
    began: Instant,
    /// When the next line is due; never, for a process that does not print.
    next_line: Option<Duration>,
}

impl Meter {
    /// From now on, [signals](signals::listen) stop the work.
    pub fn hidden() -> Meter {
        signals::listen();
        Meter { bar: None, began: Instant::now(), next_line: None }
    }

    /// Like [`Meter::hidden`], and it prints.
    pub fn shown() -> Meter {
        let mut meter = Meter::hidden();
        meter.next_line = Some(FIRST_LINE);
        let style = ProgressStyle::with_template("{bar:32} {percent:>3}% {wide_msg}").expect("the template is valid");
        let bar = ProgressBar::new(1).with_style(style);
        if stderr().is_terminal() && !bar.is_hidden() {
            meter.bar = Some(bar);
        }
        meter
    }

    pub fn update(&mut self, progress: &Progress) -> ControlFlow<()> {
        let left = progress
            .time_left()
            .map_or("time left unknown".to_owned(), |left| format!("{} left", duration(left.as_secs_f64())));
        let pass = progress.pass.map(|pass| format!(" to check {pass}")).unwrap_or_default();
        let pace = format!("{} positions/s, {left}{pass}", count(progress.rate()));
        let elapsed = self.began.elapsed();
        match &self.bar {
            _ if progress.total == 0 => {}
            Some(bar) => {
                bar.set_length(progress.total);
                bar.set_position(progress.done);
                bar.set_message(pace);
            }
            None if self.next_line.is_some_and(|due| elapsed >= due) => {
                let percent = 100.0 * progress.done as f64 / progress.total as f64;
                log(format_args!("{percent:.1}% of {} positions, {pace}", count(progress.total as f64)));
                self.next_line = Some(elapsed + elapsed.min(LONGEST_PAUSE));
            }
            None => {}
        }
        if signals::is_stopping() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    /// Prints lines beside the bar.
    pub fn announcer(&self) -> impl Fn(&str) + use<> {
        let bar = self.bar.clone();
        let is_shown = self.next_line.is_some();
        move |line| match &bar {
            Some(bar) => bar.println(line),
            None if is_shown => log(format_args!("{line}")),
            None => {}
        }
    }
}

fn log(message: std::fmt::Arguments) {
    note!("{} {message}", humantime::format_rfc3339_seconds(SystemTime::now()));
}

impl Drop for Meter {
    fn drop(&mut self) {
        if let Some(bar) = &self.bar {
            bar.finish_and_clear();
        }
    }
}
