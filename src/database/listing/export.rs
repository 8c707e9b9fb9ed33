//! Streams the positions inside a position out of its tables.

use std::{collections::VecDeque, ops::Range, sync::Arc};

use crate::{
    answer::Detail,
    database::Database,
    error::{Result, refuse},
    position::{Diagram, ElementSet, Position, excerpt, square},
    ranking::{Embedding, RowBounds, Within},
    store::{Families, Region, Stored},
    table::Cursor,
};

/// Positions that are made ready at once.
const BATCH: u64 = 1024;

/// Which positions to export. The default is every loss.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct ExportOptions {
    detail: Detail,
    containing: Option<Position>,
    max_cells: Option<u64>,
}

impl ExportOptions {
    /// With [`Detail::Grundy`], every position and not only the losses.
    pub fn detail(self, detail: Detail) -> Self {
        ExportOptions { detail, ..self }
    }

    /// Only the positions that contain this one, which must be of the same game.
    pub fn containing(self, position: Position) -> Self {
        ExportOptions { containing: Some(position), ..self }
    }

    /// Only the positions with at most this many cells, poison included.
    pub fn max_cells(self, cells: u64) -> Self {
        ExportOptions { max_cells: Some(cells), ..self }
    }
}

/// The iterator that [`Database::export`] returns: positions with their Grundy values, which are 0 for losses.
///
/// It holds its tables open, so it may outlive the database.
pub struct Export {
    detail: Detail,
    /// `None` once it has ended.
    walk: Option<Walk>,
    cursor: Cursor,
    /// What is left of the current ranks.
    ranks: Range<u64>,
    ready: VecDeque<(Position, u64)>,
}

enum Walk {
    /// The families that are left, last first, with bounds that every wanted position or its mirror image keeps.
    Families {
        families: Box<Families>,
        least: Diagram,
        left: Vec<(Arc<Stored>, RowBounds)>,
    },
    Ideals {
        stored: Arc<Stored>,
        embedding: Box<Embedding>,
        within: Within,
    },
}

impl Database {
    /// Every losing position inside a position or, with [`Detail::Grundy`], every position, in constant memory.
    pub fn export(&self, board: &Position, detail: Detail) -> Result<Export> {
        self.export_with(board, &ExportOptions::default().detail(detail))
    }

    /// Like [`Database::export`], for the positions that `options` select. The others' ranks are skipped unread.
    pub fn export_with(&self, position: &Position, options: &ExportOptions) -> Result<Export> {
        let detail = options.detail;
        let part = options.containing.as_ref();
        if let Some(part) = part.filter(|part| !part.is_same_game(position)) {
            refuse!(
                "{} is no position of the same game as {}; write both the same way",
                excerpt(&part.to_string()),
                excerpt(&position.to_string())
            );
        }
        let most_cells = options.max_cells.unwrap_or(u64::MAX);
        let mut ready = VecDeque::new();
        let walk = match self.region(position, detail)? {
            Region::Families(families) => {
                part.map_or(Some(Diagram::rectangle(1, 1)), |part| families.diagram(part)).map(|least| {
                    let hook = families.square.map(square::only_loss).filter(|hook| hook.area() <= most_cells);
                    ready.extend(
                        hook.filter(|hook| families.outline.contains(hook) && hook.contains(&least))
                            .map(|hook| (families.position(hook), 0)),
                    );
                    let bounds = |stored: &Arc<Stored>| {
                        Some((stored.clone(), bounds(stored.key.shape.rows(), &least, &families.outline, most_cells)?))
                    };
                    Walk::Families { left: families.tables.iter().rev().filter_map(bounds).collect(), families, least }
                })
            }
            Region::Ideals(stored, embedding) => {
                let space = stored.space()?.clone();
                let required = part.map_or_else(
                    || Some(ElementSet::with_capacity(space.poset.len())),
                    |part| embedding.elements_of(part, &space),
                );
                required.zip(most_cells.checked_sub(position.poison_cells())).map(|(required, most)| Walk::Ideals {
                    within: Within::between(&space.ideals, required, embedding.elements.clone(), most),
                    stored,
                    embedding,
                })
            }
        };
        Ok(Export { detail, walk, cursor: Cursor::default(), ranks: 0..0, ready })
    }
}

