//! The order of tiles, and their division among processes.

use std::{cmp::Reverse, collections::BinaryHeap, ops::Range};

use crate::{bits::hash_words, kernel::Tile};

/// Tiles by layer, and largest first within one, so that threads finish a layer together.
pub struct Schedule(Vec<Tile>);

impl Schedule {
    pub fn new(mut tiles: Vec<Tile>) -> Schedule {
        tiles.sort_unstable_by_key(|tile| (tile.layer, Reverse(tile.len), tile.start, tile.shape));
        Schedule(tiles)
    }

    pub fn tiles(&self) -> &[Tile] {
        &self.0
    }

    /// Runs of whole layers, each with at least `least_tiles` tiles until they run out.
    pub fn rounds(&self, least_tiles: usize) -> impl Iterator<Item = Range<usize>> + '_ {
        let mut start = 0;
        std::iter::from_fn(move || {
            let last_layer = self.0[start..].iter().take(least_tiles).next_back()?.layer;
            let end = self.0.partition_point(|tile| tile.layer <= last_layer);
            Some(std::mem::replace(&mut start, end)..end)
        })
    }

    /// Equal for two runs only if their tile numbers mean the same, so that one may resume the other.
    pub fn fingerprint(&self) -> u64 {
        hash_words(self.0.iter().flat_map(|tile| [tile.layer.into(), tile.len, tile.start, tile.shape.into()]))
    }
}

/// Gives each of the falling `costs` to the one of `hands` that has least so far.
pub fn share_out(costs: impl Iterator<Item = u64>, hands: usize) -> Vec<usize> {
    let mut loads: BinaryHeap<_> = (0..hands).map(|hand| Reverse((0u64, hand))).collect();
    let mut shares = Vec::new();
    for cost in costs {
        let Reverse((load, hand)) = &mut *loads.peek_mut().expect("there is at least one hand");
        *load += cost;
        shares.push(*hand);
    }
    shares
}
