//! The losses of three rows in Friedman and Landsberg's coordinates: how far the second row passes the third, against
//! how far the first passes the second.

use std::collections::BTreeMap;

use super::{
    charts::heat_colour,
    svg::{INK, Svg},
};

/// Points are gathered into this many squares a side, which bounds the picture's size.
const MOST_SQUARES: u32 = 400;
const SIDE: f64 = 600.0;
const AXIS: f64 = 44.0;

pub struct Scatter {
    /// The longest first row.
    length: u32,
    third_row: Option<u32>,
    /// Cells along the side of one square.
    step: u32,
    /// For each square that has a loss, the longest third row among them.
    squares: BTreeMap<[u32; 2], u32>,
    losses: u64,
}

impl Scatter {
    pub fn new(length: u32, third_row: Option<u32>) -> Scatter {
        let step = (length - third_row.unwrap_or(0) + 1).div_ceil(MOST_SQUARES);
        Scatter { length, third_row, step, squares: BTreeMap::new(), losses: 0 }
    }

    pub fn add(&mut self, [first, second, third]: [u32; 3]) {
        let longest = self.squares.entry([(second - third) / self.step, (first - second) / self.step]).or_default();
        *longest = third.max(*longest);
        self.losses += 1;
    }

    pub fn svg(&self) -> String {
        let squares = self.squares.keys().flatten().max().map_or(1, |most| most + 1).max(10);
        let size = SIDE / f64::from(squares);
        let mut svg = Svg::default();
        let longest_third = self.squares.values().copied().max().unwrap_or(0);
        svg.polygon(&[[AXIS, 0.0], [AXIS, SIDE], [AXIS + SIDE, SIDE], [AXIS, SIDE]], "none");
        for (&[x, y], &third) in &self.squares {
            let heat = if self.third_row.is_some() {
                1.0
            } else {
                0.25 + 0.75 * f64::from(third) / f64::from(longest_third.max(1))
            };
            svg.dot(
                [AXIS + size * (f64::from(x) + 0.5), SIDE - size * (f64::from(y) + 0.5)],
                (size / 2.0).clamp(1.0, 4.0),
                &heat_colour(heat),
            );
        }
        let extent = squares * self.step;
        let tick = (0..)
            .flat_map(|power| [1, 2, 5].map(|digit| digit * 10u32.pow(power)))
            .find(|tick| extent / tick <= 10)
            .unwrap_or(1);
        for value in (0..extent).step_by(tick as usize) {
            let along = size * (f64::from(value) / f64::from(self.step) + 0.5);
            svg.label([AXIS + along, SIDE + 12.0], 11.0, INK, value);
            svg.label([AXIS / 2.0, SIDE - along], 11.0, INK, value);
        }
        let (subject, shade) = match self.third_row {
            Some(third) => (format!(" with r = {third}"), String::new()),
            None => (String::new(), format!(" Darker is a longer third row, up to {longest_third}.")),
        };
        let title = format!("The {} losses (p,q,r){subject} inside 3x{}", self.losses, self.length);
        svg.finish([AXIS + SIDE, SIDE + 20.0], &[title, format!("Across: q − r. Up: p − q.{shade}")])
    }
}
