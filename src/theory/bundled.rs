//! The results in `data/`, which are compiled in and searched where they lie, so they cost nothing until asked.

use std::{cmp::Ordering, str::Split};

use crate::{
    analysis::Analysis,
    answer::Detail,
    position::{Board, Diagram, Move},
    table::Counts,
};

/// One kind of record. Each file is sorted by the ascending sides that begin its lines.
struct Files {
    boards: &'static str,
    boxes: &'static str,
}

const OPENINGS: Files =
    Files { boards: include_str!("../../data/openings_2d.csv"), boxes: include_str!("../../data/openings_3d.csv") };
const GRUNDY: Files =
    Files { boards: include_str!("../../data/grundy_2d.csv"), boxes: include_str!("../../data/grundy_3d.csv") };
const COUNTS: Files =
    Files { boards: include_str!("../../data/counts_2d.csv"), boxes: include_str!("../../data/counts_3d.csv") };
const MOVE_VALUES: Files = Files { boards: include_str!("../../data/move_values_2d.csv"), boxes: "" };

impl Files {
    /// The lines under the header.
    fn rows(&self, dimensions: usize) -> &'static str {
        let file = match dimensions {
            2 => self.boards,
            3 => self.boxes,
            _ => "",
        };
        file.split_once('\n').map_or("", |(_header, rows)| rows)
    }

    /// The fields after the sides, in the board's line.
    fn fields(&self, board: &Board) -> Option<Split<'static, char>> {
        let sides = board.sides();
        let mut rows = self.rows(sides.len());
        while !rows.is_empty() {
            let start = rows[..rows.len() / 2].rfind('\n').map_or(0, |end| end + 1);
            let (row, later) = rows[start..].split_once('\n')?;
            let mut fields = row.split(',');
            match take_sides(&mut fields, sides.len()).cmp(&sides) {
                Ordering::Equal => return Some(fields),
                Ordering::Less => rows = later,
                Ordering::Greater => rows = &rows[..start],
            }
        }
        None
    }

    fn first_field(&self, board: &Board) -> Option<&'static str> {
        self.fields(board)?.next()
    }
}

fn take_sides(fields: &mut Split<char>, dimensions: usize) -> Vec<u32> {
    fields.take(dimensions).filter_map(|side| side.parse().ok()).collect()
}

fn parse_bite(bite: &str) -> Option<Move> {
    let coordinates: Option<Vec<u32>> = bite.split(':').map(|x| x.parse().ok()).collect();
    coordinates.map(Move::Cell)
}

/// The moves are on the board's ascending sides.
pub fn opening(board: &Board, detail: Detail) -> Option<Analysis> {
    let bites = OPENINGS.first_field(board)?.split_whitespace();
    let moves = bites.map(parse_bite).collect::<Option<_>>()?;
    if !detail.has_values() {
        return Some(Analysis::of_winning_moves(moves, None));
    }
    let grundy = GRUNDY.first_field(board)?.parse().ok()?;
    Some(Analysis { move_values: move_values(board), ..Analysis::of_winning_moves(moves, Some(grundy)) })
}

/// The file has one value for each cell but the poison, row by row.
fn move_values(board: &Board) -> Option<Vec<(Move, u64)>> {
    let &Board::Flat { short, long } = board else { return None };
    let values = MOVE_VALUES.first_field(board)?.split(' ');
    let rectangle = Diagram::rectangle(short, long);
    let mut move_values = Vec::new();
    for (cell, value) in rectangle.cells().skip(1).zip(values) {
        move_values.push((Move::from_cell(&cell), value.parse().ok()?));
    }
    Some(move_values)
}

pub fn counts(board: &Board) -> Option<Counts> {
    let mut fields = COUNTS.fields(board)?;
    let _positions = fields.next()?;
    let losses = fields.next()?.parse().ok()?;
    let digest = u64::from_str_radix(fields.next()?, 16).ok()?;
    Some(Counts::new(1, losses, digest))
}

/// The ascending sides of every board that has a record with this detail, and at least this many winning moves.
pub fn boards(detail: Detail, min_moves: usize) -> impl Iterator<Item = Vec<u32>> {
    let boards = boards_of(2, min_moves).chain(boards_of(3, min_moves));
    boards.filter(move |sides| !detail.has_values() || GRUNDY.fields(&Board::with_sides(sides)).is_some())
}

fn boards_of(dimensions: usize, min_moves: usize) -> impl Iterator<Item = Vec<u32>> {
    // Counting the colons in the bites is far quicker than reading them.
    let least_colons = min_moves.saturating_mul(dimensions - 1);
    let rows = OPENINGS.rows(dimensions).lines();
    rows.filter(move |row| row.bytes().filter(|&byte| byte == b':').count() >= least_colons)
        .map(move |row| take_sides(&mut row.split(','), dimensions))
}
