//! What is known of the first moves of full boards without a search. All who want to know ask here.
//!
//! A new kind of evidence is one implementation of [`Evidence`], and one line in [`EVIDENCE`].

mod bundled;
mod ground;
mod record;
mod stored;
mod theorems;

use itertools::Itertools;

use self::{
    bundled::{BundledRecords, BundledSurveys},
    stored::{StoredPositions, StoredRecords, StoredSurveys},
    theorems::{Formulas, Hooks},
};
pub use self::{
    ground::Ground,
    record::{Record, analyse},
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

    /// What it has decided this bite by, if it has looked at what the bite leaves.
    fn ground(&self, board: &Board, bite: &[u32], known: &Known) -> Result<Option<Ground>>;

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
    /// Which sources are asked.
    admits: fn(Source) -> bool,
}

impl<'a> Known<'a> {
    pub fn new(tables: &'a Tables, detail: Detail) -> Self {
        Known { tables, detail, admits: |_| true }
    }

    /// What the tables tell by themselves.
    pub fn only_stored(self) -> Self {
        Known { admits: |source| source == Source::Table, ..self }
    }

    /// What every installation knows: the theorems and the bundled records.
    pub fn only_given(self) -> Self {
        Known { admits: |source| source != Source::Table, ..self }
    }

    pub fn only_theorems(self) -> Self {
        Known { admits: |source| source == Source::Theorem, ..self }
    }

    fn evidence(&self) -> impl Iterator<Item = &'static dyn Evidence> {
        EVIDENCE.iter().copied().filter(|evidence| (self.admits)(evidence.source()))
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

    /// The first that has looked at what a bite of the full board leaves. The bite is on the ascending sides.
    pub fn ground(&self, board: &Board, bite: &[u32]) -> Result<Option<Ground>> {
        self.evidence().find_map(|evidence| evidence.ground(board, bite, self).transpose()).transpose()
    }

    /// Whether the tables have a winning bite of the full board that no theorem or bundled record has.
    pub fn has_new_opening(&self, board: &Board) -> Result<bool> {
        let given = self.only_given().bites(board)?;
        Ok(self.only_stored().bites(board)?.winning().iter().any(|bite| !given.winning().contains(bite)))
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
