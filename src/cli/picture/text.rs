//! Positions in a terminal, with the poison at the bottom left.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use itertools::Itertools;

use super::Stacks;
use crate::{
    front::picture::hasse::Order,
    position::{Kind, Move, Position, joined, printable},
};

pub(super) const WINNING: Style = AnsiColor::Green.on_default().bold();
pub(super) const POISON: Style = AnsiColor::Red.on_default().bold();
pub(super) const FAINT: Style = Style::new().dimmed();
const MAX_COLUMNS: usize = 100;
const MAX_LISTED: usize = 200;
const MAX_LAYERS: u32 = 16;
const SCREEN_WIDTH: usize = 80;

/// Marks the `winning` moves, or in 2D shows the value that each bite leads to. The text has ANSI styles.
/// `None` if the position is too large.
pub fn draw(position: &Position, winning: &[Move], values: Option<&[(Move, u64)]>) -> Option<String> {
    match (&position.kind, Stacks::of(position)) {
        (_, Some(stacks)) if stacks.heights[0].len() > MAX_COLUMNS => None,
        (_, Some(stacks)) if stacks.is_3d => Some(draw_box(&stacks, winning)),
        (_, Some(stacks)) => Some(draw_layer(&stacks, None, winning, values.unwrap_or_default())),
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
            Order::of(position).filter(|order| order.moves.len() <= MAX_LISTED).map(|order| draw_order(&order, winning))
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

/// A bar, or one layer of a box, counted from 0.
fn draw_layer(stacks: &Stacks, layer: Option<u32>, winning: &[Move], values: &[(Move, u64)]) -> String {
    let mut cells: Vec<Vec<(String, Style)>> = Vec::new();
    for (row, heights) in (0..).zip(&stacks.heights) {
        let length = heights.iter().take_while(|&&height| height > layer.unwrap_or(0)).count() as u32;
        let cell = |column| Move::from_cell(&[row, column].into_iter().chain(layer).collect::<Vec<_>>());
        cells.extend((length > 0).then(|| (0..length).map(|column| mark(&cell(column), winning, values)).collect()));
    }
    if layer.unwrap_or(0) == 0 {
        cells[0][0] = ("P".to_owned(), POISON);
    }
    draw_cells(&cells)
}

/// Its layers side by side, or if they are too many, the height of each stack.
fn draw_box(stacks: &Stacks, winning: &[Move]) -> String {
    const AXES: &str = "  A cell is (row, column, layer). Rows go up, and columns to the right.";
    let layers = stacks.heights[0][0];
    if layers > MAX_LAYERS {
        let row_of = |heights: &Vec<u32>| heights.iter().map(|height| (height.to_string(), Style::new())).collect();
        let mut cells: Vec<Vec<_>> = stacks.heights.iter().map(row_of).collect();
        cells[0][0].1 = POISON;
        return format!(
            "{}{AXES}\n  Each number is the layers of a stack. The poison is (1,1,1).\n",
            draw_cells(&cells)
        );
    }
    let block = |layer| format!("{}     layer {}", draw_layer(stacks, Some(layer), winning, &[]), layer + 1);
    let blocks: Vec<String> = (0..layers).map(block).collect();
    let width = blocks.iter().flat_map(|block| block.lines()).map(visible_width).max().unwrap_or(0) + 1;
    let bands = blocks.chunks((SCREEN_WIDTH / width).max(1)).map(|band| side_by_side(band, width));
    format!("{}{AXES} P is the poison.\n", bands.collect::<String>())
}

fn visible_width(line: &str) -> usize {
    anstream::adapter::strip_str(line).map(str::len).sum()
}

/// They stand on one line, each in a column of this width. The first is the tallest.
fn side_by_side(blocks: &[String], width: usize) -> String {
    let mut text = String::new();
    for from_bottom in (0..blocks[0].lines().count()).rev() {
        let parts = blocks.iter().map(|block| block.lines().nth_back(from_bottom).unwrap_or_default());
        let padded: String = parts.map(|part| part.to_owned() + &" ".repeat(width - visible_width(part))).collect();
        let _ = writeln!(text, "{}", padded.trim_end());
    }
    text
}

/// From the top down, each element with those just under it.
fn draw_order(Order { names, moves, covers, rows }: &Order, winning: &[Move]) -> String {
    let name = |&element: &usize| printable(&names[element]);
    let in_order =
        |elements: &[usize]| elements.iter().copied().sorted_by_key(|&element| moves.get(element.wrapping_sub(1)));
    let mut text = String::new();
    for element in rows[1..].iter().rev().flat_map(|row| in_order(row)) {
        let (sign, style) = if winning.contains(&moves[element - 1]) { ('*', WINNING) } else { (' ', Style::new()) };
        let lower = joined(in_order(&covers[element]).map(|lower| name(&lower)), ", ");
        let _ = writeln!(text, "  {style}{sign} {}{style:#} {FAINT}is above{FAINT:#} {lower}", name(&element));
    }
    let _ = writeln!(text, "  {POISON}P {}{POISON:#}", name(&0));
    let left = printable(&joined(moves.iter().sorted(), " "));
    text + &format!("  left besides the poison: {}\n", if moves.is_empty() { "nothing" } else { &left })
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
