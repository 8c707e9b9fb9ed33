//! Solves one board after another, inside limits on time and disk.

use std::{
    path::Path,
    time::{Duration, Instant},
};

use super::{Estimate, Writer};
use crate::{
    budget::Budget,
    error::{ErrorKind, Result},
    position::Board,
    store::bytes_under,
    sweep::{Control, Report},
};

/// Room for the error of an estimate of disk space.
const MARGIN: f64 = 1.25;

#[derive(Clone, Copy)]
pub struct Limits {
    pub time: Option<Duration>,
    /// For the whole database.
    pub max_bytes: Option<u64>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Limit {
    Time,
    Room,
    Interrupted,
}

pub enum Attempt {
    Stored,
    Solved,
    /// It was not begun, and another board may still fit.
    Skipped(Limit),
    Stopped(Limit),
}

impl Limits {
    pub fn bytes_left(&self, directory: &Path) -> u64 {
        self.max_bytes.map_or(u64::MAX, |most| most.saturating_sub(bytes_under(directory)))
    }
}

pub fn exceeded(estimate: &Estimate, bytes_left: f64, seconds_left: f64) -> Option<Limit> {
    if estimate.disk_bytes * MARGIN > bytes_left {
        return Some(Limit::Room);
    }
    (estimate.seconds > seconds_left).then_some(Limit::Time)
}

pub struct Ration {
    limits: Limits,
    deadline: Option<Instant>,
    /// Seconds estimated and taken so far, whose ratio corrects the estimates for this machine.
    estimated: f64,
    took: f64,
}

impl Ration {
    /// Its time starts now.
    pub fn new(limits: Limits) -> Ration {
        let deadline = limits.time.and_then(|time| Instant::now().checked_add(time));
        Ration { limits, deadline, estimated: 1.0, took: 1.0 }
    }

    fn seconds_left(&self) -> f64 {
        self.deadline.map_or(f64::INFINITY, |end| end.saturating_duration_since(Instant::now()).as_secs_f64())
    }

    /// Solves the board if it is expected to fit in what is left. `announce` hears of that first.
    pub fn attempt(
        &mut self,
        writer: &Writer,
        board: &Board,
        announce: &dyn Fn(&Estimate),
        report: Report,
    ) -> Result<Attempt> {
        let boards = std::slice::from_ref(board);
        let request = &writer.request;
        let estimate = match writer.plan(boards, request) {
            Ok(plan) if plan.jobs.is_empty() => return Ok(Attempt::Stored),
            Ok(plan) => plan.estimate(),
            Err(error) if error.kind() == ErrorKind::NoRoom => return Ok(Attempt::Skipped(Limit::Room)),
            Err(error) => return Err(error),
        };
        let bytes_left = self.limits.bytes_left(writer.layout.main.directory());
        if let Some(limit) = exceeded(&estimate, bytes_left as f64, self.seconds_left() * self.estimated / self.took) {
            return Ok(Attempt::Skipped(limit));
        }
        announce(&estimate);
        let control = Control::new(Budget::new(self.deadline, bytes_left));
        let Err(error) = control.supervise(request.threads, report, || writer.solve(boards, request, &control)) else {
            self.estimated += estimate.seconds;
            self.took += control.progress().elapsed.as_secs_f64();
            return Ok(Attempt::Solved);
        };
        match error.kind() {
            ErrorKind::NoRoom => Ok(Attempt::Stopped(Limit::Room)),
            ErrorKind::Interrupted if self.seconds_left() == 0.0 => Ok(Attempt::Stopped(Limit::Time)),
            ErrorKind::Interrupted => Ok(Attempt::Stopped(Limit::Interrupted)),
            _ => Err(error),
        }
    }
}
