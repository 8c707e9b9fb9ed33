//! The three ways in which a table's positions are ranked.

use std::sync::Arc;

use super::{Outline, Space};

#[derive(Clone)]
pub enum Numbering {
    /// A formula ranks the positions of a 2D board.
    Families,
    Space(Arc<Space>),
    Outline(Arc<Outline>),
}

impl Numbering {
    /// `None` for families, whose positions lie in several tables.
    pub fn positions(&self) -> Option<u64> {
        match self {
            Numbering::Families => None,
            Numbering::Space(space) => Some(space.ideals.len()),
            Numbering::Outline(outline) => Some(outline.positions()),
        }
    }
}
