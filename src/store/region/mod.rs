//! The stored positions inside one position, behind one interface for every way in which a table is laid out.

mod elements;
mod population;
mod rows;
mod tally;
mod walk;

use std::{ops::Range, sync::Arc};

use self::{elements::Elements, rows::Rows};
pub use self::{population::Population, walk::Entries};
use super::{
    Scope, Stored, TableKey, Tables,
    placed::{Place, Placed},
    square_by_rule,
};
use crate::{
    answer::Detail,
    error::Result,
    position::{Board, Flat, Position},
    ranking::Embedding,
};

/// Which of a region's positions are wanted.
#[derive(Clone, Copy)]
pub struct Filter<'a> {
    /// A position of the same game.
    pub containing: Option<&'a Position>,
    /// The poison counts.
    pub most_cells: u64,
}

impl Filter<'_> {
    pub const ALL: Filter<'static> = Filter { containing: None, most_cells: u64::MAX };
}

pub struct Region(Box<dyn Layout>);

/// How the positions inside one lie in the tables.
trait Layout: Send + Sync {
    /// Those of one table are neighbours in the list.
    fn parts(&self, filter: Filter) -> Result<Vec<Box<dyn Part>>>;

    /// The one loss that no part has, because a rule gives it.
    fn loss_by_rule(&self, filter: Filter) -> Option<(Position, Measure)>;

    /// How many positions have each number of cells besides the poison, up to this many.
    fn positions_by_size(&self, most: u64) -> Result<Vec<u128>>;

    /// The positions numbered for drawing, where the layout knows a quicker way to their outcomes than a probe.
    fn population(&self, numbers_losses: bool) -> Result<Option<Population>>;
}

/// The ranks of one table that stand for wanted positions, each for exactly one.
trait Part: Send + Sync {
    fn stored(&self) -> &Arc<Stored>;

    /// Another walk over the same ranks, from the start.
    fn fresh(&self) -> Box<dyn Part>;

    /// All its ranks lie in this range.
    fn span(&self) -> Range<u64>;

    /// Its next ranks, at or after `from`, which never falls from call to call.
    fn ranks_from(&mut self, from: u64) -> Option<Range<u64>>;

    fn position(&mut self, rank: u64) -> Result<Position>;

    /// What counting needs of the position, which is far quicker to find.
    fn measure(&mut self, rank: u64) -> Measure;
}

struct Measure {
    /// Its cells besides the poison.
    size: usize,
    /// The sum of the digest keys of all its cells.
    key: u64,
}

impl Region {
    pub fn find(tables: &Tables, position: &Position, detail: Detail) -> Result<Option<Region>> {
        let board = Board::around(position)?;
        if let Some(whole) = Flat::of(position)
            && let Some(own) = tables.own_tables(&board, detail, Scope::EveryPosition)
        {
            let [_, length] = whole.ascending_sides();
            let families = own.into_iter().map(|stored| leanest(tables, stored, length, detail)).collect();
            let square = square_by_rule(&board, detail.content());
            return Ok(Some(Region(Box::new(Rows::in_families(whole, families, square)))));
        }
        let Some(Placed { stored, place }) = Placed::find(tables, position, detail)? else { return Ok(None) };
        Ok(match place {
            Place::Elements { space, ideal, .. } => {
                let Some(embedding) = Embedding::new(position, ideal, space) else { return Ok(None) };
                Some(Region(Box::new(Elements::new(stored, embedding)?)))
            }
            Place::Rows { outline, orientation, .. } => {
                Flat::of(position).map(|whole| Region(Box::new(Rows::in_shape(whole, stored, outline, orientation))))
            }
        })
    }

    /// How many positions have each number of cells besides the poison, up to this many.
    pub fn positions_by_size(&self, most: u64) -> Result<Vec<u128>> {
        self.0.positions_by_size(most)
    }
}

/// A win/loss table is far less to read than a table of values.
fn leanest(tables: &Tables, stored: &Arc<Stored>, length: u32, detail: Detail) -> Arc<Stored> {
    match tables.get(&TableKey::full(detail.content(), stored.key.domain.clone())) {
        Some(lean) if lean.length >= length => lean.clone(),
        _ => stored.clone(),
    }
}
