//! The results in `data/`, which are compiled in and searched where they lie, so they cost nothing until asked.

use std::{cmp::Ordering, str::Split, sync::LazyLock};

use crate::{
    analysis::Analysis,
    answer::Detail,
    position::{Bites, Board, Cell, Diagram, Labels, Move, Solid, fits_inside},
    summary::Counts,
};

/// One kind of record, with a file for each number of dimensions from two on. Each is sorted by the ascending sides that
/// begin its lines.
struct Files(&'static [&'static str]);

macro_rules! files {
    ($kind:literal: $($dimensions:literal),+) => {
        Files(&[$(include_str!(concat!("../../data/", $kind, "_", $dimensions, "d.csv"))),+])
    };
}

const OPENINGS: Files = files!("openings": 2, 3, 4, 5);
const GRUNDY: Files = files!("grundy": 2, 3);
const COUNTS: Files = files!("counts": 2, 3, 4, 5);
const MOVE_VALUES: Files = files!("move_values": 2);
/// The winning bites that the surveys found, but for those that a theorem gives.
const HUNTED: Files = files!("hunted": 2, 3);
/// The bites of large boards whose shapes were solved.
const SURVEYS: Files = files!("surveys": 2, 3);

static SURVEYED_SHAPES: LazyLock<Vec<Solid>> = LazyLock::new(|| {
    let mut shapes = Vec::new();
    for (dimensions, row) in SURVEYS.all_rows() {
        let mut fields = row.split(',');
        let board = Solid::full(&sides_in(&mut fields, dimensions).collect::<Cell>(), Labels::Coordinates);
        shapes.extend(cells_in(fields.next().unwrap_or_default()).map(|bite| board.clone().bite(bite)));
    }
    shapes
});

impl Files {
    /// The lines under the header.
    fn rows(&self, dimensions: usize) -> &'static str {
        let file = dimensions.checked_sub(2).and_then(|place| self.0.get(place));
        file.and_then(|file| file.split_once('\n')).map_or("", |(_header, rows)| rows)
    }

    /// Each with its number of dimensions.
    fn all_rows(&self) -> impl Iterator<Item = (usize, &'static str)> {
        (2..2 + self.0.len()).flat_map(|dimensions| self.rows(dimensions).lines().map(move |row| (dimensions, row)))
    }

    /// The ascending sides of the boards whose lines have at least this many bites.
    fn boards(&self, least_bites: usize) -> impl Iterator<Item = Vec<u32>> {
        // Counting the colons in the bites is far quicker than reading them.
        let has_enough = move |&(dimensions, row): &(usize, &str)| {
            row.bytes().filter(|&byte| byte == b':').count() >= least_bites.saturating_mul(dimensions - 1)
        };
        self.all_rows().filter(has_enough).map(|(dimensions, row)| sides_in(&mut row.split(','), dimensions).collect())
    }

    /// The fields after the sides, in the board's line.
    fn fields(&self, board: &Board) -> Option<Split<'static, char>> {
        let sides = board.sides();
        let mut rows = self.rows(sides.len());
        while !rows.is_empty() {
            let start = rows[..rows.len() / 2].rfind('\n').map_or(0, |end| end + 1);
            let (row, later) = rows[start..].split_once('\n')?;
            let mut fields = row.split(',');
            match sides_in(&mut fields, sides.len()).cmp(sides.iter().copied()) {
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

fn sides_in(fields: &mut Split<char>, dimensions: usize) -> impl Iterator<Item = u32> {
    fields.take(dimensions).filter_map(|side| side.parse().ok())
}

fn parse_bite(bite: &str) -> Option<Move> {
    let coordinates: Option<Vec<u32>> = bite.split(':').map(|x| x.parse().ok()).collect();
    coordinates.map(Move::Cell)
}

fn cells_in(field: &str) -> impl Iterator<Item = Cell> {
    field.split_whitespace().filter_map(|bite| parse_bite(bite)?.to_cell())
}

/// What the surveys tell; `None` if none of them speaks of the board.
pub fn surveyed_bites(board: &Board) -> Option<Bites> {
    // The files leave out what the theorem on two rows gives.
    if matches!(board, Board::Flat { short: ..=2, .. }) {
        return None;
    }
    let sides = board.sides();
    let is_around = |shape: &&Solid| shape.sides().len() == sides.len() && fits_inside(&sides, shape.sides());
    let mut shapes = SURVEYED_SHAPES.iter().filter(is_around).peekable();
    shapes.peek()?;
    let mut bites = Bites::new(&sides);
    for bite in cells_in(HUNTED.first_field(board).unwrap_or_default()) {
        bites.add_winning(bite);
    }
    for shape in shapes {
        bites.add_survey(shape, |_| &[]);
    }
    Some(bites)
}

/// The ascending sides of the boards that a survey has won: all with at least this many known moves, and perhaps others.
pub fn hunted_boards(min_moves: usize) -> impl Iterator<Item = Vec<u32>> {
    HUNTED.boards(min_moves)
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
    let boards = OPENINGS.boards(min_moves);
    boards.filter(move |sides| !detail.has_values() || GRUNDY.fields(&Board::with_sides(sides)).is_some())
}
