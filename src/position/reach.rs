//! The part of a position that its positions of few cells lie in.

use hashbrown::HashSet;

use super::{Diagram, Kind, MAX_ELEMENTS, Position, Remainder, Solid};

/// Each makes every later cell slower to find, and a shape with more could not be solved anyway.
const MOST_BITES: usize = 2000;

impl Position {
    /// A position inside this one that holds all those of at most this many cells, poison included. As a rule it has
    /// no other cells than theirs.
    pub(crate) fn reach(&self, most_cells: u64) -> Position {
        let most_cells = most_cells.max(self.poison_cells());
        let kind = match &self.kind {
            Kind::Diagram(diagram) => Kind::Diagram(staircase_inside(diagram, most_cells)),
            Kind::Solid(solid) => Kind::Solid(reach_in_solid(solid, most_cells)),
            Kind::Poset(part) => Kind::Poset(reach_in_poset(part, most_cells - self.poison_cells())),
            Kind::Nim(_) | Kind::Tokens(_) => return self.clone(),
        };
        if kind == self.kind { self.clone() } else { kind.into() }
    }
}

/// Row i, counted from 1, keeps ⌊n/i⌋ cells.
fn staircase_inside(diagram: &Diagram, most_cells: u64) -> Diagram {
    let mut runs = Vec::new();
    for (first, length, count) in diagram.numbered_runs() {
        let mut row = u64::from(first);
        let end = most_cells.min(u64::from(first + count));
        while row < end {
            if runs.len() > MOST_BITES + diagram.runs().len() {
                return diagram.clone();
            }
            let kept = u64::from(length).min(most_cells / (row + 1));
            let run_end = end.min(most_cells / kept);
            runs.push((kept as u32, (run_end - row) as u32));
            row = run_end;
        }
    }
    Diagram::from_runs(runs)
}

/// A position with a cell has the whole box below it.
fn reach_in_solid(solid: &Solid, most_cells: u64) -> Solid {
    let longest = u32::try_from(most_cells).unwrap_or(u32::MAX);
    let mut reach = solid.clipped(&vec![longest; solid.sides().len()]);
    let mut next = solid.cells().next();
    for _ in 0..MAX_ELEMENTS {
        let Some(cell) = next.filter(|_| reach.bites().len() < MOST_BITES) else { break };
        if cell.iter().fold(1u64, |cells, &x| cells.saturating_mul(u64::from(x) + 1)) > most_cells {
            reach = reach.bite(cell.clone());
        }
        next = reach.cell_after(&cell);
    }
    reach
}

fn reach_in_poset(part: &Remainder, most_elements: u64) -> Remainder {
    let poset = part.poset().poset();
    let mut reach = part.elements().clone();
    if most_elements >= reach.count() as u64 {
        return part.clone();
    }
    for element in part.elements().ones() {
        if reach[element] && has_more_below(poset.lower(), element, most_elements as usize) {
            poset.bite(&mut reach, element);
        }
    }
    part.with_elements(reach)
}

/// Whether the element and those below it are more than `most`.
fn has_more_below(lower: &[Vec<u32>], element: usize, most: usize) -> bool {
    let mut seen = HashSet::<u32>::from([element as u32]);
    let mut frontier = vec![element as u32];
    while seen.len() <= most
        && let Some(next) = frontier.pop()
    {
        frontier.extend(lower[next as usize].iter().filter(|&&smaller| seen.insert(smaller)));
    }
    seen.len() > most
}
