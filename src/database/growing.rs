//! Solving ever larger boards, and what was new in them.

use super::Database;
use crate::{
    answer::Opening,
    error::Result,
    position::{Board, boards_inside},
    solve::{
        SolveOptions,
        grow::{Growth, Limit},
    },
    store::stored_opening,
    sweep::{Control, Report, Solo},
};

pub struct Grown {
    /// The largest of the boards that were solved.
    pub solved: Vec<Board>,
    /// Boards that had no stored answer before; those with most winning openings come first.
    pub new: Vec<Opening>,
    pub limit: Limit,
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
        let writer = self.writer(&Solo, options)?;
        let _lock = writer.lock()?;
        if options.repair {
            let control = Control::unlimited();
            control.supervise(options.thread_count(), report, || writer.repair(&[], &control))?;
        }
        let before = self.reload()?;
        let (solved, limit) = growth.run(&writer, announce, report)?;
        self.reload()?;
        let mut new = Vec::new();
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
