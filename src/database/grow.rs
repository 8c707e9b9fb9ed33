//! Solves ever larger boards until a budget ends.

use std::time::{Duration, Instant};

use super::{
    Database, Opening, SolveOptions,
    info::bytes_under,
    query::stored_opening,
    solve::{Report, Writer},
};
use crate::{
    error::{ErrorKind, Result},
    position::{Board, boards_inside},
    sweep::{Control, Solo},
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

pub struct Grown {
    /// The largest of the boards that were solved.
    pub solved: Vec<Board>,
    /// Boards that had no stored answer before; those with most winning openings come first.
    pub new: Vec<Opening>,
    pub limit: Limit,
}

impl Growth {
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

impl Database {
    /// `announce` hears of each board as it is begun.
    pub(crate) fn grow(
        &self,
        growth: &Growth,
        options: &SolveOptions,
        announce: &dyn Fn(&Board),
        report: Report,
    ) -> Result<Grown> {
        let (writer, deadline) =
            (Writer::new(self, &Solo, options)?, growth.time.and_then(|time| Instant::now().checked_add(time)));
        let _lock = writer.lock()?;
        if options.repair {
            let control = Control::unlimited();
            control.supervise(options.thread_count(), report, || writer.repair(&[], &control))?;
        }
        let before = self.reload()?;
        let mut night = Night { writer, growth, deadline, solved: Vec::new(), estimated: 1.0, took: 1.0 };
        let mut budget = FIRST_BUDGET;
        let limit = loop {
            if let Some(limit) = night.round(budget, announce, report)? {
                break limit;
            }
            budget *= GROWTH;
        };
        self.reload()?;
        let (solved, mut new) = (largest(night.solved), Vec::new());
        let mut inside: Vec<Vec<u32>> = solved.iter().flat_map(|board| boards_inside(&board.sides())).collect();
        inside.sort();
        inside.dedup();
        for sides in inside.into_iter().filter(|sides| sides[0] >= growth.min_side) {
            if stored_opening(&before, &Board::with_sides(&sides), options.detail)?.is_none() {
                new.push(self.opening(sides, options.detail)?);
            }
        }
        new.sort_by_key(|opening| std::cmp::Reverse(opening.winning_moves.len().max(1)));
        Ok(Grown { solved, new, limit })
    }
}

struct Night<'a> {
    writer: Writer<'a>,
    growth: &'a Growth,
    deadline: Option<Instant>,
    solved: Vec<Board>,
    /// Seconds estimated and taken so far, whose ratio corrects the estimates for this machine.
    estimated: f64,
    took: f64,
}

impl Night<'_> {
    /// Solves what fits of one round, and returns the limit that ends the night, if one does.
    fn round(&mut self, budget: f64, announce: &dyn Fn(&Board), report: Report) -> Result<Option<Limit>> {
        let (writer, solved_before, mut limit) = (&self.writer, self.solved.len(), None);
        for board in self.growth.boards_under(budget) {
            let boards = std::slice::from_ref(&board);
            let estimate = match writer.plan(boards, &writer.request) {
                Ok(plan) if plan.stages.is_empty() => continue,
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
        let is_beyond_reach = budget > crate::position::Patience::FULL.most_positions;
        Ok(limit.filter(|_| self.solved.len() == solved_before).or(is_beyond_reach.then_some(Limit::Room)))
    }
}
