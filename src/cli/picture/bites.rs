//! The bites of one full board, each as winning, refuted or open, in a terminal and as SVG.

use std::{collections::BTreeMap, fmt::Write};

use anstyle::Style;

use super::{
    svg::{self, Grid, INK, PAPER, Svg},
    text::{FAINT, POISON, WINNING, draw_cells},
};
use crate::{
    Bite, BiteStatus, Position,
    front::Axes,
    position::{Cell, Solid, joined},
    units::duration,
};

/// Only this corner is drawn. The thin bites lie in it, and they are the ones that are decided.
const MOST_CELLS_A_SIDE: u32 = 100;
const MOST_LAYERS: usize = 40;
/// The letter for an open bite that takes less than this many seconds.
const COSTS: [(f64, &str, &str); 5] = [
    (60.0, "s", "seconds"),
    (3600.0, "m", "minutes"),
    (86_400.0, "h", "hours"),
    (31_557_600.0, "d", "days"),
    (f64::INFINITY, "y", "years"),
];
const REFUTED_COLOUR: &str = "#b9a291";
const OPEN_COLOUR: &str = "#e4e4e4";

/// A layer is the cells that differ only in their first two coordinates.
pub struct Layers {
    name: String,
    solid: Option<Solid>,
    /// By the further coordinates: the bites, each with its row and column from 0.
    layers: BTreeMap<Cell, Vec<([u32; 2], Bite)>>,
    counts: [usize; 3],
}

impl Layers {
    pub fn of(board: &Position) -> Layers {
        Layers { name: board.brief(), solid: board.as_solid(), layers: BTreeMap::new(), counts: [0; 3] }
    }

    pub fn add(&mut self, bite: &Bite) {
        self.counts[bite.status as usize] += 1;
        let Some(mut cell) = self.solid.as_ref().and_then(|solid| solid.cell_of(&bite.bite)) else { return };
        cell.resize(cell.len().max(2), 0);
        if cell[0].max(cell[1]) < MOST_CELLS_A_SIDE {
            self.layers.entry(cell[2..].into()).or_default().push(([cell[0], cell[1]], bite.clone()));
        }
        if self.layers.len() > MOST_LAYERS {
            self.layers.pop_last();
        }
    }

    pub fn tally(&self) -> String {
        let [winning, refuted, open] = self.counts;
        format!("The bites of {}: {winning} winning, {refuted} refuted, {open} open", self.name)
    }

    /// The rows and columns that are drawn of each layer.
    fn size(&self) -> [u32; 2] {
        let sides = self.solid.as_ref().map_or(&[][..], Solid::sides);
        [0, 1].map(|axis| sides.get(axis).map_or(1, |&side| side.min(MOST_CELLS_A_SIDE)))
    }

    /// Each with its caption, and whether it has the poison.
    fn each(&self) -> impl Iterator<Item = (String, bool, &[([u32; 2], Bite)])> {
        self.layers.iter().map(|(further, bites)| {
            let numbers = joined(further.iter().map(|x| x + 1), ",");
            let caption = if further.is_empty() { String::new() } else { format!("layer {numbers}") };
            (caption, further.iter().all(|&x| x == 0), &bites[..])
        })
    }

    fn key(&self, refuted: &str) -> Vec<String> {
        let costs = COSTS.map(|(_, letter, unit)| format!("{letter} {unit}"));
        let mut key = vec![format!("* winning; {refuted} refuted; open, and to decide it takes: {}", costs.join(", "))];
        if self.layers.values().map(Vec::len).sum::<usize>() < self.counts.iter().sum() {
            key.push("Only the part that is nearest to the poison is drawn.".to_owned());
        }
        key
    }
}

fn cost_letter(bite: &Bite) -> &'static str {
    let seconds = bite.estimated_seconds.unwrap_or_default();
    COSTS.iter().find(|(most, ..)| seconds < *most).map_or("y", |(_, letter, _)| letter)
}

/// With ANSI styles.
pub fn text(layers: &Layers) -> String {
    let [rows, columns] = layers.size().map(|side| side as usize);
    let mut text = String::new();
    for (caption, _, bites) in layers.each() {
        let mut cells = vec![vec![("P".to_owned(), POISON); columns]; rows];
        for ([row, column], bite) in bites {
            let (mark, style) = match bite.status {
                BiteStatus::Winning => ("*", WINNING),
                BiteStatus::Refuted => (".", FAINT),
                BiteStatus::Open => (cost_letter(bite), Style::new()),
            };
            cells[*row as usize][*column as usize] = (mark.to_owned(), style);
        }
        if !caption.is_empty() {
            let _ = writeln!(text, "{caption}");
        }
        text += &draw_cells(&cells);
    }
    text + &layers.key(".").join("\n") + "\n"
}

/// The layers stand side by side. A hint gives each bite's evidence or cost, with 2D cells on these axes.
pub fn svg(layers: &Layers, axes: Axes) -> String {
    let [rows, columns] = layers.size();
    let grid = Grid { rows, columns, step: 24.0 };
    let [width, height] = grid.size();
    let mut svg = Svg::default();
    for (place, (caption, has_poison, bites)) in (0..).zip(layers.each()) {
        let mut layer = Svg::default();
        if has_poison {
            layer.rectangle(grid.square(1, 1), svg::POISON, "poison");
            layer.label(grid.centre(1, 1), 13.0, PAPER, "P");
        }
        for ([row, column], bite) in bites {
            let (fill, mark) = match bite.status {
                BiteStatus::Winning => (svg::WINNING, "*"),
                BiteStatus::Refuted => (REFUTED_COLOUR, "x"),
                BiteStatus::Open => (OPEN_COLOUR, cost_letter(bite)),
            };
            let reason = bite.evidence.clone().or(bite.estimated_seconds.map(duration)).unwrap_or_default();
            let hint = format!("{}: {}; {reason}", axes.apply(&bite.bite), bite.status);
            layer.rectangle(grid.square(row + 1, column + 1), fill, hint);
            layer.label(grid.centre(row + 1, column + 1), 12.0, INK, mark);
        }
        grid.number_axes(&mut layer);
        layer.label([width / 2.0, height + 6.0], 12.0, INK, caption);
        svg.place(layer, [width * f64::from(place), 0.0]);
    }
    let captions = [vec![layers.tally()], layers.key("x")].concat();
    svg.finish([width * layers.layers.len() as f64, height + 12.0], &captions)
}
