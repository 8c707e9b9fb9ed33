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

/// Ranks of a table, and whether they stand for their mirror images.
pub type Stretch = (Arc<Stored>, Range<u64>, bool);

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
        if let Some((own, outline)) = tables.own_tables(&board, detail, Scope::EveryPosition).zip(position.flattened())
        {
            // A win/loss table is far less to read than a table of values.
            let long = outline.rows().max(outline.columns());
            let leanest = |stored: &Arc<Stored>| {
                let lean = tables.get(&TableKey::full(detail.content(), stored.key.shape.clone()));
                lean.filter(|lean| lean.length >= long).unwrap_or(stored).clone()
            };
            let whole = position.kind.clone().into();
            let square = square_by_rule(&board, detail.content());
            return Ok(Some(Region::Families(Box::new(Families {
                whole,
                outline,
                tables: own.into_iter().map(leanest).collect(),
                square,
            }))));
        }
        tables.enclosing(&board, detail).map_or(Ok(None), |stored| Region::inside(stored, position))
    }

    /// In the table of a box or poset, unless the position reaches outside it.
    pub fn inside(stored: &Arc<Stored>, position: &Position) -> Result<Option<Region>> {
        Ok(Embedding::new(position, stored.space()?)
            .map(|embedding| Region::Ideals(stored.clone(), Box::new(embedding))))
    }
}

impl Families {
    /// The position of the same game that has this diagram.
    pub fn position(&self, diagram: Diagram) -> Position {
        let Kind::Solid(whole) = &self.whole.kind else { return Kind::Diagram(diagram).into() };
        let axes = whole.long_axes();
        let corners = diagram.numbered_runs().map(|(row, length, _)| [row, length]).chain([[diagram.rows(), 0]]);
        let bites = corners.filter_map(|corner| whole.place(&axes, &corner));
        Kind::Solid(bites.fold(whole.clone(), |left, cell| if left.contains(&cell) { left.bite(cell) } else { left }))
            .into()
    }

    /// The diagram of a position of the same game; `None` unless it lies inside the whole.
    pub fn diagram(&self, part: &Position) -> Option<Diagram> {
        let Kind::Solid(whole) = &self.whole.kind else {
            return part.flattened().filter(|part| self.outline.contains(part));
        };
        let moves: HashSet<Move> =
            part.unsorted_moves().take(self.outline.area() as usize).chain([whole.poison()]).collect();
        let has = |row, column| moves.contains(&whole.label_on_long_axes(&[row, column]));
        let lengths = (0..)
            .zip(self.outline.row_lengths())
            .map(|(row, length)| (0..length).take_while(|&column| has(row, column)).count() as u32);
        Some(Diagram::from_rows(lengths)).filter(|diagram| diagram.area() == moves.len() as u64)
    }

    /// For a full board: ranks that hold each of its positions once, but for the squares left to their rule.
    /// Positions have the short side as their rows.
    pub fn stretches(&self) -> Result<Vec<Stretch>> {
        let rows = self.outline.rows();
        let columns = self.outline.columns();
        let mut stretches = Vec::new();
        for (family, stored) in (1..).zip(&self.tables) {
            for (shortest, longest, is_mirrored) in
                [(family, rows.max(columns), false), (family + 1, rows.min(columns), true)]
            {
                if shortest <= longest {
                    stretches.push((
                        stored.clone(),
                        stored.ranks_of_length(shortest)?.start..stored.ranks_of_length(longest)?.end,
                        is_mirrored,
                    ));
                }
            }
        }
        Ok(stretches)
    }
}
