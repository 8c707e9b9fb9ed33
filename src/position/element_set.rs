//! A set of a poset's elements.

use std::ops::Index;

use bitvec::vec::BitVec;

/// The bits past the last element are always clear, so that whole words can be compared and combined.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ElementSet(BitVec);

impl ElementSet {
    /// For a poset of this many elements.
    pub fn empty(len: usize) -> ElementSet {
        ElementSet(BitVec::repeat(false, len))
    }

    pub fn words(&self) -> &[usize] {
        self.0.as_raw_slice()
    }

    pub fn count(&self) -> usize {
        self.0.count_ones()
    }

    pub fn is_full(&self) -> bool {
        self.0.all()
    }

    pub fn ones(&self) -> impl Iterator<Item = usize> + '_ {
        self.0.iter_ones()
    }

    pub fn zeroes(&self) -> impl Iterator<Item = usize> + '_ {
        self.0.iter_zeros()
    }

    #[inline]
    pub fn insert(&mut self, element: usize) {
        self.0.set(element, true);
    }

    pub fn clear(&mut self) {
        self.0.as_raw_mut_slice().fill(0);
    }

    pub fn union_with(&mut self, other: &ElementSet) {
        for (word, other) in self.0.as_raw_mut_slice().iter_mut().zip(other.words()) {
            *word |= other;
        }
    }

    pub fn difference_with(&mut self, other: &ElementSet) {
        for (word, other) in self.0.as_raw_mut_slice().iter_mut().zip(other.words()) {
            *word &= !other;
        }
    }
}

impl Index<usize> for ElementSet {
    type Output = bool;

    #[inline]
    fn index(&self, element: usize) -> &bool {
        &self.0[element]
    }
}

impl Extend<usize> for ElementSet {
    fn extend<I: IntoIterator<Item = usize>>(&mut self, elements: I) {
        for element in elements {
            self.insert(element);
        }
    }
}
