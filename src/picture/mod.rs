//! Pictures of positions and of results. They draw what they are given, and solve nothing.

pub mod charts;
mod hasse;
mod position;
mod svg;
#[cfg(feature = "cli")]
pub mod text;

pub use position::position_svg;

use crate::position::{Kind, Labels, Position};

/// The most cells along a side that a picture shows.
const MAX_SIDE: u32 = 200;

/// A 2D or 3D position as the heights of its stacks, poisoned row first.
pub struct Stacks {
    pub heights: Vec<Vec<u32>>,
    pub is_3d: bool,
}

impl Stacks {
    /// `None` for other games, and for positions too large to draw.
    pub fn of(position: &Position) -> Option<Stacks> {
        match &position.kind {
            Kind::Diagram(diagram) if diagram.rows().max(diagram.columns()) <= MAX_SIDE => Some(Stacks {
                heights: diagram.row_lengths().map(|length| vec![1; length as usize]).collect(),
                is_3d: false,
            }),
            Kind::Solid(solid) if *solid.labels() == Labels::Coordinates => match *solid.sides() {
                [rows, columns, _] if rows.max(columns) <= MAX_SIDE => {
                    let row = |i| (0..columns).map(|j| solid.stack(i, j)).take_while(|&height| height > 0).collect();
                    Some(Stacks { heights: (0..rows).map(row).collect(), is_3d: true })
                }
                _ => None,
            },
            _ => None,
        }
    }
}
