//! What the summary of a shape says of the shape itself, and of moves where the shape is ranked as a box or poset is.

use crate::{
    error::Result,
    position::{Shape, Solid},
    ranking::Space,
    summary::{BoardRecord, KernelKind, ShapeRecord, Summary},
    table::{Content, Table},
};

pub fn record_of(solid: &Solid, kernel: KernelKind) -> ShapeRecord {
    let bites = solid.bites().iter().map(|bite| bite.to_vec()).collect();
    ShapeRecord {
        sides: solid.sides().to_vec(),
        bites,
        is_ranked_by_rows: kernel != KernelKind::Posets,
        kernel: Some(kernel),
    }
}

/// Fills in a summary from the finished table.
pub fn probe(space: &Space, shape: &Shape, table: &Table, summary: &mut Summary) -> Result<()> {
    let mut own = Vec::new();
    for (element, rank) in space.ideals.options(&space.poset.elements_where(|_| true)) {
        if table.is_loss(rank)? {
            own.push(space.coordinates(element));
        }
    }
    summary.add_opening(BoardRecord::of_shape(own, table.grundy(space.ideals.len() - 1)?));
    let Shape::Cells(solid) = shape else { return Ok(()) };
    summary.shape = Some(record_of(solid, KernelKind::Posets));
    // Values are also asked of long thin 2D shapes, where these probes would take longer than the solve.
    if table.content() == Content::Values {
        return Ok(());
    }
    solid.for_each_bitten_box(|sides, bite| {
        let left = space.elements_of_placed(&Solid::bitten_box(sides, bite));
        if table.is_loss(space.ideals.rank(&left))? {
            summary.add_opening(BoardRecord { sides: sides.to_vec(), grundy: None, cells: vec![bite.to_vec()] });
        }
        Ok(())
    })
}
