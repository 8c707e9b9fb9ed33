//! Positions in a terminal, with the poison at the bottom left.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};

use super::Stacks;
use crate::position::{Kind, Move, Position, joined, printable};

const WINNING: Style = AnsiColor::Green.on_default().bold();
const POISON: Style = AnsiColor::Red.on_default().bold();
const FAINT: Style = Style::new().dimmed();
const MAX_COLUMNS: usize = 100;
const MAX_LISTED: usize = 200;

/// Marks the `winning` bites of a 2D position, or shows the value that each bite leads to. The text has ANSI styles.
/// `None` if the position is too large.
pub fn draw(position: &Position, winning: &[Move], values: Option<&[(Move, u64)]>) -> Option<String> {
    let sticks = |count: u64| {
        if count <= MAX_COLUMNS as u64 {
            format!("{} ({count})", "|".repeat(count as usize))
        } else {
            count.to_string()
        }
    };
    match (&position.kind, Stacks::of(position)) {
        (_, Some(stacks)) if stacks.heights[0].len() <= MAX_COLUMNS => Some(draw_stacks(&stacks, winning, values)),
        (Kind::Nim(nim), _) if nim.heaps().len() <= MAX_LISTED => Some(
            (1..)
                .zip(nim.heaps())
                .fold(String::new(), |text, (heap, &size)| text + &format!("  heap {heap}: {}\n", sticks(size))),
        ),
        (Kind::Tokens(tokens), _) => {
            let [own, other] = tokens.passes;
            let passes = if own.max(other) > 0 {
                format!("; passes: {own} for the mover, {other} for the opponent")
            } else {
                String::new()
            };
            Some(format!("  tokens: {}{passes}\n", sticks(tokens.count)))
        }
        (Kind::Solid(_) | Kind::Poset(_), None) => {
            let mut moves: Vec<Move> = position.unsorted_moves().take(MAX_LISTED + 1).collect();
            moves.sort();
            let names = printable(&joined(&moves, " "));
            (moves.len() <= MAX_LISTED)
                .then(|| format!("  left besides the poison: {}\n", if moves.is_empty() { "nothing" } else { &names }))
        }
        _ => None,
    }
}

fn draw_stacks(stacks: &Stacks, winning: &[Move], values: Option<&[(Move, u64)]>) -> String {
    let cell = |row: usize, column: usize| {
        let choice = Move::from_cell(&[row as u32, column as u32]);
        let value = values
            .and_then(|values| values.binary_search_by(|(known, _)| known.cmp(&choice)).ok().map(|at| values[at].1));
        match (row + column == 0, stacks.is_3d, value) {
            (is_poison, true, _) => {
                (stacks.heights[row][column].to_string(), if is_poison { POISON } else { Style::new() })
            }
            (true, ..) => ("P".to_owned(), POISON),
            (.., Some(value)) => (value.to_string(), if value == 0 { WINNING } else { Style::new() }),
            _ if winning.contains(&choice) => ("*".to_owned(), WINNING),
            _ => ("#".to_owned(), Style::new()),
        }
    };
    let rows = stacks.heights.iter().enumerate();
    let cells: Vec<Vec<(String, Style)>> =
        rows.map(|(row, heights)| (0..heights.len()).map(|column| cell(row, column)).collect()).collect();
    let columns = cells[0].len();
    let width = cells.iter().flatten().map(|(text, _)| text.len()).fold(columns.to_string().len(), usize::max);
    let mut text = String::new();
    for (row, cells) in cells.iter().enumerate().rev() {
        let cells = cells.iter().map(|(text, style)| format!("{style}{text:>width$}{style:#}"));
        let _ = writeln!(text, "{FAINT}{:>3}{FAINT:#}  {}", row + 1, joined(cells, " "));
    }
    text + &format!("     {FAINT}{}{FAINT:#}\n", joined((1..=columns).map(|column| format!("{column:>width$}")), " "))
}
