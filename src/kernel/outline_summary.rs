//! What the summary of a 2D shape says of moves: the shape's own winning ones, and those of each full board that leave a
//! position inside it.

use super::shape_summary;
use crate::{
    error::Result,
    position::{Shape, Solid},
    ranking::Outline,
    summary::{BoardRecord, KernelKind, Summary},
    table::Table,
};

/// A fibre whose rows are as long as the top one, and then all `column` long. A bite of a full board leaves it.
#[derive(Clone, Copy)]
pub struct BittenBoard {
    /// The rank of the rows under the top one.
    pub fibre: u64,
    pub rows: u32,
    bite: [u32; 2],
}

impl BittenBoard {
    /// Those with this second row under a longer top row, ascending.
    pub fn in_second_row(outline: &Outline, second: usize) -> Vec<BittenBoard> {
        let mut boards = Vec::new();
        if second > 0 {
            push_each_height(outline, 0, [1, second], &mut boards);
        }
        boards
    }

    /// Under this top row, the first at or after `fibre` that has the same full rows and the same length in the next.
    pub fn first_from(outline: &Outline, top: usize, fibre: u64) -> Option<BittenBoard> {
        let mut row = 1;
        let mut rest = fibre;
        while top <= outline.bound(row) && rest >= outline.below(row, top) {
            rest -= outline.below(row, top);
            row += 1;
        }
        let column = outline.length_at(row, rest);
        if column == 0 {
            return None;
        }
        // A setting with empty rows from `rows` on is followed by all the others of those rows, and no more.
        let to_end = outline.within(row, column) - rest;
        let rows = outline.first_row_with_at_most(to_end, column).max(row + 1);
        if outline.bound(rows - 1) < column {
            return None;
        }
        let fibre = fibre + to_end - outline.within(rows, column);
        Some(BittenBoard { fibre, rows: rows as u32, bite: [row as u32, column as u32] })
    }

    /// Those whose top and second rows both have this length, ascending.
    fn below_second_row(outline: &Outline, length: usize) -> Vec<BittenBoard> {
        let mut boards = Vec::new();
        let mut full_rows = 0;
        for row in 2..=outline.height(length) {
            full_rows += outline.below(row - 1, length);
            for column in 1..length.min(outline.bound(row) + 1) {
                push_each_height(outline, full_rows, [row, column], &mut boards);
            }
        }
        boards
    }

    /// Says that the bite wins on the board of this length.
    pub fn record(self, length: usize, summary: &mut Summary) {
        let cells = vec![self.bite.to_vec()];
        summary.add_opening(BoardRecord { sides: vec![self.rows, length as u32], grundy: None, cells });
    }
}

/// `fibre` is the rank that the rows above the bite contribute.
fn push_each_height(outline: &Outline, mut fibre: u64, [row, column]: [usize; 2], boards: &mut Vec<BittenBoard>) {
    for last_row in row..outline.height(column) {
        fibre += outline.below(last_row, column);
        boards.push(BittenBoard { fibre, rows: last_row as u32 + 1, bite: [row as u32, column as u32] });
    }
}

/// Says which shape it is. That needs its own record even if no move wins.
pub fn name(outline: &Outline, kernel: KernelKind, summary: &mut Summary) {
    let solid = Solid::from_diagram(&outline.diagram());
    summary.title = Some(Shape::of_solid(&solid).title());
    summary.shape = Some(shape_summary::record_of(&solid, kernel));
    summary.add_opening(BoardRecord::of_shape(Vec::new(), None));
}

/// Fills in a summary from the finished table of the tile kernel.
pub fn probe(outline: &Outline, table: &Table, summary: &mut Summary) -> Result<()> {
    name(outline, KernelKind::Tiles, summary);
    let mut own = Vec::new();
    for (cell, rank) in outline.options(&outline.diagram()) {
        if table.is_loss(rank)? {
            own.push(cell.to_vec());
        }
    }
    summary.add_opening(BoardRecord::of_shape(own, None));
    for second in 1..=outline.bound(1) {
        for board in BittenBoard::in_second_row(outline, second) {
            for top in second + 1..=outline.bound(0) {
                if table.is_loss(outline.below(0, top) + board.fibre)? {
                    board.record(top, summary);
                }
            }
        }
        for board in BittenBoard::below_second_row(outline, second) {
            if table.is_loss(outline.below(0, second) + board.fibre)? {
                board.record(second, summary);
            }
        }
    }
    Ok(())
}
