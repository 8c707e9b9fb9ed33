//! Proves a list of the losses inside a 3D box or shape of up to 128 cells, and prints its winning moves. A shape that
//! has none proves the opening that leaves it. This uses only Rust's standard library, and shares nothing with the solver.
//!
//! ```sh
//! rustc -O box_referee.rs
//! chomp export 6x6x6@2:2:2 | ./box_referee 6x6x6@2:2:2
//! ```
//!
//! It goes through every position, and checks that it is listed exactly if no bite takes it to a listed one.

use std::{collections::HashSet, io};

type Cell = [usize; 3];
/// One bit for each cell of the shape.
type Position = u128;

struct Shape {
    /// Each comes after those that it rests on, so the poison is the first.
    cells: Vec<Cell>,
    /// For each cell, what a bite there takes.
    bites: Vec<Position>,
}

fn reaches(outer: Cell, inner: Cell) -> bool {
    (0..3).all(|axis| outer[axis] >= inner[axis])
}

fn triple(text: &str, separator: char) -> Option<Cell> {
    let numbers: Option<Vec<usize>> = text.split(separator).map(|number| number.parse().ok()).collect();
    numbers?.try_into().ok().filter(|cell: &Cell| cell.iter().all(|x| (1..=128).contains(x)))
}

impl Shape {
    /// Reads `6x6x6`, and any bites such as `@2:2:2`.
    fn parse(text: &str) -> Option<Shape> {
        let mut parts = text.split('@');
        let [a, b, c] = triple(parts.next()?, 'x')?;
        let mut cells: Vec<Cell> = (0..a * b * c).map(|n| [n / (b * c) + 1, n / c % b + 1, n % c + 1]).collect();
        for bite in parts {
            let bite = triple(bite, ':')?;
            cells.retain(|&cell| !reaches(cell, bite));
        }
        if !(1..=128).contains(&cells.len()) {
            return None;
        }
        let taken_by = |bite| (0..cells.len()).filter(|&n| reaches(cells[n], bite)).map(|n| 1 << n).sum();
        Some(Shape { bites: cells.iter().map(|&bite| taken_by(bite)).collect(), cells })
    }

    /// Reads stack heights such as `3,2/2,1`; `None` unless they are a position inside the shape.
    fn position(&self, line: &str) -> Option<Position> {
        let mut position = 0;
        for (row, heights) in (1..).zip(line.trim_end().trim_end_matches('/').split('/')) {
            for (column, height) in (1..).zip(heights.split(',')) {
                for layer in 1..=height.parse().ok()? {
                    position |= 1 << self.cells.binary_search(&[row, column, layer]).ok()?;
                }
            }
        }
        let has_gap = (0..self.cells.len()).any(|n| position >> n & 1 == 0 && position & self.bites[n] != 0);
        (position != 0 && !has_gap).then_some(position)
    }

    fn winning_moves(&self, position: Position, losses: &HashSet<Position>) -> impl Iterator<Item = Cell> {
        let present = (1..self.cells.len()).rev().filter(move |n| position >> n & 1 == 1);
        present.filter(move |&n| losses.contains(&(position & !self.bites[n]))).map(|n| self.cells[n])
    }

    /// Checks this position and all that bites from cell `first` on leave of it, once each, and counts them.
    fn check(&self, position: Position, first: usize, losses: &HashSet<Position>) -> Result<u64, String> {
        let is_listed = losses.contains(&position);
        if is_listed == self.winning_moves(position, losses).next().is_some() {
            let cells: Vec<_> =
                (0..self.cells.len()).filter(|n| position >> n & 1 == 1).map(|n| self.cells[n]).collect();
            let fault =
                if is_listed { "is one bite from another listed position" } else { "is a loss, and not listed" };
            return Err(format!("the position with the cells {cells:?} {fault}"));
        }
        let mut count = 1;
        for n in (first..self.cells.len()).filter(|n| position >> n & 1 == 1) {
            count += self.check(position & !self.bites[n], n + 1, losses)?;
        }
        Ok(count)
    }
}

fn prove(name: &str, shape: &Shape) -> Result<String, String> {
    let mut losses = HashSet::new();
    for (number, line) in (1..).zip(io::stdin().lines()) {
        let line = line.map_err(|cause| format!("cannot read the list: {cause}"))?;
        match shape.position(&line) {
            Some(loss) if losses.insert(loss) => {}
            Some(_) => return Err(format!("line {number} is listed twice")),
            None => return Err(format!("line {number} is no position inside {name}; write heights, like 3,2/2,1")),
        }
    }
    let whole = shape.bites[0];
    let positions = shape.check(whole, 1, &losses)?;
    let mut openings: Vec<Cell> = shape.winning_moves(whole, &losses).collect();
    openings.sort_unstable();
    let openings: String = openings.iter().map(|[a, b, c]| format!(" ({a},{b},{c})")).collect();
    let verdict = if openings.is_empty() { format!("{name} is a loss.\n") } else { String::new() };
    let count = losses.len();
    Ok(format!(
        "Proved: these are the {count} losses among {positions} positions.\n{verdict}winning openings:{openings}"
    ))
}

fn main() {
    let name = std::env::args_os().nth(1).and_then(|name| name.into_string().ok()).unwrap_or_default();
    let Some(shape) = Shape::parse(&name) else {
        eprintln!(
            "usage: chomp export P | box_referee P, where P is like 3x3x4 or 6x6x6@2:2:2, with at most 128 cells"
        );
        std::process::exit(2);
    };
    match prove(&name, &shape) {
        Ok(proof) => println!("{proof}"),
        Err(fault) => {
            eprintln!("Rejected: {fault}");
            std::process::exit(1);
        }
    }
}
