//! A position that is no full board, as the bound of all the positions inside it.

use std::fmt;

use super::{Cell, Diagram, Remainder, Solid, placement::Placement};
use crate::bits::hash_words;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shape {
    /// With ascending sides of at least 2. Mirror images and other turns of it give the same.
    Cells(Solid),
    Part(Remainder),
}

impl Shape {
    pub fn of_solid(solid: &Solid) -> Shape {
        Shape::Cells(solid.turned_as_shape())
    }

    /// Tells it from the other shapes of the same box or poset.
    pub fn fingerprint(&self) -> u64 {
        match self {
            Shape::Cells(solid) => hash_words(solid.bites().iter().flatten().map(|&x| x.into())),
            Shape::Part(part) => {
                let poset = part.poset().poset();
                hash_words([part.elements().ones().map(|element| poset.key(element)).fold(0, u64::wrapping_add)])
            }
        }
    }

    /// What a table calls it. That leaves out the directory of a poset's file.
    pub fn title(&self) -> String {
        let text = self.to_string();
        match self {
            Shape::Cells(_) => text,
            Shape::Part(part) => text.replacen(&part.poset().title(), &part.poset().short_title(), 1),
        }
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Shape::Cells(solid) => solid.write_as_bitten_box(f),
            Shape::Part(part) => part.fmt(f),
        }
    }
}

/// What a shape has to do with the openings of the full boards inside its bounding box.
impl Solid {
    /// The one of its turns that stands for all.
    pub fn turned_as_shape(&self) -> Solid {
        let turns = Placement::all(self, self.long_axes().len()).into_iter().map(|placement| placement.apply(self));
        let ascending = turns.filter(|turn| turn.sides().is_sorted());
        ascending.min_by(|a, b| a.bites().cmp(b.bites())).expect("the first placement has ascending sides")
    }

    /// What one bite leaves of a full box.
    pub fn bitten_box(sides: &[u32], bite: &[u32]) -> Solid {
        Solid::full(sides, super::Labels::Coordinates).bite(bite.into())
    }

    /// From a stored description; `None` unless each bite takes a cell that is still there, and shortens no side.
    pub fn with_bites(sides: &[u32], bites: &[impl AsRef<[u32]>]) -> Option<Solid> {
        let mut solid = Solid::full(sides, super::Labels::Coordinates);
        for bite in bites.iter().map(AsRef::as_ref) {
            if bite.len() != sides.len() || !solid.contains(bite) || !is_off_axes(bite) {
                return None;
            }
            solid = solid.bite(bite.into());
        }
        sides.iter().all(|&side| side > 1).then_some(solid)
    }

    /// Of the box with these sides, exactly the bites up to this cell leave a position inside the shape.
    pub fn fattest_bite_inside(&self, sides: &[u32]) -> Option<Cell> {
        if sides.iter().zip(self.sides()).any(|(side, limit)| side > limit) {
            return None;
        }
        let mut fattest: Cell = sides.iter().map(|side| side - 1).collect();
        for missing in self.bites().iter().filter(|missing| missing.iter().zip(sides).all(|(x, side)| x < side)) {
            for (x, &limit) in fattest.iter_mut().zip(missing) {
                *x = limit.min(*x);
            }
        }
        Some(fattest)
    }

    /// Calls `visit(sides, bite)` for each box with sides of at least 2, and each bite off its axes that leaves a
    /// position inside the shape. Both come in lexicographic order.
    pub fn for_each_bitten_box<E>(&self, mut visit: impl FnMut(&[u32], &[u32]) -> Result<(), E>) -> Result<(), E> {
        let mut sides: Cell = self.sides().iter().map(|_| 2).collect();
        let mut axis = 0;
        loop {
            // A larger box has no fatter bite, so the search along an axis ends with the first box that has none.
            if let Some(fattest) = self.fattest_bite_inside(&sides).filter(|bite| is_off_axes(bite)) {
                let thinner: Cell = fattest.iter().map(|x| x + 1).collect();
                for bite in Solid::full(&thinner, super::Labels::Coordinates).cells().filter(|bite| is_off_axes(bite)) {
                    visit(&sides, &bite)?;
                }
                axis = sides.len() - 1;
            } else if axis == 0 {
                return Ok(());
            } else {
                sides[axis] = 2;
                axis -= 1;
            }
            sides[axis] += 1;
        }
    }

    /// For a solid with two sides: rows along the first, whichever is longer.
    pub fn as_diagram(&self) -> Option<Diagram> {
        let &[rows, columns] = self.sides() else { return None };
        let mut diagram = Diagram::rectangle(rows, columns);
        for bite in self.bites() {
            diagram = diagram.bite(bite[0], bite[1]);
        }
        Some(diagram)
    }
}

/// A bite on an axis leaves a full box, which the next player wins unless it is the poison alone.
pub fn is_off_axes(bite: &[u32]) -> bool {
    bite.iter().filter(|&&x| x > 0).count() >= 2
}
