//! Which tables must stay, so that every question is answered as before.
//!
//! Each table in turn is left out. It is put back unless the others tell all that it told inside the kept boards.

use std::{cmp::Reverse, collections::BTreeMap};

use crate::{
    answer::Detail,
    error::{Result, refuse},
    position::{Board, Labels, Placement, Position, Solid},
    store::{Domain, Scope, Stored, TableKey, Tables},
};

/// For each table that stays, the length up to which its volumes stay.
pub type Kept = BTreeMap<TableKey, u32>;

/// The tables that no others answer for.
pub fn irreplaceable(tables: &Tables) -> Result<Kept> {
    needed(tables, &[None])
}

/// A position stands for the board around it.
pub fn needed_inside(positions: &[Position], tables: &Tables) -> Result<Kept> {
    let mut boards = Vec::new();
    for position in positions {
        let board = Board::around(position)?;
        // A mistyped board must not cost the rest. But a hunt leaves only shapes and summaries.
        let is_hunted = |key: &TableKey| key.domain.is_shape() || !key.has_blocks();
        let is_stored = tables.have_board(&board, Detail::Outcome, Scope::Openings);
        if !is_stored && !needed(tables, &[Some(board.clone())])?.keys().any(is_hunted) {
            refuse!("{position} is not stored, so nothing was deleted; `chomp info` lists the boards that can be kept");
        }
        boards.push(Some(board));
    }
    needed(tables, &boards)
}

/// `None` stands for everything.
fn needed(tables: &Tables, boards: &[Option<Board>]) -> Result<Kept> {
    // The larger go first, so that the smaller of two that would do stays. Families build on each other, and go last.
    let mut in_turn: Vec<_> = tables.iter().collect();
    in_turn.sort_by_key(|stored| (stored.is_family(), Reverse(&stored.key)));
    let mut others = tables.clone();
    let mut kept = Kept::new();
    for stored in in_turn {
        others.remove(&stored.key);
        let mut is_needed = false;
        for board in boards {
            is_needed = is_needed || !Share { stored, board: board.as_ref() }.is_told_by(&others)?;
        }
        if is_needed {
            let lengths = boards.iter().map(|board| Share { stored, board: board.as_ref() }.length());
            kept.insert(stored.key.clone(), lengths.max().unwrap_or(stored.length));
            others.insert(stored.clone());
        }
    }
    Ok(with_sources(tables, kept))
}

/// What one table tells inside one board, or anywhere.
struct Share<'a> {
    stored: &'a Stored,
    board: Option<&'a Board>,
}

impl Share<'_> {
    fn detail(&self) -> Detail {
        Detail::of(self.stored.key.content)
    }

    /// The kept board's longest sides, ascending, with 1 for those that it lacks.
    fn limits(&self, dimensions: usize) -> Option<Vec<u32>> {
        let sides = self.board?.sides();
        let mut limits: Vec<u32> = sides.into_iter().rev().chain(std::iter::repeat(1)).take(dimensions).collect();
        limits.reverse();
        Some(limits)
    }

    /// How far the table's volumes reach into the board.
    fn length(&self) -> u32 {
        self.limits(1).map_or(self.stored.length, |longest| self.stored.length.min(longest[0]))
    }

    fn is_told_by(&self, others: &Tables) -> Result<bool> {
        let TableKey { scope, domain, .. } = &self.stored.key;
        let kept_poset = match self.board {
            Some(Board::Poset(poset)) => Some(poset.fingerprint()),
            _ => None,
        };
        if self.board.is_some() && domain.poset() != kept_poset {
            return Ok(true);
        }
        Ok(match domain {
            &Domain::Family(rows) => self.is_family_told_by(rows, others),
            Domain::Box(sides) => self.is_box_told_by(sides, others),
            Domain::Shape { .. } => self.is_shape_told_by(self.stored.bound()?, others),
            &Domain::Poset(poset) | &Domain::Part { poset, .. } => {
                let whole = others.find(&Domain::Poset(poset), 1, self.detail(), Scope::EveryPosition);
                whole.or(others.find(domain, 1, self.detail(), *scope)).is_some()
            }
        })
    }

    fn is_family_told_by(&self, rows: u32, others: &Tables) -> bool {
        let TableKey { scope, domain, .. } = &self.stored.key;
        if let Some(face) = self.limits(2) {
            let is_box = matches!(self.board, Some(Board::Box(_)));
            let in_box = others.find_box(&Board::with_sides(&face), self.detail(), Scope::EveryPosition);
            if rows > face[0] || is_box && in_box.is_some() {
                return true;
            }
        }
        let length = self.length();
        others.find(domain, length, self.detail(), *scope).is_some()
            || others.leave_to_rule(&Board::with_sides(&[rows, length]), self.detail(), *scope)
    }

    fn is_box_told_by(&self, sides: &[u32], others: &Tables) -> bool {
        let whole = Solid::full(sides, Labels::Coordinates);
        let inside = self.limits(sides.len()).map_or(whole.clone(), |limits| whole.clipped(&limits));
        let board = Board::of_solid(&inside);
        let has_counts = inside != whole || others.cover(&board, self.detail(), Scope::Openings);
        has_counts && others.have_board(&board, self.detail(), self.stored.key.scope)
    }

    fn is_shape_told_by(&self, shape: &Solid, others: &Tables) -> bool {
        let Some(limits) = self.limits(shape.sides().len()) else { return self.is_part_told_by(shape, shape, others) };
        let board = Solid::full(&limits, Labels::Coordinates);
        let mut turns = Placement::all(&board, limits.len()).into_iter().map(|placement| placement.apply(&board));
        turns.all(|turn| self.is_part_told_by(&shape.clipped(turn.sides()), shape, others))
    }

    /// A summary has the moves and the counts of its own shape, and of no part of it.
    fn is_part_told_by(&self, part: &Solid, shape: &Solid, others: &Tables) -> bool {
        let board = Board::of_solid(part);
        let has_positions = match self.stored.key.scope {
            Scope::EveryPosition => others.hold(&board, self.detail()),
            Scope::Openings => part != shape || others.summarise(&board, self.detail()),
        };
        let surveys_boards = self.stored.is_survey() && !part.sides().contains(&1);
        has_positions && (!surveys_boards || others.survey(part))
    }
}

/// Adds what the tables build on: each narrower family, as far as the last volume that stays.
fn with_sources(tables: &Tables, mut kept: Kept) -> Kept {
    let widest_first = tables.iter().collect::<Vec<_>>().into_iter().rev();
    for stored in widest_first.filter(|stored| stored.key.domain.rows() > 1 && stored.key.has_blocks()) {
        let Some(&length) = kept.get(&stored.key) else { continue };
        let mut ends = stored.table.volumes().iter().map(|volume| volume.name().to);
        let reach = ends.find(|&to| to >= length).unwrap_or(length);
        let narrower = kept.entry(stored.key.with_domain(Domain::Family(stored.key.domain.rows() - 1))).or_default();
        *narrower = reach.max(*narrower);
    }
    kept
}
