//! Finds, by a header's names, the columns that hold the position.

use super::{
    columns::{Meaning, named_cells},
    names::simplified,
};
use crate::{Result, error::refuse};

const ROWS: [&str; 5] = ["rows", "nrows", "numrows", "rowcount", "height"];
const COLUMNS: [&str; 8] = ["columns", "cols", "col", "ncols", "numcols", "columncount", "colcount", "width"];
/// These could be the third side of a box, or something else.
const THIRD_SIDES: [&str; 4] = ["layers", "depth", "length", "thickness"];
/// With 1, 2, 3 and so on behind them, these name row lengths. Unlike `row`, they must be the whole header.
const NUMBERED_ROWS: [&str; 7] = ["r", "length", "len", "l", "lambda", "a", "p"];
/// These name row lengths where they are the whole header.
const LISTED_ROWS: [&str; 4] =
    ["a b c d e f g h i j k l", "p q r s t u", "first second third fourth fifth sixth", "top middle bottom"];

/// `None` if the header names no columns that are known, or not all that are `wanted`.
pub fn meaning_of(header: &[String], wanted: &[String], delimiter: u8) -> Result<Option<Meaning>> {
    let header = named_cells(header);
    let names: Vec<String> = header.iter().map(|name| simplified(name)).collect();
    if !wanted.is_empty() {
        return wanted_meaning(header, &names, wanted);
    }
    let meaning = known_meaning(&names)?;
    // Words with spaces between them are a title, unless they can only be the names of columns.
    let is_one_column = matches!(meaning, Some(Meaning::Position(_) | Meaning::PositionOrLabel(_)));
    if delimiter == b' ' && names.len() > 1 && is_one_column {
        return Ok(None);
    }
    Ok(meaning)
}

/// The one column that has one of these names.
fn find(names: &[String], any_of: &[&str]) -> Result<Option<usize>> {
    let mut found = (0..names.len()).filter(|&column| any_of.contains(&&*names[column]));
    match (found.next(), found.next()) {
        (Some(first), Some(second)) => {
            refuse!(
                "columns {} and {} could both be `{}`; rename one, or choose with --columns",
                first + 1,
                second + 1,
                any_of[0]
            )
        }
        (first, _) => Ok(first),
    }
}

fn sides(names: &[String]) -> Result<Option<[usize; 2]>> {
    let rows = find(names, &ROWS)?;
    let columns = find(names, &COLUMNS)?;
    Ok(rows.zip(columns).map(<[usize; 2]>::from))
}

fn position_column(names: &[String]) -> Result<Option<usize>> {
    if let Some(column) = find(names, &["position"])? {
        return Ok(Some(column));
    }
    // In what `solve` and `stats` print, `positions` is a count.
    if names.iter().any(|name| name == "board" || name == "cells") {
        return Ok(None);
    }
    Ok(find(names, &["positions"]).unwrap_or(None))
}

fn row_columns(names: &[String]) -> Option<Vec<usize>> {
    if let Some(columns) = numbered_columns(names, "row") {
        return Some(columns);
    }
    for stem in NUMBERED_ROWS {
        if let Some(columns) = numbered_columns(names, stem)
            && columns.len() == names.len()
        {
            return Some(columns);
        }
    }
    let is_listed = names.len() > 1 && LISTED_ROWS.iter().any(|list| list.split(' ').take(names.len()).eq(names));
    is_listed.then(|| (0..names.len()).collect())
}

/// The columns named by `stem` and a number, in the order of the numbers, if those are 1, 2, 3 and so on.
fn numbered_columns(names: &[String], stem: &str) -> Option<Vec<usize>> {
    let mut numbered = Vec::new();
    for (column, name) in names.iter().enumerate() {
        if let Some(Ok(number)) = name.strip_prefix(stem).map(str::parse::<u32>) {
            numbered.push((number, column));
        }
    }
    numbered.sort_unstable();
    let count_up = numbered.iter().zip(1..).all(|(&(number, _), expected)| number == expected);
    (count_up && !numbered.is_empty()).then(|| numbered.into_iter().map(|(_, column)| column).collect())
}

/// A board is as often written a×b or p×q.
fn could_be_sides(names: &[String]) -> bool {
    names.len() == 2 && names.iter().all(|name| name.len() == 1)
}

fn known_meaning(names: &[String]) -> Result<Option<Meaning>> {
    if let Some(column) = position_column(names)? {
        return Ok(Some(Meaning::Position(column)));
    }
    Ok(match (find(names, &["board", "boards"])?, row_columns(names), sides(names)?) {
        (Some(column), None, None) => Some(Meaning::Position(column)),
        (Some(column), ..) => Some(Meaning::PositionOrLabel(column)),
        (None, Some(_), Some(_)) => refuse!("the header has both row lengths and sides; choose with --columns"),
        (None, Some(_), None) if could_be_sides(names) => refuse!(
            "`{0}` could be two row lengths or the sides of a board; give --columns {0} for row lengths, or name \
             the sides `rows` and `columns`",
            names.join(",")
        ),
        (None, Some(rows), None) => Some(Meaning::RowLengths(rows)),
        (None, None, Some(_)) if names.iter().any(|name| THIRD_SIDES.contains(&&**name)) => {
            refuse!(
                "the header could give boards or boxes; choose two sides with --columns, or write boxes like 3x3x3 under `position`"
            )
        }
        (None, None, sides) => sides.map(Meaning::Sides),
    })
}

fn wanted_meaning(header: &[String], names: &[String], wanted: &[String]) -> Result<Option<Meaning>> {
    let mut columns = Vec::new();
    for name in wanted {
        let mut column = find(header, &[name.trim()])?;
        if column.is_none() {
            column = find(names, &[&simplified(name)])?;
        }
        let Some(column) = column else { return Ok(None) };
        columns.push(column);
    }
    let chosen: Vec<String> = columns.iter().map(|&column| names[column].clone()).collect();
    Ok(Some(match (&columns[..], sides(&chosen)?) {
        (&[column], _) => Meaning::Position(column),
        ([_, _], Some(sides)) => Meaning::Sides(sides.map(|side| columns[side])),
        _ => Meaning::RowLengths(columns),
    }))
}
