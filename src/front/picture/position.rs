//! One position with its winning moves, as SVG.

use super::{
    MAX_SIDE, Stacks, hasse,
    svg::{CHOCOLATE, Grid, INK, PAPER, POISON, Svg, WINNING},
};
use crate::{
    answer::Answer,
    error::{Result, refuse},
    front::Axes,
    position::{Kind, Move, Outcome, joined},
};

const MAX_CUBES: u64 = 20_000;

/// The caption gives 2D cells on these axes.
pub fn position_svg(answer: &Answer, axes: Axes) -> Result<String> {
    let moves = answer.winning_moves.iter().map(|choice| axes.apply(choice));
    let verdict = match answer.outcome {
        Outcome::Win => format!("The player to move wins with {}", joined(moves, " or ")),
        Outcome::Loss => "The player to move loses".to_owned(),
    };
    let mut captions = vec![answer.position.brief(), verdict];
    if !answer.is_complete() {
        captions.push(super::PARTIAL.to_owned());
    }
    let drawn = match (&answer.position.kind, Stacks::of(&answer.position)) {
        (_, Some(stacks)) if stacks.is_3d => isometric(&stacks, &answer.winning_moves, &captions),
        (_, Some(stacks)) => Some(bar(&stacks, &answer.winning_moves, &captions)),
        (Kind::Nim(nim), _) => heaps(nim.heaps(), &answer.winning_moves, &captions),
        (Kind::Tokens(tokens), _) => heaps(&[tokens.count], &answer.winning_moves, &captions),
        _ => hasse::draw(answer, &captions),
    };
    let Some(svg) = drawn else {
        let cubes = MAX_CUBES;
        let elements = hasse::MAX_ELEMENTS;
        refuse!(
            "the position is too large to draw; the limits are {MAX_SIDE} cells a side, {cubes} cubes and {elements} elements"
        )
    };
    Ok(svg)
}

fn bar(stacks: &Stacks, winning: &[Move], captions: &[String]) -> String {
    let grid = Grid { rows: stacks.heights.len() as u32, columns: stacks.heights[0].len() as u32, step: 30.0 };
    let mut svg = Svg::default();
    for (row, column) in
        (1..).zip(&stacks.heights).flat_map(|(row, cells)| (1..=cells.len() as u32).map(move |column| (row, column)))
    {
        let choice = Move::Cell(vec![row, column]);
        let (fill, mark) = match (row + column == 2, winning.contains(&choice)) {
            (true, _) => (POISON, Some(("P", PAPER))),
            (_, true) => (WINNING, Some(("★", INK))),
            _ => (CHOCOLATE, None),
        };
        svg.rectangle(grid.square(row, column), fill, format_args!("row {row}, column {column}"));
        if let Some((text, colour)) = mark {
            svg.label(grid.centre(row, column), 16.0, colour, text);
        }
    }
    grid.finish(svg, captions)
}

/// A row for each heap; a winning move is marked on the last stone that it takes.
fn heaps(sizes: &[u64], winning: &[Move], captions: &[String]) -> Option<String> {
    let longest = sizes.iter().copied().max().filter(|&size| size.max(sizes.len() as u64) <= MAX_SIDE.into())?;
    let grid = Grid { rows: sizes.len() as u32, columns: longest as u32, step: 26.0 };
    let mut svg = Svg::default();
    for (heap, size, stone) in
        (1..).zip(sizes).flat_map(|(heap, &size)| (1..=size).map(move |stone| (heap, size, stone)))
    {
        let count = size - stone + 1;
        let wins = winning.contains(&Move::Stones { heap, count }) || winning.contains(&Move::Take(count));
        svg.rectangle(
            grid.square(heap, stone as u32),
            if wins { WINNING } else { CHOCOLATE },
            format_args!("take {count}"),
        );
    }
    Some(grid.finish(svg, captions))
}

/// Seen from the far corner, where the bites are. The poison is at the back, so a winning bite may be hidden too;
/// then the cubes that it removes are tinted.
fn isometric(stacks: &Stacks, winning: &[Move], captions: &[String]) -> Option<String> {
    const STEP: f64 = 28.0;
    const SHADES: [[&str; 3]; 4] = [
        ["#a9714b", "#7b4a2d", "#5c3520"],
        ["#f0566a", POISON, "#a31b2d"],
        ["#6fdca5", WINNING, "#238a58"],
        ["#d5ecd0", "#b3d4ad", "#8fb58a"],
    ];
    let heights = &stacks.heights;
    if heights.iter().flatten().map(|&height| u64::from(height)).sum::<u64>() > MAX_CUBES {
        return None;
    }
    let rows = heights.len() as f64;
    let columns = heights[0].len() as f64;
    let tallest = f64::from(heights[0][0]);
    let point = |[i, j, k]: [u32; 3]| {
        let [i, j, k] = [i, j, k].map(f64::from);
        [(j - i + rows) * STEP * 0.866 + 14.0, ((i + j) / 2.0 - k + tallest) * STEP + 20.0]
    };
    let bites: Vec<_> = winning.iter().filter_map(Move::to_cell).collect();
    let mut svg = Svg::default();
    for (i, j, height) in (0..).zip(heights).flat_map(|(i, row)| (0..).zip(row).map(move |(j, &height)| (i, j, height)))
    {
        for k in 0..height {
            let shade = match [i, j, k] {
                [0, 0, 0] => 1,
                cell if bites.iter().any(|bite| bite[..] == cell) => 2,
                cell if bites.first().is_some_and(|bite| bite.iter().zip(cell).all(|(&from, x)| x >= from)) => 3,
                _ => 0,
            };
            let faces = [
                [[0, 0, 1], [1, 0, 1], [1, 1, 1], [0, 1, 1]],
                [[1, 0, 0], [1, 1, 0], [1, 1, 1], [1, 0, 1]],
                [[0, 1, 0], [1, 1, 0], [1, 1, 1], [0, 1, 1]],
            ];
            for (face, fill) in faces.into_iter().zip(SHADES[shade]) {
                svg.polygon(&face.map(|[a, b, c]| point([i + a, j + b, k + c])), fill);
            }
        }
    }
    for (name, end, [dx, dy]) in [
        ("i", [rows as u32, 0, 0], [-10.0, 6.0]),
        ("j", [0, columns as u32, 0], [10.0, 6.0]),
        ("k", [0, 0, tallest as u32], [0.0, -12.0]),
    ] {
        let [x, y] = point(end);
        svg.label([x + dx, y + dy], 13.0, INK, name);
    }
    let legend = winning.first().map(|bite| format!("Green: what {bite} removes"));
    let size = [(rows + columns) * STEP * 0.866 + 28.0, ((rows + columns) / 2.0 + tallest) * STEP + 24.0];
    Some(svg.finish(size, &[captions, legend.as_slice()].concat()))
}
