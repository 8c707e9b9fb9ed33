//! What is known of the first moves of full boards without a search. All who want to know ask here.
//!
//! A new kind of evidence is one implementation of [`Evidence`], and one line in [`EVIDENCE`].

mod bundled;
mod record;
mod stored;
mod theorems;

use itertools::Itertools;

pub use self::record::{Record, analyse};
use self::{
    bundled::{BundledRecords, BundledSurveys},
    stored::{StoredPositions, StoredRecords, StoredSurveys},
    theorems::{Formulas, Hooks},
};
use crate::{
    answer::{Detail, Source},
    error::Result,
    position::{Bites, Board, fits_inside},
    store::Tables,
};

/// What settles a whole board comes first, since that spares the rest.
const EVIDENCE: &[&dyn Evidence] =
    &[&StoredRecords, &Formulas, &StoredPositions, &BundledRecords, &StoredSurveys, &BundledSurveys, &Hooks];

/// The ascending sides of some boards: 2D ones first, and each kind in lexicographic order.
pub type Boards = Box<dyn Iterator<Item = Vec<u32>> + Send>;

trait Evidence {
    fn source(&self) -> Source;

    /// What it tells of the board, on its ascending sides.
    fn record(&self, board: &Board, known: &Known) -> Result<Option<Record>>;

    /// At least the wanted boards of which it has a winning bite, or the lack of one.
    fn boards(&self, wanted: Wanted, known: &Known) -> Result<Boards>;
}

#[derive(Clone, Copy)]
pub struct Wanted<'a> {
    /// Ascending sides that the boards fit inside. Without them, the endless boards of the theorems are left out.
    pub inside: Option<&'a [u32]>,
    pub min_moves: usize,
    /// Whether those count that only a survey has won.
    pub surveyed: bool,
}

#[derive(Clone, Copy)]
pub struct Known<'a> {
    tables: &'a Tables,
    /// With Grundy values, only a record that has the board's value counts.
    detail: Detail,
    is_only_stored: bool,
}

impl<'a> Known<'a> {
    pub fn new(tables: &'a Tables, detail: Detail) -> Self {
        Known { tables, detail, is_only_stored: false }
    }

    /// What the tables tell by themselves.
    pub fn only_stored(self) -> Self {
        Known { is_only_stored: true, ..self }
    }

    fn evidence(&self) -> impl Iterator<Item = &'static dyn Evidence> {
        EVIDENCE.iter().copied().filter(|evidence| !self.is_only_stored || evidence.source() == Source::Table)
    }

    /// All that is known of a full board or box; `None` if nothing is.
    pub fn record(&self, board: &Board) -> Result<Option<Record>> {
        let mut gathered: Option<Record> = None;
        if board.solid().is_none_or(|solid| !solid.is_full()) {
            return Ok(None);
        }
        for evidence in self.evidence() {
            let Some(more) = evidence.record(board, self)? else { continue };
            if self.detail.has_values() && more.grundy.is_none() {
                continue;
            }
            let record = more.added_to(gathered, evidence.source());
            let is_complete = record.bites.is_complete();
            gathered = Some(record);
            if is_complete {
                break;
            }
        }
        Ok(gathered)
    }

    /// For a full board or box.
    pub fn bites(&self, board: &Board) -> Result<Bites> {
        Ok(self.record(board)?.map_or_else(|| Bites::new(&board.sides()), |record| record.bites))
    }

    /// At least the wanted boards that have a known winning bite, and the single cell.
    pub fn boards(&self, wanted: Wanted) -> Result<Boards> {
        let lists: Vec<Boards> = self.evidence().map(|evidence| evidence.boards(wanted, self)).try_collect()?;
        let outer = wanted.inside.map(<[u32]>::to_vec);
        let is_inside = move |sides: &Vec<u32>| outer.as_ref().is_none_or(|outer| fits_inside(sides, outer));
        let merged = lists.into_iter().kmerge_by(|a, b| (a.len(), a) < (b.len(), b));
        Ok(Box::new(merged.filter(is_inside).dedup()))
    }
}
