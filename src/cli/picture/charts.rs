//! One square for each full board up to M×N.

use hashbrown::HashSet;
use itertools::iproduct;

use super::svg::{Grid, INK, PAPER, Svg};
use crate::{
    answer::Opening,
    front::Axes,
    position::{Move, joined},
};

/// The most boards in a chart that labels each.
pub const MAX_BOARDS: u64 = 40_000;

/// The commonest bites of the boards that are partly known, either way round. Each has a colour of its own.
const THIN_BITES: [([u32; 2], &str); 7] = [
    ([2, 3], "#4fa3e3"),
    ([3, 3], "#57c785"),
    ([2, 4], "#b08ae0"),
    ([3, 4], "#35c9c9"),
    ([4, 4], "#c3dd4e"),
    ([2, 5], "#f29ad0"),
    ([3, 5], "#8796f5"),
];
const OTHER_PARTIAL: &str = "#b9dcf2";
pub(super) const OPEN: &str = "#e4e4e4";

pub(super) fn partial_colour(moves: &[Move]) -> &'static str {
    let is_among_moves = |bite: &[u32; 2]| {
        let bite = Move::Cell(bite.to_vec());
        moves.contains(&bite) || moves.contains(&bite.transposed())
    };
    THIN_BITES.iter().find(|(bite, _)| is_among_moves(bite)).map_or(OTHER_PARTIAL, |&(_, colour)| colour)
}

/// A row of swatches under a chart of this size, which grows with it so that it can be read at any scale. Returns its
/// height.
pub(super) fn draw_key([width, top]: [f64; 2], svg: &mut Svg) -> f64 {
    let thin = THIN_BITES.iter().map(|([row, column], colour)| (format!("{row},{column}"), *colour));
    let entries: Vec<_> = thin.chain([("other".to_owned(), OTHER_PARTIAL), ("open".to_owned(), OPEN)]).collect();
    let step = width / entries.len() as f64;
    let height = step / 3.0;
    for (place, (name, colour)) in entries.iter().enumerate() {
        let left = step * place as f64;
        svg.rectangle([left, top + 0.2 * height, 0.95 * step, 0.8 * height], colour, name);
        svg.label([left + 0.475 * step, top + 0.6 * height], 0.5 * height, INK, name);
    }
    height
}

/// One square of a chart.
pub(super) struct Square {
    pub row: u32,
    pub column: u32,
    pub moves: Vec<Move>,
    grundy: Option<u64>,
    is_complete: bool,
}

/// Each opening at (rows, columns), and mirrored where that lies in the chart too.
pub(super) fn squares(openings: &[Opening], [rows, columns]: [u32; 2]) -> Vec<Square> {
    let mut squares = Vec::new();
    for opening @ Opening { board, winning_moves, grundy, .. } in openings {
        let is_complete = opening.is_complete();
        squares.push(Square {
            row: board[0],
            column: board[1],
            moves: winning_moves.clone(),
            grundy: *grundy,
            is_complete,
        });
        if board[1] > board[0] {
            let moves = winning_moves.iter().map(Move::transposed).collect();
            squares.push(Square { row: board[1], column: board[0], moves, grundy: *grundy, is_complete });
        }
    }
    squares.retain(|square| square.row <= rows && square.column <= columns);
    squares
}

pub fn openings_svg(openings: &[Opening], sides: [u32; 2], axes: Axes) -> String {
    let grid = Grid { rows: sides[0], columns: sides[1], step: 40.0 };
    let mut svg = Svg::default();
    let squares = squares(openings, sides);
    let open_boards = draw_open_boards(&squares, &grid, &mut svg);
    let has_partial = squares.iter().any(|square| !square.is_complete);
    for Square { row, column, moves, is_complete, .. } in squares {
        let moves: Vec<Move> = moves.iter().map(|choice| axes.apply(choice)).collect();
        let (fill, colour) = match moves.len() {
            _ if !is_complete => (partial_colour(&moves), INK),
            0 | 1 => ("#efe2d2", INK),
            2 => ("#f6a821", INK),
            _ => ("#c2185b", PAPER),
        };
        let others = if is_complete { "" } else { ", and perhaps others" };
        svg.rectangle(grid.square(row, column), fill, format_args!("{row}x{column}: {}{others}", joined(&moves, " ")));
        let [x, y] = grid.centre(row, column);
        for (line, choice) in moves.iter().enumerate() {
            let y = y + 11.5 * (line as f64 - (moves.len() - 1) as f64 / 2.0);
            svg.label([x, y], 10.5, colour, choice.compact().replace(':', ","));
        }
    }
    let order = if axes == Axes::ColumnRow { "column,row" } else { "row,column" };
    let title = format!("Winning openings ({order}) of every board up to {}x{}", sides[0], sides[1]);
    let mut captions = vec![title, "Orange: two winning openings. Crimson: three or more.".to_owned()];
    if has_partial || open_boards > 0 {
        captions.push(
            "Cool colours: partial, since others may win too; see the key. Grey: open, since none is known.".to_owned(),
        );
        let key_height = draw_key(grid.size(), &mut svg);
        return grid.finish_with_room(svg, key_height, &captions);
    }
    grid.finish(svg, &captions)
}

/// Draws the boards that have no square, and counts them.
fn draw_open_boards(squares: &[Square], grid: &Grid, svg: &mut Svg) -> usize {
    let known: HashSet<_> = squares.iter().map(|square| (square.row, square.column)).collect();
    let open: Vec<_> = iproduct!(1..=grid.rows, 1..=grid.columns).filter(|board| !known.contains(board)).collect();
    for &(row, column) in &open {
        svg.rectangle(grid.square(row, column), OPEN, format_args!("{row}x{column}: open"));
    }
    open.len()
}

pub fn grundy_svg(openings: &[Opening], sides: [u32; 2]) -> String {
    let grid = Grid { rows: sides[0], columns: sides[1], step: 32.0 };
    let mut svg = Svg::default();
    let most = openings.iter().filter_map(|opening| opening.grundy).max().unwrap_or(0);
    for Square { row, column, grundy, .. } in squares(openings, sides) {
        let value = grundy.unwrap_or(0);
        let heat = value as f64 / most.max(1) as f64;
        svg.rectangle(grid.square(row, column), &heat_colour(heat), format_args!("{row}x{column}: {value}"));
        svg.label(grid.centre(row, column), 12.0, if heat > 0.55 { PAPER } else { INK }, value);
    }
    grid.finish(
        svg,
        &[
            format!("Grundy values of every board up to {}x{}", sides[0], sides[1]),
            format!("Pale is 0, and darkest is {most}."),
        ],
    )
}

/// From cream through caramel to dark chocolate.
pub fn heat_colour(heat: f64) -> String {
    const STOPS: [[f64; 3]; 3] = [[255.0, 243.0, 214.0], [226.0, 135.0, 54.0], [64.0, 20.0, 24.0]];
    let (from, share) = if heat < 0.5 { (0, 2.0 * heat) } else { (1, 2.0 * heat - 1.0) };
    let [red, green, blue] =
        std::array::from_fn(|i| (STOPS[from][i] * (1.0 - share) + STOPS[from + 1][i] * share) as u8);
    format!("#{red:02x}{green:02x}{blue:02x}")
}
