//! What is known of each first move of one full board.

use std::{fmt, sync::Arc};

use serde::Serialize;

use super::Database;
use crate::{
    answer::Detail,
    error::{Result, refuse},
    known::Known,
    position::{Bites, Board, Cell, Move, Position, Solid, is_off_axes, reaches},
    solve::{BittenBox, Planner, Request, SolveOptions},
    store::Tables,
};

/// The largest boards of the atlas have this many cells, and take some seconds to list.
pub const MOST_BITES: f64 = 1e7;
/// Past this [work](BittenBox::work), which is some months, a plan would take longer than its figure is worth.
const MOST_PLANNED_WORK: f64 = 1e16;

/// One first move. It serialises to the JSON of `chomp bites`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Bite {
    /// The move.
    pub bite: Move,
    /// Whether it wins.
    pub status: BiteStatus,
    /// What has decided it, unless it is open.
    pub evidence: Option<String>,
    /// For an open one, about how long this machine would take to decide it.
    pub estimated_seconds: Option<f64>,
}

/// What is known of a [`Bite`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum BiteStatus {
    /// It leaves a loss.
    Winning,
    /// It leaves a win.
    Refuted,
    /// Nothing that is bundled or stored tells.
    Open,
}

impl fmt::Display for BiteStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            BiteStatus::Winning => "winning",
            BiteStatus::Refuted => "refuted",
            BiteStatus::Open => "open",
        })
    }
}

impl BiteStatus {
    fn of(wins: Option<bool>) -> BiteStatus {
        match wins {
            Some(true) => BiteStatus::Winning,
            Some(false) => BiteStatus::Refuted,
            None => BiteStatus::Open,
        }
    }
}

/// The bites of a full board, on its own axes and with its own names.
pub struct BiteMap {
    solid: Solid,
    board: Board,
    bites: Bites,
    tables: Arc<Tables>,
}

impl BiteMap {
    /// Every cell but the poison, in lexicographic order.
    fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let solid = self.solid.clone();
        let first = self.solid.cells().nth(1);
        std::iter::successors(first, move |cell| solid.cell_after(cell))
    }

    fn on_ascending_sides(&self, cell: &[u32]) -> Cell {
        let axes = self.solid.long_axes();
        let padding = std::iter::repeat_n(0, self.bites.sides().len() - axes.len());
        padding.chain(axes.into_iter().map(|axis| cell[axis])).collect()
    }

    /// Those of one status.
    pub fn moves(&self, status: BiteStatus) -> impl Iterator<Item = Move> {
        let own =
            self.cells().filter(move |cell| BiteStatus::of(self.bites.wins(&self.on_ascending_sides(cell))) == status);
        own.map(|cell| self.solid.label(&cell))
    }

    fn evidence(&self, bite: &[u32]) -> Result<Option<String>> {
        let known = Known::new(&self.tables, Detail::Outcome);
        // The surveys leave to the theorems what those give.
        let known = if is_off_axes(bite) || self.bites.is_complete() { known } else { known.only_theorems() };
        if let Some(ground) = known.ground(&self.board, bite)? {
            return Ok(Some(ground.name()));
        }
        // Of two bites, one of which takes the other's cell, at most one wins.
        let mut winning = self.bites.winning().iter();
        let rival = winning.find(|winning| reaches(bite, winning) || reaches(winning, bite));
        Ok(rival.map(|rival| format!("winning bite {}", self.solid.label_on_long_axes(rival))))
    }
}

/// Forecasts what deciding one bite takes, which is never more than the whole board does.
struct Pricing<'a> {
    planner: Planner,
    request: Request<'a>,
    whole_seconds: f64,
}

impl Pricing<'_> {
    fn seconds(&self, bitten: &BittenBox) -> f64 {
        let work = bitten.work();
        let planned = (work <= MOST_PLANNED_WORK).then(|| self.planner.jobs(&[bitten.shape()], &self.request).ok());
        let seconds = planned.flatten().map_or(work * 1e-9, |plan| plan.estimate().seconds);
        seconds.min(self.whole_seconds)
    }
}

impl Database {
    /// Every bite of a full board or box but the poison, from what is bundled and stored. It searches nothing.
    ///
    /// ```
    /// # use chompdb::{BiteStatus, Database, Move};
    /// let database = Database::without_tables()?;
    /// let bites = database.bites(&"30x31".parse()?)?.collect::<chompdb::Result<Vec<_>>>()?;
    /// let winning = bites.iter().find(|bite| bite.status == BiteStatus::Winning);
    /// assert_eq!(winning.unwrap().bite, Move::Cell(vec![3, 3]));
    /// # Ok::<(), chompdb::Error>(())
    /// ```
    pub fn bites(&self, board: &Position) -> Result<impl Iterator<Item = Result<Bite>> + use<'_>> {
        let map = self.bite_map(board)?;
        let mut request = SolveOptions::default().openings_only(true).request(&self.tuning);
        // A box has hundreds of bites, and the full effort would take seconds to rank each.
        request.limits = request.limits.divided_by(64);
        let planner = Planner::new(None, &request)?;
        let whole_seconds = if map.bites.is_complete() { 0.0 } else { planner.estimate(&map.board, &request).seconds };
        let pricing = Pricing { planner, request, whole_seconds };
        Ok(map.cells().map(move |cell| {
            let bite = map.on_ascending_sides(&cell);
            let status = BiteStatus::of(map.bites.wins(&bite));
            let (evidence, estimated_seconds) = match status {
                BiteStatus::Open => (None, Some(pricing.seconds(&BittenBox { sides: map.bites.sides().into(), bite }))),
                _ => (map.evidence(&bite)?, None),
            };
            Ok(Bite { bite: map.solid.label(&cell), status, evidence, estimated_seconds })
        }))
    }

    pub(crate) fn bite_map(&self, position: &Position) -> Result<BiteMap> {
        let board = position.as_board()?;
        let Some(solid) = position.as_solid() else {
            refuse!("{position} is no board or box; `chomp query` lists its winning moves");
        };
        if solid.sides().iter().map(|&side| f64::from(side)).product::<f64>() > MOST_BITES {
            refuse!("{position} has more than {MOST_BITES} bites; choose a smaller board");
        }
        let tables = self.tables.current()?;
        let bites = Known::new(&tables, Detail::Outcome).bites(&board)?;
        Ok(BiteMap { solid, board, bites, tables })
    }
}
