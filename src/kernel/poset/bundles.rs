//! The tiles of the win/loss kernel, each a bundle of pieces that have the same node.
//!
//! Pieces are ordered by their depth, their node's size and their head's size, and every bite leads to an earlier one.
//! So any run of them makes a tile, if its lanes pass their losses on to each other.

use std::ops::Range;

use super::{Tiling, lanes::LANES, tiling::Piece};
use crate::{kernel::Tile, table::Holders};

pub struct Bundles {
    pieces: Vec<Piece>,
    bundles: Vec<Bundle>,
}

struct Bundle {
    pieces: Range<usize>,
    layer: u32,
}

impl Bundles {
    /// Where tracing would take more than `most_steps`, a bundle has heads of one size, which serves as its layer.
    pub fn new(tiling: &Tiling, mut pieces: Vec<Piece>, most_steps: u64) -> Bundles {
        let ideals = &tiling.space.ideals;
        let elements = tiling.space.poset.len() as u64;
        let is_traced = pieces.len() as u64 * elements * elements <= most_steps;
        let kind = |piece: &Piece| (piece.depth, piece.own.node, if is_traced { 0 } else { piece.taken });
        pieces.sort_unstable_by_key(|Piece { own, taken, depth, .. }| {
            (*depth, ideals.count(own.node), own.node, *taken, own.start)
        });
        let mut bundles = Vec::new();
        let mut start = 0;
        for alike in pieces.chunk_by(|a, b| kind(a) == kind(b)).flat_map(|alike| alike.chunks(LANES)) {
            bundles.push(Bundle { pieces: start..start + alike.len(), layer: alike[0].taken });
            start += alike.len();
        }
        if is_traced {
            trace(tiling, &pieces, &mut bundles);
        }
        Bundles { pieces, bundles }
    }

    /// A tile's `start` is its bundle, and its `shape` the node.
    pub fn tiles(&self, tiling: &Tiling) -> Vec<Tile> {
        let mut tiles = Vec::new();
        for (start, bundle) in (0..).zip(&self.bundles) {
            let pieces = &self.pieces[bundle.pieces.clone()];
            let shape = pieces[0].own.node;
            let ranges = if pieces[0].has_image() { 2 * pieces.len() } else { pieces.len() };
            tiles.push(Tile {
                layer: bundle.layer,
                len: ranges as u64 * tiling.space.ideals.count(shape),
                start,
                shape,
            });
        }
        tiles
    }

    pub fn pieces_of(&self, tile: &Tile) -> &[Piece] {
        &self.pieces[self.bundles[tile.start as usize].pieces.clone()]
    }
}

/// Puts each bundle in the first layer after its sources.
fn trace(tiling: &Tiling, pieces: &[Piece], bundles: &mut [Bundle]) {
    let mut ranges = Vec::new();
    for (number, bundle) in (0..).zip(&*bundles) {
        let first_ranks = pieces[bundle.pieces.clone()].iter().flat_map(Piece::first_ranks);
        ranges.extend(first_ranks.map(|rank| (rank, number)));
    }
    let holders = Holders::new(ranges);
    for number in 0..bundles.len() {
        let ranks = pieces[bundles[number].pieces.clone()].iter().flat_map(|piece| tiling.nearest_sources(piece.own));
        let sources = ranks.filter_map(|rank| holders.of(rank)).filter(|&source| source as usize != number);
        bundles[number].layer = sources.map(|source| bundles[source as usize].layer + 1).max().unwrap_or(0);
    }
}
