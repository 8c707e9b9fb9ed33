//! Positions in boxes of any dimension. Divisors and subsets are boxes too, with other names for their cells.

use std::fmt;

use smallvec::{SmallVec, smallvec};

use super::{Cell, Diagram, Move, joined};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Labels {
    Coordinates,
    /// A cell lists the exponents of these primes.
    Divisors(Vec<u64>),
    /// A cell says which members are in.
    Subsets,
}

/// A box without the cells at or beyond its bites.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Solid {
    /// The bounding box; no bite lies on an axis, since that would shorten a side.
    sides: Cell,
    /// The minimal missing cells, sorted.
    bites: Vec<Cell>,
    labels: Labels,
}

/// Whether the bite takes the cell with it.
pub fn reaches(cell: &[u32], bite: &[u32]) -> bool {
    cell.iter().zip(bite).all(|(x, limit)| x >= limit)
}

impl Solid {
    pub fn full(sides: &[u32], labels: Labels) -> Solid {
        Solid { sides: sides.into(), bites: Vec::new(), labels }
    }

    pub fn from_diagram(diagram: &Diagram) -> Solid {
        let bites = diagram.numbered_runs().skip(1).map(|(row, length, _)| smallvec![row, length]).collect();
        Solid { sides: smallvec![diagram.rows(), diagram.columns()], bites, labels: Labels::Coordinates }
    }

    /// From the stack heights of each row; every row must fit inside the one before it.
    pub fn from_stacks(rows: &[Diagram]) -> Solid {
        let sides: Cell = smallvec![rows.len() as u32, rows[0].rows(), rows[0].columns()];
        let mut bites = Vec::new();
        for (i, row) in rows.iter().enumerate() {
            for (j, height) in row.numbered_runs().map(|(j, height, _)| (j, height)).chain([(row.rows(), 0)]) {
                let is_new = i == 0 || rows[i - 1].row_length(j) > height;
                if is_new && j < sides[1] && height < sides[2] {
                    bites.push(smallvec![i as u32, j, height]);
                }
            }
        }
        Solid { sides, bites, labels: Labels::Coordinates }
    }

    pub fn sides(&self) -> &[u32] {
        &self.sides
    }

    pub fn is_full(&self) -> bool {
        self.bites.is_empty()
    }

    /// The least cells of the bounding box that it lacks, sorted.
    pub fn bites(&self) -> &[Cell] {
        &self.bites
    }

    /// Whether it has every cell of another on the same axes.
    pub fn encloses(&self, inner: &Solid) -> bool {
        let fits = inner.sides.iter().zip(&self.sides).all(|(side, limit)| side <= limit);
        fits && !self.bites.iter().any(|bite| inner.contains(bite))
    }

    /// What lies inside a box on the same axes.
    pub fn clipped(&self, limits: &[u32]) -> Solid {
        let sides: Cell = self.sides.iter().zip(limits).map(|(&side, &limit)| side.min(limit)).collect();
        let is_inside = |bite: &&Cell| bite.iter().zip(&sides).all(|(x, side)| x < side);
        let bites = self.bites.iter().filter(is_inside).cloned().collect();
        Solid { sides, bites, labels: self.labels.clone() }
    }

    pub fn labels(&self) -> &Labels {
        &self.labels
    }

    pub fn contains(&self, cell: &[u32]) -> bool {
        cell.iter().zip(&self.sides).all(|(x, side)| x < side) && !self.bites.iter().any(|bite| reaches(cell, bite))
    }

    /// The height of the stack at (i, j) of a 3D position.
    pub fn stack(&self, i: u32, j: u32) -> u32 {
        self.bites.iter().filter(|bite| reaches(&[i, j], bite)).fold(self.sides[2], |height, bite| height.min(bite[2]))
    }

