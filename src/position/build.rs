//! Positions from numbers, and their numbers back.

use super::{Diagram, Kind, Labels, Position, Solid, excerpt};
use crate::error::{Error, Result, refuse};

const MAX_SIDE: u64 = 1_000_000_000;

const MAX_DIMENSIONS: usize = 1000;

pub fn side(number: u64) -> Result<u32> {
    if number > MAX_SIDE {
        refuse!("{number} is past the limit of {MAX_SIDE} for a side or a row count; use a smaller position");
    }
    Ok(number as u32)
}

pub fn dimensions(count: u64) -> Result<usize> {
    if count > MAX_DIMENSIONS as u64 {
        refuse!("{count} is past the limit of {MAX_DIMENSIONS} for dimensions and set sizes; use fewer");
    }
    Ok(count as usize)
}

impl Position {
    /// The full board with these sides: rows and columns, or those of a box of any dimension.
    pub fn board(sides: &[u32]) -> Result<Position> {
        dimensions(sides.len() as u64)?;
        for &length in sides {
            side(length.into())?;
        }
        match sides {
            [] | [_] => refuse!("a board has at least two sides; give its rows and columns"),
            _ if sides.contains(&0) => Err(empty_board()),
            _ => Ok(Position::full(sides)),
        }
    }

    /// The 2D position with these row lengths, poisoned row first. Zeros may follow.
    pub fn from_rows(lengths: impl IntoIterator<Item = u32>) -> Result<Position> {
        let diagram = diagram_of_lengths(lengths, "row")?.ok_or_else(empty_board)?;
        Ok(Kind::Diagram(diagram).into())
    }

    /// The 3D position with these stack heights, row by row from the poison.
    pub fn from_heights(rows: impl IntoIterator<Item = impl IntoIterator<Item = u32>>) -> Result<Position> {
        stacked(rows.into_iter().map(|heights| diagram_of_lengths(heights, "stack")).collect::<Result<_>>()?)
    }

    /// The row lengths of a 2D position, poisoned row first.
    pub fn rows(&self) -> Option<impl Iterator<Item = u32> + '_> {
        if let Kind::Diagram(diagram) = &self.kind { Some(diagram.row_lengths()) } else { None }
    }

    /// The stack heights of a 3D position, row by row from the poison.
    pub fn heights(&self) -> Option<impl Iterator<Item = impl Iterator<Item = u32> + '_> + '_> {
        let Kind::Solid(solid) = &self.kind else { return None };
        let (Labels::Coordinates, &[rows, columns, _]) = (solid.labels(), solid.sides()) else { return None };
        Some((0..rows).map(move |i| (0..columns).map(move |j| solid.stack(i, j)).take_while(|&height| height > 0)))
    }
}

pub fn empty_board() -> Error {
    Error::bad_input("the empty board is no position; give at least the poisoned cell, `1`")
}

fn diagram_of_lengths(lengths: impl IntoIterator<Item = u32>, noun: &str) -> Result<Option<Diagram>> {
    diagram_of_runs(lengths.into_iter().map(|length| (length, 1)).collect(), noun)
}

/// From (length, count) pairs; `None` if they have no cells. `noun` names one of the lengths in messages.
pub fn diagram_of_runs(mut runs: Vec<(u32, u32)>, noun: &str) -> Result<Option<Diagram>> {
    runs.retain(|&(_, count)| count > 0);
    let longest = runs.iter().map(|&(length, _)| length).max().unwrap_or(0);
    side(longest.into())?;
    let filled = runs.iter().filter(|&&(length, _)| length > 0);
    let rows = side(filled.map(|&(_, count)| u64::from(count)).sum())?;
    if !runs.is_sorted_by(|before, after| before.0 >= after.0) {
        runs.sort_by(|a, b| b.cmp(a));
        let sorted = excerpt(&Diagram::from_runs(runs).to_string());
        refuse!("a {noun} is longer than the one before it; list the longest first, as in {sorted}");
    }
    Ok((rows > 0).then(|| Diagram::from_runs(runs)))
}

/// From the stack heights of each row, where `None` is an empty row.
pub fn stacked(rows: Vec<Option<Diagram>>) -> Result<Position> {
    for (index, pair) in rows.windows(2).enumerate() {
        let [before, Some(row)] = pair else { continue };
        if before.as_ref().is_none_or(|before| !before.contains(row)) {
            let row = index + 2;
            refuse!("row {row} has a stack taller than the one before it; heights must fall away from the poison");
        }
    }
    let rows: Vec<Diagram> = rows.into_iter().flatten().collect();
    if rows.is_empty() { Err(empty_board()) } else { Ok(Kind::Solid(Solid::from_stacks(&rows)).into()) }
}
