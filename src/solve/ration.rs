//! Solves one board after another, inside limits on time and disk.

use std::{
    path::Path,
    time::{Duration, Instant},
};

use super::{Estimate, Writer};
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

/// What is left of the limits.
#[derive(Clone, Copy)]
pub struct Allowance {
    /// As estimates count them.
    pub seconds: f64,
    pub bytes: f64,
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

    /// Before any work.
    pub fn allowance(&self, directory: &Path) -> Allowance {
        let bytes = self.max_bytes.map_or(u64::MAX, |most| most.saturating_sub(bytes_under(directory))) as f64;
        Allowance { seconds: self.time.map_or(f64::INFINITY, |time| time.as_secs_f64()), bytes }
    }
}

impl Allowance {
    pub fn exceeded_by(&self, estimate: &Estimate) -> Option<Limit> {
        if estimate.disk_bytes * MARGIN > self.bytes {
            return Some(Limit::Disk);
        }
        (estimate.seconds > self.seconds).then_some(Limit::Time)
    }

    pub fn less(self, seconds: f64, bytes: f64) -> Allowance {
        Allowance { seconds: self.seconds - seconds, bytes: self.bytes - bytes }
    }
}

impl Limit {
    /// `None` while the work may go on.
    pub fn reached(control: &Control) -> Option<Limit> {
        let interruption = control.check().err()?;
        Some(if control.seconds_left() == 0.0 { Limit::Time } else { Limit::Failure(interruption) })
    }
}

pub struct Ration<'a> {
    writer: &'a Writer<'a>,
    control: &'a Control,
    limits: Limits,
    /// Seconds estimated and taken so far, whose ratio corrects the estimates for this machine.
    estimated: f64,
    took: f64,
}

impl<'a> Ration<'a> {
    /// The writer holds the lock, and the control is that of the limits.
    pub fn new(writer: &'a Writer<'a>, control: &'a Control, limits: Limits) -> Result<Self> {
        writer.refuse_gaps()?;
        Ok(Ration { writer, control, limits, estimated: 1.0, took: 1.0 })
    }

    pub fn allowance(&self) -> Allowance {
        let seconds = self.control.seconds_left() * self.estimated / self.took;
        Allowance { seconds, ..self.limits.allowance(self.writer.layout.main.directory()) }
    }

    /// Solves the board if it is expected to fit in what is left. `announce` hears of that first.
    pub fn attempt(&mut self, board: &Board, announce: &dyn Fn()) -> Result<Attempt> {
        let Ration { writer, control, .. } = *self;
        let plan = match (writer.planner()?.fitting(board, &writer.request), Limit::reached(control)) {
            (_, Some(limit)) => return Ok(Attempt::Skipped(limit)),
            (Err(lack), None) => return Ok(Attempt::Skipped(Limit::Machine(lack))),
            (Ok(plan), None) if plan.jobs.is_empty() => return Ok(Attempt::Stored),
            (Ok(plan), None) => plan,
        };
        let estimate = plan.estimate();
        if let Some(limit) = self.allowance().exceeded_by(&estimate) {
            return Ok(Attempt::Skipped(limit));
        }
        announce();
        let solve = || writer.carry_out(plan, std::slice::from_ref(board), &writer.request, control);
        Ok(self.spend(estimate.seconds, solve)?.map_or(Attempt::Solved, Attempt::Stopped))
    }

    /// Does work that is expected to take this long, and returns the limit that has stopped it, if any.
    pub fn spend(&mut self, seconds: f64, work: impl FnOnce() -> Result<()>) -> Result<Option<Limit>> {
        let control = self.control;
        control.begin_step(self.allowance().bytes as u64);
        let Err(error) = work() else {
            self.estimated += seconds;
            self.took += control.progress().elapsed.as_secs_f64();
            return Ok(None);
        };
        Ok(Some(match error.kind() {
            ErrorKind::NoRoom if control.is_overspent() => Limit::Disk,
            ErrorKind::NoRoom => Limit::Failure(error),
            ErrorKind::Interrupted => Limit::reached(control).unwrap_or(Limit::Failure(error)),
            _ => return Err(error),
        }))
    }
}
