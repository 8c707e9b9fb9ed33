//! Positions in boxes of any dimension. Divisors and subsets are boxes too, with other names for their cells.

use std::{fmt, iter::once};

use smallvec::smallvec;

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

fn reaches(cell: &[u32], bite: &[u32]) -> bool {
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
        std::iter::successors(Some(smallvec![0; self.sides.len()]), |cell: &Cell| {
            let mut next = cell.clone();
            for axis in (0..next.len()).rev() {
                next[axis] += 1;
                if self.contains(&next) {
                    return Some(next);
                }
                next[axis] = 0;
            }
            None
        })
    }

    /// The axes along which there is more than one cell, shortest first.
    pub fn long_axes(&self) -> Vec<usize> {
        let mut axes: Vec<usize> = (0..self.sides.len()).filter(|&axis| self.sides[axis] > 1).collect();
        axes.sort_by_key(|&axis| self.sides[axis]);
        axes
    }

    /// The cell that has `coordinates` on `axes` and 0 elsewhere; `None` if other coordinates are left over.
    pub fn place(&self, axes: &[usize], coordinates: &[u32]) -> Option<Cell> {
        let spare = coordinates.len().saturating_sub(axes.len());
        let mut cell: Cell = smallvec![0; self.sides.len()];
        axes.iter().rev().zip(coordinates.iter().rev()).for_each(|(&axis, &x)| cell[axis] = x);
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

    pub fn poison(&self) -> Move {
        self.label(&vec![0; self.sides.len()])
    }

    fn cell_of(&self, choice: &Move) -> Option<Cell> {
        let cell: Cell = match (&self.labels, choice) {
            (Labels::Coordinates, _) => choice.to_cell()?,
            (Labels::Divisors(primes), &Move::Divisor(divisor)) if divisor > 0 => {
                let divides = |p: u64, power| p.checked_pow(power).is_some_and(|factor| divisor % factor == 0);
                primes.iter().map(|&p| (1..).take_while(|&power| divides(p, power)).count() as u32).collect()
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

    pub(super) fn write(&self, f: &mut fmt::Formatter<'_>, as_board: bool) -> fmt::Result {
        const MOST_STACKS_SPELLED_OUT: u64 = 10_000;
        let mut lost_members = Vec::new();
        match (&self.labels, &*self.sides) {
            (Labels::Coordinates, &[a, b, _])
                if !as_board && u64::from(a) * u64::from(b) <= MOST_STACKS_SPELLED_OUT =>
            {
                let row = |i| joined((0..b).map(|j| self.stack(i, j)).take_while(|&height| height > 0), ",");
                return write!(f, "{}{}", joined((0..a).map(row), "/"), if a == 1 { "/" } else { "" });
            }
            (Labels::Coordinates, sides) => f.write_str(&joined(sides, "x"))?,
            (Labels::Divisors(_), sides) => {
                write!(f, "divisors:{}", self.label(&sides.iter().map(|side| side - 1).collect::<Cell>()))?;
            }
            (Labels::Subsets, sides) => {
                lost_members.extend((1..).zip(sides).filter(|&(_, &side)| side == 1).map(|(n, _)| n));
                write!(f, "subsets:{}", sides.len())?;
            }
        }
        let lost_members = lost_members.into_iter().map(|n| Move::Subset(once(n).collect()));
        let mut moves = lost_members.chain(self.bites.iter().map(|bite| self.label(bite)));
        moves.try_for_each(|choice| write!(f, "@{}", choice.compact()))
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
