use std::fmt;

use super::{Move, joined};
use crate::error::{Result, refuse};

/// Heaps of stones, not all empty; whoever takes the last stone loses.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Nim {
    heaps: Vec<u64>,
}

impl Nim {
    pub fn new(heaps: Vec<u64>) -> Result<Nim> {
        if heaps.iter().all(|&heap| heap == 0) {
            refuse!("there are no stones; give at least one heap that has some");
        }
        Ok(Nim { heaps })
    }

    pub fn heaps(&self) -> &[u64] {
        &self.heaps
    }

    fn total(&self) -> u128 {
        self.heaps.iter().map(|&heap| u128::from(heap)).sum()
    }

    fn heap(&self, number: u32) -> Option<u64> {
        self.heaps.get((number as usize).checked_sub(1)?).copied()
    }

    pub(super) fn is_fatal(&self, choice: &Move) -> bool {
        matches!(*choice, Move::Stones { heap, count } if self.heap(heap) == Some(count) && self.total() == u128::from(count))
    }

    pub(super) fn moves(&self) -> impl Iterator<Item = Move> + '_ {
        let total = self.total();
        (1..).zip(&self.heaps).flat_map(move |(heap, &size)| {
            let most = if u128::from(size) == total { size - 1 } else { size };
            (1..=most).map(move |count| Move::Stones { heap, count })
        })
    }

    pub(super) fn play(&self, choice: &Move) -> Option<Nim> {
        let &Move::Stones { heap, count: count @ 1.. } = choice else { return None };
        let left = self.heap(heap)?.checked_sub(count)?;
        let mut next = self.clone();
        next.heaps[heap as usize - 1] = left;
        Some(next)
    }
}

impl fmt::Display for Nim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "nim:{}", joined(&self.heaps, ","))
    }
}
