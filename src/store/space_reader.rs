//! Answers about positions from the table of a box or a poset.

use crate::{
    answer::{Analysis, Detail},
    error::Result,
    ranking::{Ideal, Space},
    table::Table,
};

pub fn analyse(ideal: &Ideal, space: &Space, table: &Table, detail: Detail) -> Result<Option<Analysis>> {
    let Some(elements) = ideal.elements(space) else { return Ok(None) };
    let rank = space.ideals.rank(&elements);
    let grundy = table.grundy(rank)?.map(u64::from);
    let options = space.ideals.options(&elements);
    if let (Detail::Grundy, Some(grundy)) = (detail, grundy) {
        let values = options.map(|(element, rank)| Ok((ideal.label(space, element), table.value(rank)?.into())));
        return Ok(Some(Analysis::of_values(grundy, values.collect::<Result<_>>()?)));
    }
    let mut winning_moves = Vec::new();
    if !table.is_loss(rank)? {
        for (element, rank) in options {
            winning_moves.extend(table.is_loss(rank)?.then(|| ideal.label(space, element)));
        }
    }
    Ok(Some(Analysis::of_winning_moves(winning_moves, grundy)))
}
