//! The results in `data/`, which are compiled in and searched where they lie, so they cost nothing until asked.

use crate::{
    answer::{Analysis, Detail},
    position::{Board, Move},
    table::Counts,
};

/// Each file is sorted by the ascending sides that begin its lines. The first is for 2D boards, the second for boxes.
const OPENINGS: [&str; 2] = [include_str!("../../data/openings_2d.csv"), include_str!("../../data/openings_3d.csv")];
const GRUNDY: [&str; 2] = [include_str!("../../data/grundy_2d.csv"), include_str!("../../data/grundy_3d.csv")];
const COUNTS: [&str; 2] = [include_str!("../../data/counts_2d.csv"), include_str!("../../data/counts_3d.csv")];

/// The fields after the sides, in the board's line.
fn fields(files: [&'static str; 2], board: &Board) -> Option<std::str::Split<'static, char>> {
    let sides = board.sides();
    let (_header, mut lines) = files.get(sides.len().checked_sub(2)?)?.split_once('\n')?;
    while !lines.is_empty() {
        let start = lines[..lines.len() / 2].rfind('\n').map_or(0, |end| end + 1);
        let (line, later) = lines[start..].split_once('\n')?;
        let mut fields = line.split(',');
        let key: Vec<u32> = fields.by_ref().take(sides.len()).filter_map(|side| side.parse().ok()).collect();
        lines = match key.cmp(&sides) {
            std::cmp::Ordering::Equal => return Some(fields),
            std::cmp::Ordering::Less => later,
            std::cmp::Ordering::Greater => &lines[..start],
        };
    }
    None
}

/// The moves are on the board's ascending sides.
pub fn opening(board: &Board, detail: Detail) -> Option<Analysis> {
    let parse = |bite: &str| bite.split(':').map(|x| x.parse().ok()).collect::<Option<_>>().map(Move::Cell);
    let moves = fields(OPENINGS, board)?.next()?.split_whitespace().map(parse).collect::<Option<_>>()?;
    let grundy = match detail {
        Detail::Grundy => Some(fields(GRUNDY, board)?.next()?.parse().ok()?),
        Detail::Outcome => None,
    };
    Some(Analysis::of_winning_moves(moves, grundy))
}

pub fn counts(board: &Board) -> Option<Counts> {
    let mut fields = fields(COUNTS, board)?.skip(1);
    Some(Counts::new(1, fields.next()?.parse().ok()?, u64::from_str_radix(fields.next()?, 16).ok()?))
}

/// The ascending sides of every board that has a record with this detail, and at least this many winning moves.
pub fn boards(detail: Detail, min_moves: usize) -> impl Iterator<Item = Vec<u32>> {
    let lines =
        OPENINGS.into_iter().zip(2..).flat_map(|(file, sides)| file.lines().skip(1).map(move |line| (line, sides)));
    let lines = lines.filter(move |(line, sides)| {
        line.bytes().filter(|&byte| byte == b':').count() >= min_moves.saturating_mul(sides - 1)
    });
    let boards = lines
        .map(|(line, sides)| line.split(',').take(sides).filter_map(|side| side.parse().ok()).collect::<Vec<u32>>());
    boards.filter(move |sides| match detail {
        Detail::Outcome => true,
        Detail::Grundy => fields(GRUNDY, &Board::with_sides(sides)).is_some(),
    })
}
