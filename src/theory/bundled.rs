//! The results in `data/`, which are compiled in and searched where they lie, so they cost nothing until asked.

use std::{
    str::{Lines, Split},
    sync::LazyLock,
};

use crate::{
    analysis::Analysis,
    answer::Detail,
    position::{Bites, Board, Cell, Diagram, Move, Solid, fits_inside},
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
/// The bites of large boards whose shapes were solved, each with its losses, its digest and what has confirmed it.
const SURVEYS: Files = files!("surveys": 2, 3);

/// It rises with each release whose data differ from those of the one before.
pub const EDITION: u32 = 2;

/// What one bite leaves of a large board.
pub struct Survey {
    pub shape: Solid,
    pub digest: Option<u64>,
    /// `referee`, the name of a second kernel, or nothing.
    confirmed_by: &'static str,
}

static SURVEY_LIST: LazyLock<Vec<Survey>> = LazyLock::new(|| {
    let surveys = SURVEYS.all_rows().filter_map(|(dimensions, row)| {
        let mut fields = row.split(',');
        let sides: Cell = sides_in(&mut fields, dimensions).collect();
        let shape = Solid::bitten_box(&sides, &cells_in(fields.next()?).next()?);
        let digest = u64::from_str_radix(fields.nth(1)?, 16).ok();
        Some(Survey { shape, digest, confirmed_by: fields.next()? })
    });
    surveys.collect()
});

/// The CRC-32 of the files that are compiled in, one after another in the order of their names.
pub fn checksum() -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    for Files(files) in [COUNTS, GRUNDY, HUNTED, MOVE_VALUES, OPENINGS, SURVEYS] {
        files.iter().for_each(|file| hasher.update(file.as_bytes()));
    }
    hasher.finalize()
}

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

    /// The lines of as many dimensions, from the board's own or the place where it would be.
    fn rows_from(&self, sides: &[u32]) -> Lines<'static> {
        let rows = self.rows(sides.len());
        let (mut low, mut high) = (0, rows.len());
        while low < high {
            let start = rows[low..low.midpoint(high)].rfind('\n').map_or(low, |end| low + end + 1);
            let row = rows[start..].lines().next().unwrap_or_default();
            if sides_in(&mut row.split(','), sides.len()).lt(sides.iter().copied()) {
                low = start + row.len() + 1;
            } else {
                high = start;
            }
        }
        rows[low..].lines()
    }

    /// The fields after the sides, in the board's line.
    fn fields(&self, board: &Board) -> Option<Split<'static, char>> {
        let sides = board.sides();
        let mut fields = self.rows_from(&sides).next()?.split(',');
        sides_in(&mut fields, sides.len()).eq(sides).then_some(fields)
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

/// Those that have the board inside their bounds.
fn surveys_around(board: &Board) -> impl Iterator<Item = &'static Survey> + use<> {
    // The files leave out what the theorem on two rows gives.
    let is_listed = !matches!(board, Board::Flat { short: ..=2, .. });
    let sides = board.sides();
    let is_around = move |bounds: &[u32]| is_listed && bounds.len() == sides.len() && fits_inside(&sides, bounds);
    SURVEY_LIST.iter().filter(move |survey| is_around(survey.shape.sides()))
}

/// What the surveys tell; `None` if none of them speaks of the board.
pub fn surveyed_bites(board: &Board) -> Option<Bites> {
    let mut surveys = surveys_around(board).peekable();
    surveys.peek()?;
    let mut bites = Bites::new(&board.sides());
    for bite in cells_in(HUNTED.first_field(board).unwrap_or_default()) {
        bites.add_winning(bite);
    }
    for survey in surveys {
        bites.add_survey(&survey.shape, |_| &[]);
    }
    Some(bites)
}

/// Those that decide a bite of the board, on its ascending sides.
pub fn surveys_deciding(board: &Board, bite: &[u32]) -> impl Iterator<Item = &'static Survey> {
    let sides = board.sides();
    surveys_around(board).filter(move |survey| survey.shape.decides(&sides, bite))
}

/// What has found this winning bite again, sharing no solving code with what found it first.
pub fn confirmation(board: &Board, bite: &[u32]) -> Option<&'static str> {
    const REFEREE: &str = "referee";
    let refereed = HUNTED.fields(board).and_then(|mut fields| fields.nth(1)).unwrap_or_default();
    if cells_in(refereed).any(|proved| *proved == *bite) {
        return Some(REFEREE);
    }
    // A referee lists only the thin bites, while a kernel also decides the boards that lie wholly inside its shape.
    surveys_deciding(board, bite).map(|survey| survey.confirmed_by).find(|by| !by.is_empty() && *by != REFEREE)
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

/// The first board around this one whose losses are counted.
pub fn counted_around(board: &Board) -> Option<Board> {
    let dimensions = board.sides().len();
    let later = COUNTS.rows_from(&board.sides()).map(|row| sides_in(&mut row.split(','), dimensions).collect::<Cell>());
    later.map(|sides| Board::with_sides(&sides)).find(|outer| board.fits_inside(&outer.sides()))
}

/// The ascending sides of every board that has a record with this detail, and at least this many winning moves.
pub fn boards(detail: Detail, min_moves: usize) -> impl Iterator<Item = Vec<u32>> {
    let boards = OPENINGS.boards(min_moves);
    boards.filter(move |sides| !detail.has_values() || GRUNDY.fields(&Board::with_sides(sides)).is_some())
}
