//! What is known of the first moves of a full board. That also decides the positions one bite away.

use super::{Finding, Means, Oracle, Question};
use crate::{
    answer::{Detail, Source},
    error::Result,
    known::Known,
    position::{Board, Position},
    store::Tables,
};

pub enum Openings {
    /// For a full board of which every winning move is stored or bundled.
    Complete,
    Partial,
}

impl Oracle for Openings {
    fn is_search(&self) -> bool {
        false
    }

    fn ask(&self, question: &Question, means: &Means) -> Result<Option<Finding>> {
        let &Question { position, detail, budget, .. } = question;
        match self {
            Openings::Complete if position.is_full_board() => {
                let finding = by_openings(position, detail, &*means.tables.current()?)?;
                // A theorem has the values of single moves too, and is asked next.
                Ok(finding.filter(|finding| finding.analysis.is_complete && finding.source != Source::Theorem))
            }
            // A quick search goes first, and an answer must not depend on the effort.
            Openings::Partial if budget.is_some() => by_openings(position, detail, &*means.tables.current()?),
            _ => Ok(None),
        }
    }
}

/// What the record of its board tells of a position; `None` if that leaves the outcome open.
pub fn by_openings(position: &Position, detail: Detail, tables: &Tables) -> Result<Option<Finding>> {
    let Some(solid) = position.as_solid().filter(|solid| solid.bites().len() <= 1) else { return Ok(None) };
    let record = Known::new(tables, detail).record(&Board::with_sides(solid.sides()))?;
    Ok(record.and_then(|record| record.analyse(&solid)).map(|(analysis, source)| Finding { analysis, source }))
}
