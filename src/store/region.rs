//! Where the positions inside one position lie in the tables.

use std::{ops::Range, sync::Arc};

use super::{Place, Placed, Scope, Stored, TableKey, Tables, square_by_rule};
use crate::{
    answer::Detail,
    error::Result,
    position::{Board, Diagram, Flat, Position},
    ranking::{Embedding, Outline},
};

pub enum Region {
    Families(Box<Families>),
    /// Part of a table that is ranked as a box or a poset is.
    Ideals(Arc<Stored>, Box<Embedding>),
    Outline(Box<InOutline>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Orientation {
    AsStored,
    Mirrored,
}

impl Orientation {
    /// Turns a diagram as the table has it, or back.
    pub fn turn(self, diagram: Diagram) -> Diagram {
        match self {
            Orientation::AsStored => diagram,
            Orientation::Mirrored => diagram.mirror(),
        }
    }

    pub fn turn_cell(self, [row, column]: [u32; 2]) -> [u32; 2] {
        match self {
            Orientation::AsStored => [row, column],
            Orientation::Mirrored => [column, row],
        }
    }
}

/// Part of the table of a shape that is ranked by its rows.
pub struct InOutline {
    pub stored: Arc<Stored>,
    pub outline: Arc<Outline>,
    pub whole: Flat,
    pub orientation: Orientation,
}

impl InOutline {
    /// Ranks that hold every position between `least` and the whole, among others.
    pub fn ranks(&self, least: &Diagram) -> Range<u64> {
        let [least, most] = [least, &self.whole.diagram].map(|diagram| self.orientation.turn(diagram.clone()));
        self.outline.rank(&least)..self.outline.rank(&most) + 1
    }

    /// `None` unless it lies inside the whole.
    pub fn diagram_at(&self, rank: u64) -> Option<Diagram> {
        let diagram = self.orientation.turn(self.outline.diagram_at(rank));
        self.whole.diagram.contains(&diagram).then_some(diagram)
    }
}

/// Ranks of one family, which stand for their positions or for the mirror images of those.
#[derive(Clone)]
pub struct FamilyRanks {
    pub stored: Arc<Stored>,
    pub ranks: Range<u64>,
    pub orientation: Orientation,
}

pub struct Families {
    pub whole: Flat,
    /// The families of 1, 2 and more rows.
    pub tables: Vec<Arc<Stored>>,
    /// The side of the squares that are left to their rule.
    pub square: Option<u32>,
}

impl Region {
    pub fn find(tables: &Tables, position: &Position, detail: Detail) -> Result<Option<Region>> {
        let board = Board::around(position)?;
        if let Some(whole) = Flat::of(position)
            && let Some(own) = tables.own_tables(&board, detail, Scope::EveryPosition)
        {
            let [_, length] = whole.ascending_sides();
            let families = Families {
                whole,
                tables: own.into_iter().map(|stored| leanest(tables, stored, length, detail)).collect(),
                square: square_by_rule(&board, detail.content()),
            };
            return Ok(Some(Region::Families(Box::new(families))));
        }
        let Some(placed) = Placed::find(tables, position, detail)? else { return Ok(None) };
        Region::of(placed, position)
    }

    fn of(Placed { stored, place }: Placed, position: &Position) -> Result<Option<Region>> {
        Ok(match (place, stored.outline()?, Flat::of(position)) {
            (Place::Elements { space, ideal, .. }, ..) => Embedding::new(position, ideal, space)
                .map(|embedding| Region::Ideals(stored.clone(), Box::new(embedding))),
            (Place::Rows { orientation, .. }, Some(outline), Some(whole)) => {
                Some(Region::Outline(Box::new(InOutline {
                    stored: stored.clone(),
                    outline: outline.clone(),
                    whole,
                    orientation,
                })))
            }
            _ => None,
        })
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
    /// For a full board: ranks that hold each of its positions once, but for the squares left to their rule.
    /// Positions have the short side as their rows.
    pub fn ranks(&self) -> Result<Vec<FamilyRanks>> {
        let [short, long] = self.whole.ascending_sides();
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
