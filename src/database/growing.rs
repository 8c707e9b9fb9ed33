//! Solving ever larger boards, and what was added by it.

use std::{cmp::Reverse, collections::BTreeSet};

use super::Database;
use crate::{
    answer::{Detail, Opening},
    error::Result,
    position::{Board, boards_inside},
    solve::{
        Estimate, SolveOptions,
        grow::{Growth, GrowthRun},
        ration::Limit,
    },
    store::stored_opening,
    sweep::{Control, Report, Solo},
    theory::{bundled, theorem},
};

pub struct Grown {
    pub run: GrowthRun,
    /// Boards that had no stored answer before; those with most winning openings come first.
    pub added: Vec<Added>,
}

pub struct Added {
    pub opening: Opening,
    /// Whether the bundled records lack it too.
    pub is_new: bool,
}

/// Whether neither the bundled records nor a theorem has it.
pub fn is_new(board: &Board, detail: Detail) -> bool {
    bundled::opening(board, detail).is_none() && theorem::opening(board).is_none()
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
        let detail = options.detail;
        let _lock = writer.lock()?;
        if options.repair {
            let control = Control::unlimited();
            control.supervise(writer.request.threads, report, || writer.repair(&[], &control))?;
        }
        let before = self.tables.reload()?;
        let run = growth.run(&writer, announce, report)?;
        self.tables.reload()?;
        let mut added = Vec::new();
        let inside: BTreeSet<Vec<u32>> = run.solved.iter().flat_map(|board| boards_inside(&board.sides())).collect();
        for sides in inside.into_iter().filter(|sides| sides[0] >= growth.min_side) {
            let board = Board::with_sides(&sides);
            if stored_opening(&before, &board, detail)?.is_none() {
                added.push(Added { opening: self.opening(sides, detail)?, is_new: is_new(&board, detail) });
            }
        }
        added.sort_by_key(|added| Reverse(added.opening.winning_moves.len().max(1)));
        Ok(Grown { run, added })
    }

    pub(crate) fn forecast_growth(
        &self,
        growth: &Growth,
        options: &SolveOptions,
    ) -> Result<(Vec<(Board, Estimate)>, Limit)> {
        let writer = self.writer(&Solo, options)?;
        growth.forecast(writer.layout.main.directory(), &writer.request)
    }
}
