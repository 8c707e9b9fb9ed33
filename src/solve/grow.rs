//! Solves ever larger boards until a budget ends.

use std::time::{Duration, Instant};

use super::{Writer, bytes_under};
use crate::{
    error::{ErrorKind, Result},
    position::Board,
    ranking::RankingLimits,
    sweep::{Control, Report},
};

const FIRST_BUDGET: f64 = 1e6;
/// A box is solved from nothing each time, so rounds this far apart waste at most a third.
const GROWTH: f64 = 4.0;
/// Room for the error of an estimate of disk space.
const MARGIN: f64 = 1.25;

pub struct Growth {
    pub dimensions: usize,
    pub min_side: u32,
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

impl Growth {
    /// Returns the largest of the boards that it solved, and the limit that ended the run.
    pub fn run(&self, writer: &Writer, announce: &dyn Fn(&Board), report: Report) -> Result<(Vec<Board>, Limit)> {
        let deadline = self.time.and_then(|time| Instant::now().checked_add(time));
        let mut rounds = Rounds { writer, growth: self, deadline, solved: Vec::new(), estimated: 1.0, took: 1.0 };
        let mut budget = FIRST_BUDGET;
        loop {
            if let Some(limit) = rounds.round(budget, announce, report)? {
                return Ok((largest(rounds.solved), limit));
            }
            budget *= GROWTH;
        }
    }

    /// The largest boards with at most `budget` positions, longest first.
    fn boards_under(&self, budget: f64) -> Vec<Board> {
        let fits = |sides: &[u32]| Board::with_sides(sides).least_positions() <= budget;
        let (mut bases, mut boards) = (vec![Vec::new()], Vec::new());
        for _ in 1..self.dimensions {
            let wider = |base: Vec<u32>| {
                let sides =
                    (base.last().copied().unwrap_or(self.min_side)..).map(move |side| [&base[..], &[side]].concat());
                sides.take_while(|base| {
                    fits(&[&base[..], &vec![base[base.len() - 1]; self.dimensions - base.len()]].concat())
                })
            };
            bases = bases.into_iter().flat_map(wider).collect();
        }
        for base in bases {
            let (mut low, mut high) = (base[base.len() - 1], 1_000_000_000);
            while low < high {
                let middle = low.midpoint(high + 1);
                (low, high) = if fits(&[&base[..], &[middle]].concat()) { (middle, high) } else { (low, middle - 1) };
            }
            boards.push(Board::with_sides(&[&base[..], &[low]].concat()));
        }
        largest(boards)
    }
}

fn largest(mut boards: Vec<Board>) -> Vec<Board> {
    boards.dedup();
    let is_inside_another =
        |board: &Board| boards.iter().any(|other| other != board && board.fits_inside(&other.sides()));
    boards.iter().filter(|board| !is_inside_another(board)).cloned().collect()
}

struct Rounds<'a> {
    writer: &'a Writer<'a>,
    growth: &'a Growth,
    deadline: Option<Instant>,
    solved: Vec<Board>,
    /// Seconds estimated and taken so far, whose ratio corrects the estimates for this machine.
    estimated: f64,
    took: f64,
}

impl Rounds<'_> {
    /// Solves what fits of one round, and returns the limit that ends the run, if one does.
    fn round(&mut self, budget: f64, announce: &dyn Fn(&Board), report: Report) -> Result<Option<Limit>> {
        let (writer, solved_before, mut limit) = (&self.writer, self.solved.len(), None);
        for board in self.growth.boards_under(budget) {
            let boards = std::slice::from_ref(&board);
            let estimate = match writer.plan(boards, &writer.request) {
                Ok(plan) if plan.jobs.is_empty() => continue,
                Ok(plan) => plan.estimate(),
                Err(error) if error.kind() == ErrorKind::NoRoom => {
                    limit = limit.or(Some(Limit::Room));
                    continue;
                }
                Err(error) => return Err(error),
            };
            let bytes_left = self
                .growth
                .max_bytes
                .map_or(u64::MAX, |most| most.saturating_sub(bytes_under(writer.main.directory())));
            let seconds_left =
                self.deadline.map_or(f64::INFINITY, |end| end.saturating_duration_since(Instant::now()).as_secs_f64());
            if estimate.disk_bytes * MARGIN > bytes_left as f64 {
                limit = limit.or(Some(Limit::Room));
                continue;
            }
            if estimate.seconds * self.took / self.estimated > seconds_left {
                limit = Some(Limit::Time);
                continue;
            }
            announce(&board);
            let control = Control::new(self.deadline, bytes_left);
            match control.supervise(writer.request.threads, report, || writer.solve(boards, &writer.request, &control))
            {
                Ok(()) => self.solved.push(board),
                Err(error) if error.kind() == ErrorKind::NoRoom => return Ok(Some(Limit::Room)),
                Err(error) if error.kind() == ErrorKind::Interrupted => {
                    let is_late = self.deadline.is_some_and(|end| Instant::now() >= end);
                    return Ok(Some(if is_late { Limit::Time } else { Limit::Interrupted }));
                }
                Err(error) => return Err(error),
            }
            (self.estimated, self.took) =
                (self.estimated + estimate.seconds, self.took + control.progress().elapsed.as_secs_f64());
        }
        let is_beyond_reach = budget > RankingLimits::FULL.most_positions;
        Ok(limit.filter(|_| self.solved.len() == solved_before).or(is_beyond_reach.then_some(Limit::Room)))
    }
}
