//! Finite posets, numbered along a linear extension, without their poison.

use fixedbitset::FixedBitSet;
use hashbrown::HashMap;

use super::{Cell, Solid, digest};

/// The most elements of a poset that is solved as one; the order relation of this many fills 128 MiB.
pub const MAX_ELEMENTS: usize = 32_768;

pub type ElementSet = FixedBitSet;

#[derive(Debug, PartialEq, Eq)]
pub struct Poset {
    /// For each element, enough smaller elements to generate the order. All have lower numbers.
    lower: Vec<Vec<u32>>,
    /// For each element, itself and everything above it.
    upper: Vec<ElementSet>,
    keys: Vec<u64>,
}

impl Poset {
    /// `keys` are the elements' digest keys.
    pub fn new(lower: Vec<Vec<u32>>, keys: Vec<u64>) -> Poset {
        let mut upper = vec![ElementSet::with_capacity(lower.len()); lower.len()];
        for element in (0..lower.len()).rev() {
            upper[element].insert(element);
            let (earlier, later) = upper.split_at_mut(element);
            lower[element].iter().for_each(|&smaller| earlier[smaller as usize].union_with(&later[0]));
        }
        Poset { lower, upper, keys }
    }

    pub fn len(&self) -> usize {
        self.lower.len()
    }

    pub fn lower(&self) -> &[Vec<u32>] {
        &self.lower
    }

    /// What a bite at `element` removes.
    pub fn upper(&self, element: usize) -> &ElementSet {
        &self.upper[element]
    }

    pub fn key(&self, element: usize) -> u64 {
        self.keys[element]
    }

    pub fn elements_where(&self, has: impl Fn(usize) -> bool) -> ElementSet {
        let mut set = ElementSet::with_capacity(self.len());
        set.extend((0..self.len()).filter(|&element| has(element)));
        set
    }

    pub fn bite(&self, position: &mut ElementSet, element: usize) {
        position.difference_with(&self.upper[element]);
    }

    /// The poset on `elements`, numbered in that order. They must be closed downwards and keep the order.
    pub fn restricted(&self, elements: &[usize]) -> Poset {
        let numbers: HashMap<usize, u32> = elements.iter().copied().zip(0..).collect();
        let lower = |&element: &usize| self.lower[element].iter().map(|&e| numbers[&(e as usize)]).collect();
        Poset::new(elements.iter().map(lower).collect(), elements.iter().map(|&e| self.keys[e]).collect())
    }

    /// For each element, the length of the longest chain below it.
    pub fn levels(&self) -> Vec<usize> {
        let mut levels: Vec<usize> = Vec::with_capacity(self.len());
        for lower in &self.lower {
            levels.push(lower.iter().map(|&smaller| levels[smaller as usize] + 1).max().unwrap_or(0));
        }
        levels
    }

    /// The cells of a box position but the poison, on its long axes, and their poset; `None` past [`MAX_ELEMENTS`].
    ///
    /// The order is part of the file format: slice by slice along the longest axis, and by antidiagonal within a
    /// slice, which keeps the decision diagram small.
    pub fn of_cells(solid: &Solid) -> Option<(Poset, Vec<Cell>)> {
        let axes = solid.long_axes();
        let on_long_axes = |cell: Cell| axes.iter().map(|&axis| cell[axis]).collect();
        let mut cells: Vec<Cell> = solid.cells().skip(1).take(MAX_ELEMENTS + 1).map(on_long_axes).collect();
        if cells.len() > MAX_ELEMENTS {
            return None;
        }
        cells.sort_by_cached_key(|cell| (cell.last().copied(), cell.iter().sum::<u32>(), cell.clone()));
        let numbers: HashMap<Cell, u32> = cells.iter().cloned().zip(0..).collect();
        let step_back = |cell: &Cell, axis: usize| {
            let mut smaller = cell.clone();
            smaller[axis] = smaller[axis].checked_sub(1)?;
            numbers.get(&smaller).copied()
        };
        let lower = cells.iter().map(|cell| (0..cell.len()).filter_map(|axis| step_back(cell, axis)).collect());
        Some((Poset::new(lower.collect(), cells.iter().map(|cell| digest::cell_key(cell)).collect()), cells))
    }
}
