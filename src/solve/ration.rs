//! Solves one board after another, inside limits on time and disk.

use std::{
    path::Path,
    time::{Duration, Instant},
};

use super::{Estimate, Plan, Writer};
use crate::{
    budget::Budget,
    error::{Error, ErrorKind, Result},
    position::Board,
    store::bytes_under,
    sweep::Control,
};

/// Room for the error of an estimate of disk space.
const MARGIN: f64 = 1.25;

#[derive(Clone, Copy, Debug, Default)]
pub struct Limits {
    pub time: Option<Duration>,
    /// For the whole database.
    pub max_bytes: Option<u64>,
}

/// Why some work was not done.
#[derive(Clone)]
pub enum Limit {
    Time,
    /// The budget for the database's size.
    Disk,
    /// What the machine or the engine lacks for it.
    Machine(String),
    /// An interruption, or a write that failed for want of room.
    Failure(Error),
}

pub enum Attempt {
    Stored,
    Solved,
    /// It was not begun, and another board may still fit.
    Skipped(Limit),
    Stopped(Limit),
}

impl Limits {
    /// For all the work that these limits bound, planning included. Its time starts now.
    pub fn control(&self) -> Control {
        Control::new(Budget::new(self.time.and_then(|time| Instant::now().checked_add(time)), u64::MAX))
    }

    pub fn bytes_left(&self, directory: &Path) -> u64 {
        self.max_bytes.map_or(u64::MAX, |most| most.saturating_sub(bytes_under(directory)))
    }
}

impl Limit {
    /// `None` while the work may go on.
    pub fn reached(control: &Control) -> Option<Limit> {
        let interruption = control.check().err()?;
        Some(if control.seconds_left() == 0.0 { Limit::Time } else { Limit::Failure(interruption) })
    }

    pub fn exceeded(estimate: &Estimate, bytes_left: f64, seconds_left: f64) -> Option<Limit> {
        if estimate.disk_bytes * MARGIN > bytes_left {
            return Some(Limit::Disk);
        }
        (estimate.seconds > seconds_left).then_some(Limit::Time)
    }
}

pub struct Ration<'a> {
    writer: &'a Writer<'a>,
    control: &'a Control,
    limits: Limits,
    /// Seconds estimated and taken so far, whose ratio corrects the estimates for this machine.
    estimated: f64,
    took: f64,
    /// Of the last board, if that could be planned.
    pub last_estimate: Option<Estimate>,
}

impl<'a> Ration<'a> {
    /// The writer holds the lock, and the control is that of the limits.
    pub fn new(writer: &'a Writer<'a>, control: &'a Control, limits: Limits) -> Result<Self> {
        writer.refuse_gaps()?;
        Ok(Ration { writer, control, limits, estimated: 1.0, took: 1.0, last_estimate: None })
    }

    /// Solves the board if it is expected to fit in what is left. `announce` hears of that first.
    pub fn attempt(&mut self, board: &Board, announce: &dyn Fn(&Estimate)) -> Result<Attempt> {
        let Ration { writer, control, .. } = *self;
        let plan = writer.planner()?.fitting(board, &writer.request);
        self.last_estimate = plan.as_ref().ok().map(Plan::estimate);
        let plan = match (plan, Limit::reached(control)) {
            (_, Some(limit)) => return Ok(Attempt::Skipped(limit)),
            (Err(lack), None) => return Ok(Attempt::Skipped(Limit::Machine(lack))),
            (Ok(plan), None) if plan.jobs.is_empty() => return Ok(Attempt::Stored),
            (Ok(plan), None) => plan,
        };
        let estimate = plan.estimate();
        let bytes_left = self.limits.bytes_left(writer.layout.main.directory());
        let seconds_left = control.seconds_left() * self.estimated / self.took;
        if let Some(limit) = Limit::exceeded(&estimate, bytes_left as f64, seconds_left) {
            return Ok(Attempt::Skipped(limit));
        }
        announce(&estimate);
        control.begin_step(bytes_left);
        let Err(error) = writer.carry_out(plan, std::slice::from_ref(board), &writer.request, control) else {
            self.estimated += estimate.seconds;
            self.took += control.progress().elapsed.as_secs_f64();
            return Ok(Attempt::Solved);
        };
        Ok(Attempt::Stopped(match error.kind() {
            ErrorKind::NoRoom if control.is_overspent() => Limit::Disk,
            ErrorKind::NoRoom => Limit::Failure(error),
            ErrorKind::Interrupted => Limit::reached(control).unwrap_or(Limit::Failure(error)),
            _ => return Err(error),
        }))
    }
}
