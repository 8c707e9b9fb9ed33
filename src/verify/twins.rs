//! Compares a table that has only a summary with one that was solved apart from it.

use super::{rules::Elements, summaries::SummaryCheck};
use crate::{
    answer::Detail,
    error::Result,
    position::{Placement, Solid},
    store::{Domain, Stored},
    summary::Summary,
    sweep::Control,
};

/// Returns the number of openings compared. `full` reaches at least as far, and has at least as much detail.
pub fn compare(stored: &Stored, full: &Stored, control: &Control) -> Result<u64> {
    let mut expected = match full.key.domain {
        // A part that is solved from a table's elements does not know that it is one, and records no moves.
        Domain::Part { .. } => {
            SummaryCheck { stored: full, with_digests: true, control }.of_whole(&Elements::of(full)?)?
        }
        _ => full.summary()?.clone(),
    };
    if Detail::of(stored.key.content).has_values() {
        expected.counts =
            (1..=stored.length).map(|length| full.counts_with_histogram(length)).collect::<Result<_>>()?;
    } else {
        expected.openings.iter_mut().for_each(|opening| opening.grundy = None);
    }
    if let Domain::Shape { .. } = stored.key.domain {
        turn(&mut expected, full.shape()?, stored.shape()?);
    }
    SummaryCheck { stored, with_digests: true, control }.compare(expected, stored.length)
}

/// Each kernel lays a shape on the axes that suit it.
fn turn(summary: &mut Summary, from: &Solid, to: &Solid) {
    let Some(placement) = Placement::inside(to, from).filter(|_| from != to) else { return };
    let turned = |cell: &[u32]| placement.own_cell(to, cell).to_vec();
    for record in &mut summary.openings {
        if !record.sides.is_empty() {
            record.sides = turned(&record.sides);
        }
        record.cells = record.cells.iter().map(|cell| turned(cell)).collect();
        record.cells.sort();
    }
    summary.openings.sort_by(|a, b| a.sides.cmp(&b.sides));
}
