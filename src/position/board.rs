//! What one run of the solver covers.

use std::{fmt, sync::Arc};

use num_prime::nt_funcs::factorize64;

use super::{Cell, Kind, Labels, NamedPoset, Position, Remainder, Shape, Solid, joined};
use crate::error::{Result, refuse};

/// A full board or a shape, stripped of what does not change the game: the order of the axes, and axes of length 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Board {
    Flat {
        short: u32,
        long: u32,
    },
    /// Three or more sides, ascending, each at least 2.
    Box(Cell),
    Poset(Arc<NamedPoset>),
    Shape(Shape),
}

impl Board {
    pub fn with_sides(sides: &[u32]) -> Board {
        let mut sides: Cell = sides.iter().copied().filter(|&side| side > 1).collect();
        sides.sort_unstable();
        match *sides {
            [] => Board::Flat { short: 1, long: 1 },
            [long] => Board::Flat { short: 1, long },
            [short, long] => Board::Flat { short, long },
            _ => Board::Box(sides),
        }
    }

    /// The smallest board that holds the position.
    pub fn around(position: &Position) -> Result<Board> {
        Ok(match &position.kind {
            Kind::Diagram(diagram) => Board::with_sides(&[diagram.rows(), diagram.columns()]),
            Kind::Solid(solid) => Board::with_sides(solid.sides()),
            Kind::Poset(remainder) => Board::Poset(remainder.poset().clone()),
            Kind::Nim(_) | Kind::Tokens(_) => refuse!("{position} has no tables; `chomp query` answers it directly"),
        })
    }

    /// Exactly the positions inside this one: its board if it is full, and otherwise its shape.
    pub fn inside(position: &Position) -> Result<Board> {
        if let Kind::Poset(part) = &position.kind
            && !part.elements().is_full()
        {
            return Ok(Board::Shape(Shape::Part(part.clone())));
        }
        position.as_solid().map_or_else(|| Board::around(position), |solid| Ok(Board::of_solid(&solid)))
    }

    pub fn of_solid(solid: &Solid) -> Board {
        if solid.is_full() { Board::with_sides(solid.sides()) } else { Board::Shape(Shape::of_solid(solid)) }
    }

    /// Its cells; `None` for a poset or a part of one.
    pub fn solid(&self) -> Option<Solid> {
        match self {
            Board::Flat { .. } | Board::Box(_) => Some(Solid::full(&self.sides(), Labels::Coordinates)),
            Board::Shape(Shape::Cells(solid)) => Some(solid.clone()),
            Board::Poset(_) | Board::Shape(Shape::Part(_)) => None,
        }
    }

    /// The largest position inside it.
    pub fn position(&self) -> Position {
        match self {
            Board::Flat { .. } | Board::Box(_) => Position::full(&self.sides()),
            Board::Poset(poset) => Kind::Poset(Remainder::whole(poset.clone())).into(),
            Board::Shape(Shape::Part(part)) => Kind::Poset(part.clone()).into(),
            Board::Shape(Shape::Cells(solid)) => {
                solid.as_diagram().map_or_else(|| Kind::Solid(solid.clone()), Kind::Diagram).into()
            }
        }
    }

    /// The smallest full board that holds it.
    pub fn whole(&self) -> Board {
        match self {
            Board::Shape(Shape::Cells(solid)) => Board::with_sides(solid.sides()),
            Board::Shape(Shape::Part(part)) => Board::Poset(part.poset().clone()),
            _ => self.clone(),
        }
    }

    /// The sides, ascending; a poset or a shape has none.
    pub fn sides(&self) -> Vec<u32> {
        match self {
            Board::Flat { short, long } => vec![*short, *long],
            Board::Box(sides) => sides.to_vec(),
            Board::Poset(_) | Board::Shape(_) => Vec::new(),
        }
    }

    /// Whether the sides of `self` fit, in some order, along ascending `outer` sides.
    pub fn fits_inside(&self, outer: &[u32]) -> bool {
        match self {
            &Board::Flat { short, long } => fits_inside(&[short, long], outer),
            Board::Box(sides) => fits_inside(sides, outer),
            Board::Poset(_) | Board::Shape(_) => false,
        }
    }

    /// The number of positions inside a board of two or three dimensions, by MacMahon's formula; otherwise a lower
    /// bound. Infinite past 10³⁰⁸.
    pub fn least_positions(&self) -> f64 {
        let (a, b, c) = match *self.sides() {
            [] => return 1.0,
            [b, c] => (1, b, c),
            [.., a, b, c] => (a, b, c),
            [_] => unreachable!("a board has at least two sides"),
        };
        let mut count = 1.0;
        for (i, j) in (1..=a).flat_map(|i| (1..=b).map(move |j| (f64::from(i), f64::from(j)))) {
            count *= (i + j + f64::from(c) - 1.0) / (i + j - 1.0);
            if count == f64::INFINITY {
                break;
            }
        }
        count.round() - 1.0
    }

    /// The number of positions inside a 2D board or 3D box, if it fits in 128 bits.
    pub fn exact_positions(&self) -> Option<u128> {
        let (a, b, c) = match *self.sides() {
            _ if self.least_positions() > 1e30 => return None,
            [b, c] => (1, b, c),
            [a, b, c] => (a, b, c),
            _ => return None,
        };
        // Cancelling primes first keeps every step below the result.
        let mut powers = std::collections::BTreeMap::<u64, i64>::new();
        for (i, j) in (1..=a).flat_map(|i| (1..=b).map(move |j| (u64::from(i), u64::from(j)))) {
            for (number, sign) in [(i + j + u64::from(c) - 1, 1), (i + j - 1, -1)] {
                for (prime, power) in factorize64(number) {
                    *powers.entry(prime).or_default() += sign * power as i64;
                }
            }
        }
        Some(powers.into_iter().map(|(prime, power)| u128::from(prime).pow(power as u32)).product::<u128>() - 1)
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Board::Poset(poset) => f.write_str(&poset.title()),
            Board::Shape(shape) => f.write_str(&super::excerpt(&shape.to_string())),
            _ => f.write_str(&joined(self.sides(), "x")),
        }
    }
}

/// Whether a board fits inside another of as many or more dimensions. The sides of both ascend.
pub fn fits_inside(sides: &[u32], outer: &[u32]) -> bool {
    sides.len() <= outer.len() && sides.iter().rev().zip(outer.iter().rev()).all(|(side, limit)| side <= limit)
}

/// The ascending sides of every full board inside one with these sides, in lexicographic order.
pub fn boards_inside(sides: &[u32]) -> impl Iterator<Item = Vec<u32>> + use<> {
    let mut limits = sides.to_vec();
    limits.sort_unstable();
    std::iter::successors(Some(vec![1; limits.len()]), move |sides| {
        let axis = (0..limits.len()).rfind(|&axis| sides[axis] < limits[axis])?;
        let mut next = sides.clone();
        next[axis..].fill(sides[axis] + 1);
        Some(next)
    })
}
