//! Draws from inside a shape by its own ranks, so that they do not depend on which table holds it.

use crate::{
    error::{Error, ErrorKind, Result},
    position::{Flat, Position},
    ranking::{Embedding, Ideal, Outline, RankingLimits, Space},
};

pub enum OwnRanks {
    Rows(Outline, Flat),
    Elements(Space, Embedding),
}

impl OwnRanks {
    pub fn of(position: &Position) -> Result<OwnRanks> {
        let ranks = match Flat::of(position) {
            Some(whole) => Outline::new(whole.diagram.clone()).ok().map(|outline| OwnRanks::Rows(outline, whole)),
            None => OwnRanks::of_elements(position),
        };
        let message = "has too many positions to draw from; choose a smaller one";
        ranks.ok_or_else(|| Error::new(ErrorKind::NoRoom, format!("{} {message}", position.brief())))
    }

    fn of_elements(position: &Position) -> Option<OwnRanks> {
        let ideal = Ideal::of(position)?;
        let space = ideal.own_space(RankingLimits::FULL)?;
        let embedding = Embedding::new(position, ideal, &space)?;
        Some(OwnRanks::Elements(space, embedding))
    }

    pub fn count(&self) -> u64 {
        match self {
            OwnRanks::Rows(outline, _) => outline.positions(),
            OwnRanks::Elements(space, _) => space.ideals.len(),
        }
    }

    pub fn nth(&self, number: u64) -> Result<Position> {
        match self {
            OwnRanks::Rows(outline, whole) => Ok(whole.position(outline.diagram_at(number + 1))),
            OwnRanks::Elements(space, embedding) => embedding.position(space, number),
        }
    }
}
