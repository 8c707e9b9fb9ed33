//! Counts over the positions inside a shape, and over any part of a larger table.

use super::{
    Export, Stats,
    stats::{count_board, with_fullest},
};
use crate::{
    answer::{Detail, Source},
    database::Database,
    error::Result,
    machine,
    position::{Board, Position, digest},
    ranking::{Embedding, Within},
    store::{Region, Scope, Stored, Tables},
    sweep::thread_pool,
    table::{Counts, Cursor},
};

impl Database {
    /// Like [`Database::stats`], for the positions inside any position.
    pub fn shape_stats(&self, position: &Position, detail: Detail) -> Result<Stats> {
        let shape = Board::inside(position)?;
        if !matches!(shape, Board::Shape(_)) {
            return self.stats(position, detail);
        }
        let pool = thread_pool(machine::cores())?;
        let count = |tables: &Tables, detail| pool.install(|| count_board(tables, position, &shape, detail));
        if let Some(counts) = self.tables.ask(|tables| with_fullest(tables, detail, count))? {
            return Stats::new(position, counts, Source::Table);
        }
        if let Some(tables) = self.search(detail).shape(&shape)?
            && let Some(counts) = count(&tables, detail)?
        {
            return Stats::new(position, counts, Source::Search);
        }
        Err(self.advise_solving(position, detail, Scope::Openings))
    }
}

/// Goes through the part of a larger table that lies inside a position.
pub(super) fn count_region(region: Region, detail: Detail) -> Result<Counts> {
    let whole = match &region {
        Region::Ideals(stored, embedding) => return count_ideals(stored, embedding, detail),
        Region::Families(families) => &families.whole,
        Region::Outline(region) => &region.whole,
    };
    let lengths = whole.diagram.row_lengths().enumerate();
    let keys: Vec<_> = lengths.map(|(row, length)| digest::row_keys(row, length as usize)).collect();
    let whole = whole.clone();
    let mut total = Counts::default();
    for exported in Export::of_flat(region, detail) {
        let (position, value) = exported?;
        if detail.has_values() {
            total.count_value(value as u32);
        }
        if value == 0
            && let Some(loss) = whole.diagram_of(&position)
        {
            let rows = loss.row_lengths().zip(&keys).map(|(length, keys)| keys[length as usize]);
            total.add(&Counts::new(0, 1, digest::of_loss(rows.fold(0, u64::wrapping_add))), 1);
        }
    }
    Ok(total)
}

fn count_ideals(stored: &Stored, embedding: &Embedding, detail: Detail) -> Result<Counts> {
    let space = stored.space()?;
    let mut total = Counts::default();
    let mut within = Within::new(&space.ideals, embedding.elements.clone());
    let mut losses = Cursor::default();
    let mut values = Cursor::default();
    while let Some(mut ranks) = within.next(&space.ideals) {
        let mut unvalued = ranks.clone();
        while detail.has_values() && !unvalued.is_empty() {
            for &value in values.values(&stored.table, &mut unvalued)? {
                stored.count_value(value, &mut total)?;
            }
        }
        while !ranks.is_empty() {
            for &rank in losses.losses(&stored.table, &mut ranks)? {
                total.add(&Counts::new(0, 1, space.digest_of(rank)), 1);
            }
        }
    }
    Ok(total)
}
