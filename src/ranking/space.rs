//! All the positions inside a box or a poset, ranked.

use hashbrown::HashMap;
use itertools::{Itertools, iproduct};

use super::{Ideals, Obstacle, RankingLimits, TooMany};
use crate::position::{Cell, ElementSet, MAX_ELEMENTS, Poset, Remainder, Shape, Solid, digest};

/// What the elements stand for.
pub enum Names {
    /// Cells, on the long axes of the solid that the space was made from.
    Cells(Vec<Cell>),
    Words(Vec<String>),
}

pub struct Space {
    pub poset: Poset,
    pub ideals: Ideals,
    pub names: Names,
    /// What to call a poset that came from a file.
    pub title: Option<String>,
    /// What it was made from, if that is to be solved as a shape.
    pub shape: Option<Shape>,
}

impl Space {
    pub fn of_solid(solid: &Solid, limits: RankingLimits) -> Result<Space, TooMany> {
        let (poset, cells) = Poset::of_cells(solid)
            .ok_or(TooMany { at_least: MAX_ELEMENTS as f64, obstacle: Obstacle::Cells(MAX_ELEMENTS as u64) })?;
        let ideals = Ideals::build(&poset, limits)?;
        Ok(Space { poset, ideals, names: Names::Cells(cells), title: None, shape: None })
    }

    /// No one order of elements suits every poset, so two take turns with growing effort: the poset's own, which
    /// follows each chain as far as it can, and level by level.
    pub fn of_remainder(remainder: &Remainder, limits: RankingLimits) -> Result<Space, TooMany> {
        let whole = remainder.poset();
        let own: Vec<usize> = remainder.elements().ones().collect();
        let mut by_level = own.clone();
        let levels = whole.poset().levels();
        by_level.sort_by_key(|&element| levels[element]);
        // The order relation of a large poset takes long to build, so that is done once for each order, if at all.
        let mut orders: Vec<_> = [own, by_level].into_iter().dedup().map(|order| (order, None)).collect();
        let mut at_least = 0f64;
        for (share, turn) in iproduct!([256, 16, 1], 0..orders.len()) {
            if limits.are_over() {
                break;
            }
            let (order, built) = &mut orders[turn];
            let poset = built.take().unwrap_or_else(|| whole.poset().restricted(order));
            match Ideals::build(&poset, limits.divided_by(share)) {
                Ok(ideals) => {
                    let names = Names::Words(order.iter().map(|&element| whole.names()[element].clone()).collect());
                    return Ok(Space { poset, ideals, names, title: Some(whole.short_title()), shape: None });
                }
                Err(too_many) if too_many.at_least > limits.most_positions => return Err(too_many),
                Err(too_many) => at_least = at_least.max(too_many.at_least),
            }
            *built = Some(poset);
        }
        Err(TooMany { at_least, obstacle: Obstacle::Effort })
    }

    pub fn of_shape(shape: &Shape, limits: RankingLimits) -> Result<Space, TooMany> {
        let space = match shape {
            Shape::Cells(solid) => Space::of_solid(solid, limits)?,
            Shape::Part(part) => Space::of_remainder(part, limits)?,
        };
        Ok(Space { title: Some(shape.title()), shape: Some(shape.clone()), ..space })
    }

    /// From the names and lower covers that a table has stored; `None` if they make no poset that can be ranked.
    pub fn of_stored(elements: Vec<(String, Vec<u32>)>) -> Option<Space> {
        let is_ordered = elements.iter().zip(0..).all(|((_, lower), element)| lower.iter().all(|&e| e < element));
        if !is_ordered || elements.len() > MAX_ELEMENTS {
            return None;
        }
        let (words, lower): (Vec<String>, _) = elements.into_iter().unzip();
        let poset = Poset::new(lower, words.iter().map(|name| digest::name_key(name)).collect());
        let ideals = Ideals::build(&poset, RankingLimits::FULL).ok()?;
        Some(Space { poset, ideals, names: Names::Words(words), title: None, shape: None })
    }

    pub fn cells(&self) -> &[Cell] {
        match &self.names {
            Names::Cells(cells) => cells,
            Names::Words(_) => &[],
        }
    }

    pub fn words(&self) -> &[String] {
        match &self.names {
            Names::Cells(_) => &[],
            Names::Words(words) => words,
        }
    }

    /// How a summary names an element: by its cell, or else by its number.
    pub fn coordinates(&self, element: usize) -> Vec<u32> {
        match &self.names {
            Names::Cells(cells) => cells[element].to_vec(),
            Names::Words(_) => vec![element as u32],
        }
    }

    /// The elements of the position that has this rank.
    pub fn elements_at(&self, rank: u64) -> ElementSet {
        let mut elements = ElementSet::empty(self.poset.len());
        elements.extend(self.ideals.unrank(self.ideals.whole(), rank));
        elements
    }

    /// The elements of a full box inside the space of a box.
    pub fn elements_of_box(&self, sides: &[u32]) -> ElementSet {
        self.poset.elements_where(|element| self.cells()[element].iter().zip(sides).all(|(x, side)| x < side))
    }

    /// The elements of a position that lies inside the space, on the same axes.
    pub fn elements_of_placed(&self, solid: &Solid) -> ElementSet {
        self.poset.elements_where(|element| solid.contains(&self.cells()[element]))
    }

    /// The elements of a box position; `None` if it reaches outside the space.
    pub fn elements_of_solid(&self, solid: &Solid) -> Option<ElementSet> {
        let axes = solid.long_axes();
        let elements = self.poset.elements_where(|element| {
            let cell = self.cells().get(element).and_then(|cell| solid.place(&axes, cell));
            cell.is_some_and(|cell| solid.contains(&cell))
        });
        let own_cells = solid.cells().skip(1).take(self.poset.len() + 1).count();
        (own_cells == elements.count()).then_some(elements)
    }

    /// The elements of a position in the poset that the space was made from; `None` if it reaches outside the space.
    pub fn elements_of_remainder(&self, remainder: &Remainder) -> Option<ElementSet> {
        let numbers: HashMap<&str, usize> = self.words().iter().map(String::as_str).zip(0..).collect();
        let mut elements = ElementSet::empty(self.poset.len());
        for element in remainder.elements().ones() {
            let name = remainder.poset().names()[element].as_str();
            elements.insert(*numbers.get(name)?);
        }
        Some(elements)
    }

    /// The share of the digest of the loss that has this rank.
    pub fn digest_of(&self, rank: u64) -> u64 {
        let keys = self.ideals.unrank(self.ideals.whole(), rank).map(|element| self.poset.key(element));
        digest::of_loss(keys.fold(digest::cell_key(&[]), u64::wrapping_add))
    }
}
