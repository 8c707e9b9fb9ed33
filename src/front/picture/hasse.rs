//! Hasse diagrams of small posets.

use super::svg::{CHOCOLATE, INK, PAPER, POISON, Svg, WINNING, text_width};
use crate::{
    answer::Answer,
    position::{Kind, Move, Poset, Position},
};

pub const MAX_ELEMENTS: usize = 300;
const FONT: f64 = 13.0;
const ROW: f64 = 70.0;
const BOX: f64 = 24.0;

/// The poison's name, the other elements' moves, and their poset.
fn elements(position: &Position) -> Option<(String, Vec<Move>, Poset)> {
    if position.unsorted_moves().nth(MAX_ELEMENTS).is_some() {
        return None;
    }
    if let Kind::Poset(remainder) = &position.kind {
        let whole = remainder.poset();
        let left = remainder.elements().ones().collect::<Vec<_>>();
        let poison = whole.poison().map_or("(poison)".to_owned(), |poison| poison.to_string());
        return Some((
            poison,
            left.iter().map(|&element| remainder.label(element)).collect(),
            whole.poset().restricted(&left),
        ));
    }
    let solid = position.as_solid()?;
    let (poset, cells) = Poset::of_cells(&solid)?;
    Some((solid.poison().to_string(), cells.iter().map(|cell| solid.label_on_long_axes(cell)).collect(), poset))
}

/// A small poset. The poison is element 0.
pub struct Order {
    pub names: Vec<String>,
    /// Of the elements from 1 on.
    pub moves: Vec<Move>,
    /// For each element, those just under it.
    pub covers: Vec<Vec<usize>>,
    /// The elements of each level, from the poison up.
    pub rows: Vec<Vec<usize>>,
}

impl Order {
    /// `None` if it has too many elements to draw.
    pub fn of(position: &Position) -> Option<Order> {
        let (poison, moves, poset) = elements(position)?;
        let names = [poison].into_iter().chain(moves.iter().map(Move::to_string)).collect();
        let mut covers = vec![Vec::new()];
        for lower in poset.lower() {
            covers.push(if lower.is_empty() {
                vec![0]
            } else {
                lower.iter().map(|&smaller| smaller as usize + 1).collect()
            });
        }
        let mut rows = vec![vec![0]];
        for (element, level) in (1..).zip(poset.levels()) {
            rows.resize(rows.len().max(level + 2), Vec::new());
            rows[level + 1].push(element);
        }
        Some(Order { names, moves, covers, rows })
    }
}

pub fn draw(answer: &Answer, captions: &[String]) -> Option<String> {
    let Order { names, moves, covers, mut rows } = Order::of(&answer.position)?;
    let widths: Vec<f64> = names.iter().map(|name| text_width(name, FONT) + 14.0).collect();
    let slot = widths.iter().copied().fold(0.0, f64::max) + 14.0;
    let width = slot * rows.iter().map(Vec::len).max()? as f64;
    let top = rows.len() - 1;
    let mut centres = vec![[0.0; 2]; names.len()];
    for (level, row) in rows.iter_mut().enumerate() {
        // Placing each element over the middle of those it covers avoids most crossings.
        row.sort_by(|&a, &b| middle(&covers[a], &centres).total_cmp(&middle(&covers[b], &centres)));
        for (place, &element) in row.iter().enumerate() {
            centres[element] = [
                width / 2.0 + slot * (place as f64 - (row.len() - 1) as f64 / 2.0),
                ROW * (top - level) as f64 + BOX / 2.0,
            ];
        }
    }
    let mut svg = Svg::default();
    for (element, lower) in covers.iter().enumerate() {
        for &smaller in lower {
            svg.polygon(&[centres[element], centres[smaller]], "none");
        }
    }
    for (element, (name, &[x, y])) in names.iter().zip(&centres).enumerate() {
        let (fill, colour) = match element {
            0 => (POISON, PAPER),
            _ if answer.winning_moves.contains(&moves[element - 1]) => (WINNING, INK),
            _ => (CHOCOLATE, PAPER),
        };
        svg.rectangle([x - widths[element] / 2.0, y - BOX / 2.0, widths[element], BOX], fill, name);
        svg.label([x, y], FONT, colour, name);
    }
    Some(svg.finish([width, ROW * top as f64 + BOX], captions))
}

fn middle(elements: &[usize], centres: &[[f64; 2]]) -> f64 {
    elements.iter().map(|&element| centres[element][0]).sum::<f64>() / elements.len() as f64
}
