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

    pub fn layers(&self) -> impl Iterator<Item = Range<usize>> + '_ {
        let layers = self.0.chunk_by(|a, b| a.layer == b.layer);
        layers.scan(0, |start, layer| Some(std::mem::replace(start, *start + layer.len())..*start))
    }

    /// Equal for two runs only if their tile numbers mean the same, so that one may resume the other.
    pub fn fingerprint(&self) -> u64 {
        hash_words(self.0.iter().flat_map(|tile| [tile.layer.into(), tile.len, tile.start, tile.shape.into()]))
    }
}

/// Gives each of the falling `costs` to the one of `hands` that has least so far.
pub fn share_out(costs: impl Iterator<Item = u64>, hands: usize) -> Vec<usize> {
    let mut loads: BinaryHeap<_> = (0..hands).map(|hand| Reverse((0u64, hand))).collect();
    let give = |cost| {
        let Reverse((load, hand)) = &mut *loads.peek_mut().expect("there is at least one hand");
        *load += cost;
        *hand
    };
    costs.map(give).collect()
}
