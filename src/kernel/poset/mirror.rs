//! The symmetry of a box with square slices: of two tiles that are mirror images, only one is solved.
//!
//! Mirroring keeps each antidiagonal of a slice in place. So wherever whole antidiagonals are decided, a range of
//! ranks is the mirror image of another range, and the walk here goes one antidiagonal at a time.

use std::sync::OnceLock;

use crate::{
    bits::Bitmap,
    kernel::Tile,
    ranking::{Ideals, NodeId, Range, Space},
};

/// A range and its mirror image.
#[derive(Clone, Copy)]
pub struct Pair {
    pub own: Range,
    pub image: Range,
    /// Elements taken on the way to either.
    taken: u32,
}

enum Step {
    /// The image of each rank.
    Leaf(Vec<u16>),
    /// The parts, with their lengths.
    Split(Vec<(Pair, u64)>),
}

pub struct Mirror<'a> {
    space: &'a Space,
    most_in_leaf: u64,
    steps: Vec<OnceLock<Step>>,
}

impl<'a> Mirror<'a> {
    /// `None` unless the space is a full box with these sides, and its slices are square.
    pub fn of(space: &'a Space, sides: &[u32], most_in_leaf: u64) -> Option<Self> {
        let steps = || (0..space.ideals.node_count()).map(|_| OnceLock::new()).collect();
        Mirror::applies_to(sides).then(|| Mirror { space, most_in_leaf, steps: steps() })
    }

    pub fn applies_to(sides: &[u32]) -> bool {
        matches!(sides, [a, b, _] if a == b)
    }

    /// The slice and the antidiagonal of a node's first cell, and the cell's row and column.
    fn first_cell(&self, node: NodeId) -> Option<((u32, u32), [u32; 2])> {
        let cell = self.space.cells().get(self.space.ideals.node(node).element as usize)?;
        Some(((cell[2], cell[0] + cell[1]), [cell[0], cell[1]]))
    }

    /// The parts of a pair, ascending, once its next antidiagonal is decided.
    fn split(&self, pair: Pair) -> Vec<Pair> {
        let (ideals, mut parts) = (&self.space.ideals, Vec::new());
        let antidiagonal = self.first_cell(pair.own.node).map(|(antidiagonal, _)| antidiagonal);
        let next_cell = |range: Range| self.first_cell(range.node).filter(|first| Some(first.0) == antidiagonal);
        let narrow = |range: Range, is_taken| ideals.narrow(range, ideals.node(range.node).element, is_taken);
        let mut stack = vec![(pair.own, 0u64)];
        while let Some((own, taken_rows)) = stack.pop() {
            if let Some((_, [row, _])) = next_cell(own) {
                stack.extend([(narrow(own, true), taken_rows | 1 << row), (narrow(own, false), taken_rows)]);
                continue;
            }
            let mut image = pair.image;
            while let Some((_, [_, column])) = next_cell(image) {
                image = narrow(image, taken_rows >> column & 1 == 1);
            }
            parts.push(Pair { own, image, taken: pair.taken + taken_rows.count_ones() });
        }
        parts
    }

    fn whole(&self) -> Pair {
        Pair { own: self.space.ideals.whole(), image: self.space.ideals.whole(), taken: 0 }
    }

    /// Tiles of at most `most` positions, each standing for its image too.
    pub fn tiles(&self, most: u64) -> Vec<Tile> {
        let (mut stack, mut tiles) = (vec![self.whole()], Vec::new());
        while let Some(pair @ Pair { own, image, taken }) = stack.pop() {
            let count = self.space.ideals.count(own.node);
            if count > most {
                stack.extend(self.split(pair).into_iter().filter(|part| part.own.start <= part.image.start));
            } else {
                let len = if own.start == image.start { count } else { 2 * count };
                tiles.push(Tile { layer: taken, len, start: own.start, shape: own.node });
            }
        }
        tiles
    }

    /// The tile's range and its image, unless they are the same.
    pub fn pair_of(&self, tile: &Tile) -> Option<Pair> {
        let mut pair = self.whole();
        while pair.own.node != tile.shape {
            pair = self.split(pair).into_iter().rfind(|part| part.own.start <= tile.start)?;
        }
        Some(pair).filter(|pair| pair.own.start != pair.image.start)
    }

    fn step(&self, pair: Pair) -> Step {
        if self.space.ideals.count(pair.own.node) > self.most_in_leaf {
            let with_len = |part: Pair| (part, self.space.ideals.count(part.own.node));
            return Step::Split(self.split(pair).into_iter().map(with_len).collect());
        }
        let (mut stack, mut images) = (vec![pair], Vec::new());
        while let Some(pair) = stack.pop() {
            match pair.own.node {
                Ideals::END => images.push(pair.image.start as u16),
                _ => stack.extend(self.split(pair).into_iter().rev()),
            }
        }
        Step::Leaf(images)
    }

    /// Clears the bits of the images of the leading `ranks` that lie in the pair's own range, and returns the others.
    pub fn clear_images<'r>(&self, pair: Pair, mut ranks: &'r [u32], bits: &mut Bitmap) -> &'r [u32] {
        let Pair { own, image, .. } = pair;
        match self.steps[own.node as usize].get_or_init(|| self.step(pair.at_origin())) {
            Step::Leaf(images) => {
                while let Some((&rank, rest)) = ranks.split_first()
                    && let Some(&offset) = images.get(rank as usize - own.start as usize)
                {
                    bits.unset(image.start as usize + usize::from(offset));
                    ranks = rest;
                }
            }
            Step::Split(parts) => {
                for (part, len) in parts {
                    let start = own.start + part.own.start;
                    if ranks.first().is_some_and(|&rank| u64::from(rank) < start + len) {
                        let (own, image) = (
                            Range { start, ..part.own },
                            Range { start: image.start + part.image.start, ..part.image },
                        );
                        ranks = self.clear_images(Pair { own, image, taken: 0 }, ranks, bits);
                    }
                }
            }
        }
        ranks
    }
}

impl Pair {
    /// The same pair, with both ranges starting at 0.
    pub fn at_origin(self) -> Pair {
        Pair { own: Range { start: 0, ..self.own }, image: Range { start: 0, ..self.image }, ..self }
    }
}
