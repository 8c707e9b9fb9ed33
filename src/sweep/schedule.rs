//! A kernel's tiles in their order.

use std::{cmp::Reverse, ops::Range, sync::Arc};

use crate::{
    bits::hash_words,
    kernel::{Kernel, Tile},
    table::{Holders, Shelves},
};

/// Tiles by layer, and largest first within one, so that threads finish a layer together. A tile's *number* is its
/// place in this order.
pub struct Schedule<'k> {
    pub kernel: Box<dyn Kernel + 'k>,
    pub tiles: Vec<Tile>,
    /// The tiles of a kernel that reads its table are found by rank.
    pub(super) holders: Arc<Holders>,
}

impl<'k> Schedule<'k> {
    pub fn new(kernel: Box<dyn Kernel + 'k>) -> Self {
        let mut tiles = kernel.tiles();
        tiles.sort_unstable_by_key(|tile| (tile.layer, Reverse(tile.len), tile.start, tile.shape));
        let mut ranges = Vec::new();
        for (number, tile) in (0..).zip(&tiles).filter(|_| !kernel.is_stateful()) {
            ranges.extend(kernel.first_ranks(tile).into_iter().map(|rank| (rank, number)));
        }
        Schedule { kernel, tiles, holders: Holders::new(ranges).into() }
    }

    /// The numbers of each layer's tiles.
    pub fn layers(&self) -> impl Iterator<Item = Range<usize>> + '_ {
        let mut end = 0;
        self.tiles.chunk_by(|a, b| a.layer == b.layer).map(move |layer| {
            end += layer.len();
            end - layer.len()..end
        })
    }

    pub(super) fn empty_shelves(&self) -> Shelves {
        Shelves::new(self.tiles.len(), self.holders.clone())
    }

    /// Equal for two runs only if their tile numbers mean the same, so that one may resume the other.
    pub fn fingerprint(&self) -> u64 {
        let tiles = self.tiles.iter().flat_map(|tile| [tile.layer.into(), tile.len, tile.start, tile.shape.into()]);
        let bounds = self.kernel.row_bounds().iter().map(|&bound| bound as u64);
        hash_words(tiles.chain(bounds).chain(self.kernel.is_stateful().then_some(1)))
    }
}