/// Bounds for the positions of this many rows that lie between two diagrams, or whose mirror images do.
fn bounds(rows: u32, least: &Diagram, most: &Diagram, most_cells: u64) -> Option<RowBounds> {
    let ways = [(least.clone(), most.clone(), rows), (least.mirror(), most.mirror(), rows + 1)];
    let possible = ways
        .into_iter()
        .filter(|(least, most, shortest)| (least.rows()..=most.rows()).contains(&rows) && most.columns() >= *shortest);
    let each = possible.map(|(least, most, shortest)| {
        let least = (0..rows).map(|row| least.row_length(row).max(if row == 0 { shortest } else { 1 }) as usize);
        RowBounds {
            least: least.collect(),
            most: (0..rows).map(|row| most.row_length(row) as usize).collect(),
            most_cells: most_cells as usize,
        }
    });
    each.reduce(|mut union, other| {
        union.least.iter_mut().zip(other.least).for_each(|(own, other)| *own = other.min(*own));
        union.most.iter_mut().zip(other.most).for_each(|(own, other)| *own = other.max(*own));
        union
    })
}

impl Export {
    /// Moves on to the next ranks, or the next family; `false` at the end.
    fn advance(&mut self) -> Result<bool> {
        match &mut self.walk {
            None => return Ok(false),
            Some(Walk::Families { left, .. }) => {
                let Some((stored, bounds)) = left.last() else { return Ok(false) };
                let from =
                    if self.detail.has_values() { self.ranks.end } else { self.cursor.skip_wins(self.ranks.end) };
                self.ranks = bounds.ranks_from(stored.ranks()?, from).unwrap_or_default();
                if self.ranks.is_empty() {
                    left.pop();
                    self.cursor = Cursor::default();
                }
            }
            Some(Walk::Ideals { stored, within, .. }) => match within.next(&stored.space()?.ideals) {
                Some(ranks) => self.ranks = ranks,
                None => return Ok(false),
            },
        }
        Ok(true)
    }

    /// Reads some more; `false` at the end.
    fn refill(&mut self) -> Result<bool> {
        let Some(walk) = self.walk.as_ref().filter(|_| !self.ranks.is_empty()) else { return self.advance() };
        let stored = match walk {
            Walk::Families { left, .. } => &left[left.len() - 1].0,
            Walk::Ideals { stored, .. } => stored,
        };
        let mut push = |rank, value| walk.push(stored, rank, value, &mut self.ready);
        match self.detail {
            Detail::Outcome => {
                self.cursor.losses(&stored.table, &mut self.ranks)?.iter().try_for_each(|&rank| push(rank, 0))?
            }
            Detail::Grundy => {
                let mut batch = self.ranks.start..self.ranks.end.min(self.ranks.start + BATCH);
                let values = self.cursor.values(&stored.table, &mut batch)?;
                (self.ranks.start..).zip(values).try_for_each(|(rank, &value)| push(rank, value.into()))?;
                self.ranks.start = batch.start;
            }
        }
        Ok(true)
    }
}

impl Walk {
    fn push(&self, stored: &Stored, rank: u64, value: u64, ready: &mut VecDeque<(Position, u64)>) -> Result<()> {
        match self {
            Walk::Families { families, least, .. } => {
                let diagram = stored.diagram(rank)?;
                let has_mirror = (diagram.rows() + 1..=families.outline.rows()).contains(&diagram.columns());
                let both = [has_mirror.then(|| diagram.mirror()), Some(diagram)].into_iter().rev().flatten();
                let wanted = both.filter(|diagram| families.outline.contains(diagram) && diagram.contains(least));
                ready.extend(wanted.map(|diagram| (families.position(diagram), value)));
            }
            Walk::Ideals { embedding, .. } => ready.push_back((embedding.position(stored.space()?, rank)?, value)),
        }
        Ok(())
    }
}

impl Iterator for Export {
    type Item = Result<(Position, u64)>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() {
            match self.refill() {
                Ok(true) => {}
                Ok(false) => return None,
                Err(error) => {
                    self.walk = None;
                    self.ready.clear();
                    return Some(Err(error));
                }
            }
        }
        self.ready.pop_front().map(Ok)
    }
}