    /// Every cell in lexicographic order, so the poison is first.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + '_ {
        std::iter::successors(Some(smallvec![0; self.sides.len()]), |cell| self.cell_after(cell))
    }

    /// The next cell in that order, after one that need not be there itself.
    pub fn cell_after(&self, cell: &Cell) -> Option<Cell> {
        let mut next = cell.clone();
        for axis in (0..next.len()).rev() {
            next[axis] += 1;
            if self.contains(&next) {
                return Some(next);
            }
            next[axis] = 0;
        }
        None
    }

    /// The axes along which there is more than one cell, shortest first.
    pub fn long_axes(&self) -> SmallVec<[usize; 4]> {
        let mut axes: SmallVec<[usize; 4]> = (0..self.sides.len()).filter(|&axis| self.sides[axis] > 1).collect();
        axes.sort_by_key(|&axis| self.sides[axis]);
        axes
    }

    /// The cell that has `coordinates` on `axes` and 0 elsewhere; `None` if other coordinates are left over.
    pub fn place(&self, axes: &[usize], coordinates: &[u32]) -> Option<Cell> {
        let spare = coordinates.len().saturating_sub(axes.len());
        let mut cell: Cell = smallvec![0; self.sides.len()];
        for (&axis, &x) in axes.iter().rev().zip(coordinates.iter().rev()) {
            cell[axis] = x;
        }
        coordinates[..spare].iter().all(|&x| x == 0).then_some(cell)
    }

    /// If the position is flat, its diagram, whose rows and columns run along [`Solid::long_axes`].
    pub fn flatten(&self) -> Option<Diagram> {
        match *self.long_axes() {
            [] => Some(Diagram::rectangle(1, 1)),
            [axis] => Some(Diagram::rectangle(1, self.sides[axis])),
            [a, b] => {
                let full = Diagram::rectangle(self.sides[a], self.sides[b]);
                Some(self.bites.iter().fold(full, |diagram, bite| diagram.bite(bite[a], bite[b])))
            }
            _ => None,
        }
    }

    pub fn label(&self, cell: &[u32]) -> Move {
        match &self.labels {
            Labels::Coordinates => Move::from_cell(cell),
            Labels::Divisors(primes) => {
                Move::Divisor(primes.iter().zip(cell).map(|(p, &power)| p.pow(power)).product())
            }
            Labels::Subsets => Move::Subset((1..).zip(cell).filter(|&(_, &x)| x > 0).map(|(n, _)| n).collect()),
        }
    }

    /// The move at a cell of this position that is given on its long axes.
    pub fn label_on_long_axes(&self, coordinates: &[u32]) -> Move {
        self.label(&self.place(&self.long_axes(), coordinates).unwrap_or_default())
    }

    /// The move at the cell of the bounding box that is furthest from the poison.
    pub fn far_corner(&self) -> Move {
        let corner: Cell = self.sides.iter().map(|side| side - 1).collect();
        self.label(&corner)
    }

    pub fn poison(&self) -> Move {
        self.label(&vec![0; self.sides.len()])
    }

    pub fn cell_of(&self, choice: &Move) -> Option<Cell> {
        let cell: Cell = match (&self.labels, choice) {
            (Labels::Coordinates, _) => choice.to_cell()?,
            (Labels::Divisors(primes), &Move::Divisor(divisor)) if divisor > 0 => {
                primes.iter().map(|&prime| exponent(prime, divisor)).collect()
            }
            (Labels::Subsets, Move::Subset(members)) => {
                (1..=self.sides.len() as u32).map(|n| u32::from(members.contains(&n))).collect()
            }
            _ => return None,
        };
        (cell.len() == self.sides.len() && self.contains(&cell) && self.label(&cell) == *choice).then_some(cell)
    }

    pub(super) fn play(&self, choice: &Move) -> Option<Solid> {
        self.cell_of(choice).map(|cell| self.clone().bite(cell))
    }

    /// The bounding box, and the moves that lead here from it.
    pub(super) fn write_as_bitten_box(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.labels {
            Labels::Coordinates => f.write_str(&joined(&self.sides, "x"))?,
            Labels::Divisors(_) => write!(f, "divisors:{}", self.far_corner())?,
            Labels::Subsets => {
                write!(f, "subsets:{}", self.sides.len())?;
                for (lost_member, _) in (1..).zip(&self.sides).filter(|&(_, &side)| side == 1) {
                    write!(f, "@{lost_member}")?;
                }
            }
        }
        for bite in &self.bites {
            write!(f, "@{}", self.label(bite).compact())?;
        }
        Ok(())
    }

    fn write_stacks(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut rows = Vec::new();
        for i in 0..self.sides[0] {
            let heights = (0..self.sides[1]).map(|j| self.stack(i, j));
            rows.push(joined(heights.take_while(|&height| height > 0), ","));
        }
        // Without a slash, one row of stacks would read as a 2D position.
        let ending = if rows.len() == 1 { "/" } else { "" };
        write!(f, "{}{ending}", rows.join("/"))
    }

    /// What is left after biting a cell that is still there.
    pub fn bite(mut self, cell: Cell) -> Solid {
        self.bites.retain(|bite| !reaches(bite, &cell));
        match *(0..cell.len()).filter(|&axis| cell[axis] > 0).collect::<Vec<_>>() {
            [axis] => self.sides[axis] = cell[axis],
            _ => self.bites.insert(self.bites.partition_point(|bite| *bite < cell), cell),
        }
        self
    }
}

impl fmt::Display for Solid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MOST_STACKS_SPELLED_OUT: u64 = 10_000;
        match (&self.labels, &*self.sides) {
            (Labels::Coordinates, &[a, b, _]) if u64::from(a) * u64::from(b) <= MOST_STACKS_SPELLED_OUT => {
                self.write_stacks(f)
            }
            _ => self.write_as_bitten_box(f),
        }
    }
}

/// How often a prime divides a positive number.
fn exponent(prime: u64, mut number: u64) -> u32 {
    let mut exponent = 0;
    while number.is_multiple_of(prime) {
        number /= prime;
        exponent += 1;
    }
    exponent
}
