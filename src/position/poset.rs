//! Finite posets, numbered along a linear extension, without their poison.

use hashbrown::HashMap;

use super::{Cell, ElementSet, Solid, digest};

/// The most elements of a poset that is solved as one; the order relation of this many fills 128 MiB.
pub const MAX_ELEMENTS: usize = 32_768;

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
        let mut upper = vec![ElementSet::empty(lower.len()); lower.len()];
        for element in (0..lower.len()).rev() {
            upper[element].insert(element);
            let (earlier, later) = upper.split_at_mut(element);
            for &smaller in &lower[element] {
                earlier[smaller as usize].union_with(&later[0]);
            }
        }
        Poset { lower, upper, keys }
    }

    /// Drops the relations that follow from others.
    pub fn with_only_covers(self) -> Poset {
        let lower = self.lower.iter().map(|lower| self.maximal(lower.clone())).collect();
        Poset { lower, ..self }
    }

    fn maximal(&self, mut elements: Vec<u32>) -> Vec<u32> {
        let mut kept = Vec::<u32>::new();
        elements.sort_unstable_by(|a, b| b.cmp(a));
        for element in elements {
            let above = self.upper(element as usize);
            if !kept.iter().any(|&larger| above[larger as usize]) {
                kept.push(element);
            }
        }
        kept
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
        let mut set = ElementSet::empty(self.len());
        set.extend((0..self.len()).filter(|&element| has(element)));
        set
    }

    /// Whether the position lacks the element, and has all that lies below it.
    pub fn is_addable(&self, element: usize, position: &ElementSet) -> bool {
        !position[element] && self.lower[element].iter().all(|&smaller| position[smaller as usize])
    }

    pub fn bite(&self, position: &mut ElementSet, element: usize) {
        position.difference_with(&self.upper[element]);
    }

    /// The poset on `elements`, numbered in that order. They must be closed downwards and keep the order.
    pub fn restricted(&self, elements: &[usize]) -> Poset {
        let numbers: HashMap<usize, u32> = elements.iter().copied().zip(0..).collect();
        let mut lower = Vec::new();
        for &element in elements {
            lower.push(self.lower[element].iter().map(|&smaller| numbers[&(smaller as usize)]).collect());
        }
        Poset::new(lower, elements.iter().map(|&element| self.keys[element]).collect())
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
        let cells = solid.cells().skip(1).take(MAX_ELEMENTS + 1);
        let mut cells: Vec<Cell> = cells.map(|cell| axes.iter().map(|&axis| cell[axis]).collect()).collect();
        if cells.len() > MAX_ELEMENTS {
            return None;
        }
        cells.sort_by_cached_key(|cell| (cell.last().copied(), cell.iter().sum::<u32>(), cell.clone()));
        let numbers: HashMap<Cell, u32> = cells.iter().cloned().zip(0..).collect();
        let lower = cells.iter().map(|cell| cells_covered_by(cell, &numbers)).collect();
        let keys = cells.iter().map(|cell| digest::cell_key(cell)).collect();
        Some((Poset::new(lower, keys), cells))
    }
}

/// The numbers of the cells that are one step nearer to the poison, which itself has none.
fn cells_covered_by(cell: &Cell, numbers: &HashMap<Cell, u32>) -> Vec<u32> {
    let mut covered = Vec::new();
    for axis in (0..cell.len()).filter(|&axis| cell[axis] > 0) {
        let mut smaller = cell.clone();
        smaller[axis] -= 1;
        covered.extend(numbers.get(&smaller));
    }
    covered
}
