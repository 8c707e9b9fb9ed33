//! Where the positions inside one position lie in the tables.

use std::{ops::Range, sync::Arc};

use hashbrown::HashSet;

use super::{Scope, Stored, TableKey, Tables, square_by_rule};
use crate::{
    answer::Detail,
    error::Result,
    position::{Board, Diagram, Kind, Move, Position},
    ranking::Embedding,
};

pub enum Region {
    Families(Box<Families>),
    /// Part of the table of a box or a poset.
    Ideals(Arc<Stored>, Box<Embedding>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Orientation {
    AsStored,
    Mirrored,
}

/// Ranks of one family, which stand for their positions or for the mirror images of those.
#[derive(Clone)]
pub struct FamilyRanks {
    pub stored: Arc<Stored>,
    pub ranks: Range<u64>,
    pub orientation: Orientation,
}

pub struct Families {
    whole: Position,
    /// The whole position as a diagram.
    pub outline: Diagram,
    /// The families of 1, 2 and more rows.
    pub tables: Vec<Arc<Stored>>,
    /// The side of the squares that are left to their rule.
    pub square: Option<u32>,
}

impl Region {
    pub fn find(tables: &Tables, position: &Position, detail: Detail) -> Result<Option<Region>> {
        let board = Board::around(position)?;
        if let Some(outline) = position.flattened()
            && let Some(own) = tables.own_tables(&board, detail, Scope::EveryPosition)
        {
            let length = outline.rows().max(outline.columns());
            let families = Families {
                whole: position.kind.clone().into(),
                outline,
                tables: own.into_iter().map(|stored| leanest(tables, stored, length, detail)).collect(),
                square: square_by_rule(&board, detail.content()),
            };
            return Ok(Some(Region::Families(Box::new(families))));
        }
        let Some(stored) = tables.enclosing(&board, detail) else { return Ok(None) };
        Region::inside(stored, position)
    }

    /// In the table of a box or poset, unless the position reaches outside it.
    pub fn inside(stored: &Arc<Stored>, position: &Position) -> Result<Option<Region>> {
        let Some(embedding) = Embedding::new(position, stored.space()?) else { return Ok(None) };
        Ok(Some(Region::Ideals(stored.clone(), Box::new(embedding))))
    }
}

/// A win/loss table is far less to read than a table of values.
fn leanest(tables: &Tables, stored: &Arc<Stored>, length: u32, detail: Detail) -> Arc<Stored> {
    match tables.get(&TableKey::full(detail.content(), stored.key.domain.clone())) {
        Some(lean) if lean.length >= length => lean.clone(),
        _ => stored.clone(),
    }
}

impl Families {
    pub fn ascending_sides(&self) -> [u32; 2] {
        let rows = self.outline.rows();
        let columns = self.outline.columns();
        [rows.min(columns), rows.max(columns)]
    }
    /// The position of the same game that has this diagram.
    pub fn position(&self, diagram: Diagram) -> Position {
        let Kind::Solid(whole) = &self.whole.kind else { return Kind::Diagram(diagram).into() };
        let axes = whole.long_axes();
        let corners = diagram.numbered_runs().map(|(row, length, _)| [row, length]).chain([[diagram.rows(), 0]]);
        let mut left = whole.clone();
        for corner in corners {
            if let Some(cell) = whole.place(&axes, &corner)
                && left.contains(&cell)
            {
                left = left.bite(cell);
            }
        }
        Kind::Solid(left).into()
    }

    /// The diagram of a position of the same game; `None` unless it lies inside the whole.
    pub fn diagram(&self, part: &Position) -> Option<Diagram> {
        let Kind::Solid(whole) = &self.whole.kind else {
            return part.flattened().filter(|part| self.outline.contains(part));
        };
        let moves: HashSet<Move> =
            part.unsorted_moves().take(self.outline.area() as usize).chain([whole.poison()]).collect();
        let mut lengths = Vec::new();
        for (row, length) in (0..).zip(self.outline.row_lengths()) {
            let present = (0..length).take_while(|&column| moves.contains(&whole.label_on_long_axes(&[row, column])));
            lengths.push(present.count() as u32);
        }
        let diagram = Diagram::from_rows(lengths);
        (diagram.area() == moves.len() as u64).then_some(diagram)
    }

    /// For a full board: ranks that hold each of its positions once, but for the squares left to their rule.
    /// Positions have the short side as their rows.
    pub fn ranks(&self) -> Result<Vec<FamilyRanks>> {
        let [short, long] = self.ascending_sides();
        let mut all = Vec::new();
        for (rows, stored) in (1..).zip(&self.tables) {
            for (lengths, orientation) in
                [(rows..=long, Orientation::AsStored), (rows + 1..=short, Orientation::Mirrored)]
            {
                if lengths.is_empty() {
                    continue;
                }
                let start = stored.ranks_of_length(*lengths.start())?.start;
                let end = stored.ranks_of_length(*lengths.end())?.end;
                all.push(FamilyRanks { stored: stored.clone(), ranks: start..end, orientation });
            }
        }
        Ok(all)
    }
}
