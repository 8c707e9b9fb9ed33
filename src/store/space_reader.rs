//! Answers about positions from the table of a box or a poset.

use super::Stored;
use crate::{analysis::Analysis, answer::Detail, error::Result, ranking::Ideal};

pub fn analyse(ideal: &Ideal, stored: &Stored, detail: Detail) -> Result<Option<Analysis>> {
    let space = stored.space()?;
    let table = &stored.table;
    let Some(elements) = ideal.elements(space) else { return Ok(None) };
    let rank = space.ideals.rank(&elements);
    let grundy = table.grundy(rank)?.map(u64::from);
    let options = space.ideals.options(&elements);
    if detail.has_values()
        && let Some(grundy) = grundy
    {
        let mut values = Vec::new();
        for (element, rank) in options {
            values.push((ideal.label(space, element), table.value(rank)?.into()));
        }
        return Ok(Some(Analysis::of_values(grundy, values)));
    }
    let mut winning_moves = Vec::new();
    if !table.is_loss(rank)? {
        for (element, rank) in options {
            if table.is_loss(rank)? {
                winning_moves.push(ideal.label(space, element));
            }
        }
    }
    Ok(Some(Analysis::of_winning_moves(winning_moves, grundy)))
}
