//! Pictures of positions and of results. They draw what they are given, and solve nothing.

pub mod hasse;
mod position;
pub mod svg;

pub use position::position_svg;

use crate::position::{Kind, Position};

/// What goes with the winning moves of an answer that is not complete.
pub const PARTIAL: &str = "Only some of its moves are decided, so others may win too.";

/// The most cells along a side that a picture shows.
pub const MAX_SIDE: u32 = 200;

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
            Kind::Solid(solid) if solid.sides().iter().take(2).all(|&side| side <= MAX_SIDE) => {
                Some(Stacks { heights: position.heights()?.map(Iterator::collect).collect(), is_3d: true })
            }
            _ => None,
        }
    }
}
