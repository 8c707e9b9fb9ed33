//! Answers about 2D positions from the families' tables.

use smallvec::SmallVec;

use super::{
    key::{Domain, Scope},
    stored::Stored,
    tables::Tables,
};
use crate::{
    analysis::Analysis,
    answer::Detail,
    error::Result,
    position::{Board, Diagram, Move, square},
    ranking::Bitboard,
};

/// The table that has the position or its mirror image, with its rank there.
#[inline]
pub fn locate<'t>(tables: &'t Tables, diagram: &Diagram, detail: Detail) -> Result<Option<(&'t Stored, u64)>> {
    let rows = diagram.rows();
    let columns = diagram.columns();
    let family = Domain::Family(rows.min(columns));
    let Some(stored) = tables.find(&family, rows.max(columns), detail, Scope::EveryPosition) else { return Ok(None) };
    let ranks = stored.ranks()?;
    let path = Bitboard::from(diagram);
    let path = if rows > columns { path.mirror() } else { path };
    Ok(Some((stored, path.rank(ranks))))
}

pub fn is_loss_by_rule(tables: &Tables, diagram: &Diagram, detail: Detail) -> Option<bool> {
    let board = Board::with_sides(&[diagram.rows(), diagram.columns()]);
    tables.leave_to_rule(&board, detail, Scope::EveryPosition).then(|| *diagram == square::only_loss(diagram.rows()))
}

#[inline]
pub fn is_loss(tables: &Tables, diagram: &Diagram) -> Result<Option<bool>> {
    match locate(tables, diagram, Detail::Outcome)? {
        Some((stored, rank)) => stored.table.is_loss(rank).map(Some),
        None => Ok(is_loss_by_rule(tables, diagram, Detail::Outcome)),
    }
}

pub fn analyse(tables: &Tables, diagram: &Diagram, detail: Detail) -> Result<Option<Analysis>> {
    if diagram.rows() > diagram.columns() {
        let mirrored = analyse(tables, &diagram.mirror(), detail)?;
        return Ok(mirrored.map(|analysis| analysis.rename_moves(Move::transposed)));
    }
    let Some((stored, rank)) = locate(tables, diagram, detail)? else {
        return if is_loss_by_rule(tables, diagram, detail).is_some() {
            analyse_square(tables, diagram)
        } else {
            Ok(None)
        };
    };
    let table = &stored.table;
    let ranks = stored.ranks()?;
    let grundy = table.grundy(rank)?;
    let lengths: SmallVec<[usize; 32]> = diagram.row_lengths().map(|length| length as usize).collect();
    let rows = lengths.len();
    let mut values = Vec::new();
    let mut winning_moves = Vec::new();

    if Detail::Outcome.tells(detail) && table.is_loss(rank)? {
        return Ok(Some(Analysis::of_winning_moves(winning_moves, grundy.map(u64::from))));
    }
    // Of two bites, one above and to the right of the other, at most one wins: the results are one bite apart.
    let mut open_rows = rows;
    // Bites in the first column leave fewer rows, and so lead to other families.
    for row in 1..rows {
        let Some(narrower) = tables.find(&Domain::Family(row as u32), diagram.columns(), detail, Scope::EveryPosition)
        else {
            return Ok(None);
        };
        let ranks = narrower.ranks()?;
        let rank = (0..row).map(|kept| ranks.below(lengths[kept] - 1, row - kept)).sum();
        if detail.has_values() {
            values.push((cell(row, 0), narrower.table.value(rank)?.into()));
        } else if narrower.table.is_loss(rank)? {
            winning_moves.push(cell(row, 0));
            open_rows = row;
            break;
        }
    }
    for column in 1..lengths[0] {
        let mut rank = rank;
        for row in (0..rows).rev().filter(|&row| lengths[row] > column) {
            rank -= ranks.below(lengths[row] - 1, rows - row) - ranks.below(column - 1, rows - row);
            if detail.has_values() {
                values.push((cell(row, column), table.value(rank)?.into()));
            } else if row < open_rows && table.is_loss(rank)? {
                winning_moves.push(cell(row, column));
                open_rows = row;
                break;
            }
        }
    }
    Ok(Some(match grundy {
        Some(grundy) if detail.has_values() => Analysis::of_values(grundy.into(), values),
        _ => Analysis::of_winning_moves(winning_moves, grundy.map(u64::from)),
    }))
}

fn analyse_square(tables: &Tables, diagram: &Diagram) -> Result<Option<Analysis>> {
    let mut winning_moves = Vec::new();
    for [row, column] in diagram.cells().skip(1) {
        let Some(is_loss) = is_loss(tables, &diagram.bite(row, column))? else { return Ok(None) };
        if is_loss {
            winning_moves.push(Move::from_cell(&[row, column]));
        }
    }
    Ok(Some(Analysis::of_winning_moves(winning_moves, None)))
}

fn cell(row: usize, column: usize) -> Move {
    Move::from_cell(&[row as u32, column as u32])
}
