//! The known openings of more boards than can be labelled. Each board is a speck, so that the rays of thin bites show.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    charts::{OPEN, draw_key, partial_colour, squares},
    svg::{INK, Svg},
};
use crate::answer::Opening;

/// Of the plot, in pixels, whatever its numbers of rows and columns.
const SIDE: u32 = 1000;
const AXIS: f64 = 64.0;
const LEAST_SPECK: u32 = 2;
const TICKS: u32 = 10;

pub fn atlas_svg(openings: &[Opening], [rows, columns]: [u32; 2]) -> String {
    let pixel = |length: u32, most: u32| (u64::from(length) * u64::from(SIDE) / u64::from(most)) as u32;
    let speck = [columns, rows].map(|most| SIDE.div_ceil(most).max(LEAST_SPECK));
    let mut by_colour = BTreeMap::<&str, BTreeSet<[u32; 2]>>::new();
    for square in squares(openings, [rows, columns]) {
        let corner = [pixel(square.column - 1, columns), SIDE - pixel(square.row, rows)];
        by_colour.entry(partial_colour(&square.moves)).or_default().insert(corner);
    }
    let mut plot = Svg::default();
    plot.specks([[0, 0]].into_iter(), [SIDE; 2], OPEN);
    // Rays lie close together, so the sparse ones go on top.
    let mut layers: Vec<_> = by_colour.into_iter().collect();
    layers.sort_by_key(|&(colour, ref corners)| (colour != partial_colour(&[]), std::cmp::Reverse(corners.len())));
    for (colour, corners) in layers {
        plot.specks(corners.into_iter(), speck, colour);
    }
    let side = f64::from(SIDE);
    for tick in 1..=TICKS {
        let [row, column] =
            [rows, columns].map(|most| (u64::from(most) * u64::from(tick)).div_ceil(TICKS.into()) as u32);
        plot.label([-AXIS / 2.0, side - f64::from(pixel(row, rows))], 14.0, INK, row);
        plot.label([f64::from(pixel(column, columns)), side + 14.0], 14.0, INK, column);
    }
    let mut svg = Svg::default();
    svg.place(plot, [AXIS, 0.0]);
    let [width, height] = [AXIS + side + AXIS / 2.0, side + 28.0];
    let key_height = draw_key([width, height], &mut svg);
    let captions = [
        format!("Known winning openings of the boards up to {rows}x{columns}"),
        "Rows go up, and columns to the right. A board has the colour of a bite that wins it, either way round."
            .to_owned(),
    ];
    svg.finish([width, height + key_height], &captions)
}
