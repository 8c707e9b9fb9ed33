//! Positions in a terminal, with the poison at the bottom left.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};

use super::Stacks;
use crate::position::{Kind, Move, Position, joined, printable};

pub(super) const WINNING: Style = AnsiColor::Green.on_default().bold();
pub(super) const POISON: Style = AnsiColor::Red.on_default().bold();
pub(super) const FAINT: Style = Style::new().dimmed();
const MAX_COLUMNS: usize = 100;
const MAX_LISTED: usize = 200;

/// Marks the `winning` bites of a 2D position, or shows the value that each bite leads to. The text has ANSI styles.
/// `None` if the position is too large.
pub fn draw(position: &Position, winning: &[Move], values: Option<&[(Move, u64)]>) -> Option<String> {
    match (&position.kind, Stacks::of(position)) {
        (_, Some(stacks)) if stacks.heights[0].len() <= MAX_COLUMNS => Some(draw_stacks(&stacks, winning, values)),
        (Kind::Nim(nim), _) if nim.heaps().len() <= MAX_LISTED => {
            let lines = (1..).zip(nim.heaps()).map(|(heap, &size)| format!("  heap {heap}: {}\n", sticks(size)));
            Some(lines.collect())
        }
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

fn sticks(count: u64) -> String {
    if count > MAX_COLUMNS as u64 {
        return count.to_string();
    }
    format!("{} ({count})", "|".repeat(count as usize))
}

/// What a cell of a bar shows.
fn mark(choice: &Move, winning: &[Move], values: &[(Move, u64)]) -> (String, Style) {
    let style = if winning.contains(choice) { WINNING } else { Style::new() };
    match values.binary_search_by(|(known, _)| known.cmp(choice)) {
        Ok(at) => (values[at].1.to_string(), style),
        Err(_) if style == WINNING => ("*".to_owned(), style),
        Err(_) => ("#".to_owned(), style),
    }
}

fn draw_stacks(stacks: &Stacks, winning: &[Move], values: Option<&[(Move, u64)]>) -> String {
    let mut cells: Vec<Vec<(String, Style)>> = Vec::new();
    for (row, heights) in (0..).zip(&stacks.heights) {
        let marks = (0..).zip(heights).map(|(column, height)| {
            if stacks.is_3d {
                return (height.to_string(), Style::new());
            }
            mark(&Move::from_cell(&[row, column]), winning, values.unwrap_or_default())
        });
        cells.push(marks.collect());
    }
    let poison = if stacks.is_3d { stacks.heights[0][0].to_string() } else { "P".to_owned() };
    cells[0][0] = (poison, POISON);
    draw_cells(&cells)
}

/// The first row is at the bottom, and is the longest.
pub(super) fn draw_cells(cells: &[Vec<(String, Style)>]) -> String {
    let columns = cells[0].len();
    let width = cells.iter().flatten().map(|(text, _)| text.len()).fold(columns.to_string().len(), usize::max);
    let mut text = String::new();
    for (row, cells) in cells.iter().enumerate().rev() {
        let cells = cells.iter().map(|(text, style)| format!("{style}{text:>width$}{style:#}"));
        let _ = writeln!(text, "{FAINT}{:>3}{FAINT:#}  {}", row + 1, joined(cells, " "));
    }
    text + &format!("     {FAINT}{}{FAINT:#}\n", joined((1..=columns).map(|column| format!("{column:>width$}")), " "))
}
