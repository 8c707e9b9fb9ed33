//! The symmetry of a box with square slices: of two pieces that are mirror images, only one is solved.
//!
//! Mirroring keeps each antidiagonal of a slice in place. So wherever whole antidiagonals are decided, a range of
//! ranks is the mirror image of another range, and the walk here goes one antidiagonal at a time.

use std::{cmp::Ordering, sync::OnceLock};

use super::{lanes::Lanes, tiling::Piece};
use crate::ranking::{Ideals, NodeId, Range, Space};

enum Step {
    /// The image of each rank.
    Leaf(Vec<u16>),
    Split(Vec<Piece>),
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

    /// The parts of a piece, ascending, once its next antidiagonal is decided.
    fn split(&self, piece: Piece) -> Vec<Piece> {
        let ideals = &self.space.ideals;
        let mut parts = Vec::new();
        let antidiagonal = self.first_cell(piece.own.node).map(|(antidiagonal, _)| antidiagonal);
        let depth = antidiagonal.map_or(0, |(slice, antidiagonal)| slice << 16 | antidiagonal);
        let next_cell = |range: Range| self.first_cell(range.node).filter(|first| Some(first.0) == antidiagonal);
        let narrow = |range: Range, is_taken| ideals.narrow(range, ideals.node(range.node).element, is_taken);
        let mut stack = vec![(piece.own, 0u64)];
        while let Some((own, taken_rows)) = stack.pop() {
            if let Some((_, [row, _])) = next_cell(own) {
                stack.extend([(narrow(own, true), taken_rows | 1 << row), (narrow(own, false), taken_rows)]);
                continue;
            }
            let mut image = piece.image;
            while let Some((_, [_, column])) = next_cell(image) {
                image = narrow(image, taken_rows >> column & 1 == 1);
            }
            parts.push(Piece { own, image, taken: piece.taken + taken_rows.count_ones(), depth });
        }
        parts
    }

    fn whole(&self) -> Piece {
        Piece { own: self.space.ideals.whole(), image: self.space.ideals.whole(), taken: 0, depth: 0 }
    }

    /// Pieces of at most `most` positions, each standing for its image too.
    pub fn pieces(&self, most: u64) -> Vec<Piece> {
        let mut stack = vec![self.whole()];
        let mut pieces = Vec::new();
        while let Some(piece) = stack.pop() {
            if self.space.ideals.count(piece.own.node) > most {
                let is_needed = |part: &Piece| part.own.start <= part.image.start;
                stack.extend(self.split(piece).into_iter().filter(is_needed));
            } else {
                // A tile never reads its own images: of two nodes only one is solved, and a symmetric one has no images.
                let Piece { own, image, .. } = piece;
                match own.node.cmp(&image.node) {
                    Ordering::Less => pieces.push(piece),
                    Ordering::Greater => pieces.push(piece.mirrored()),
                    Ordering::Equal => {
                        pieces.push(Piece { image: own, ..piece });
                        pieces.extend(piece.has_image().then_some(Piece { own: image, ..piece }));
                    }
                }
            }
        }
        pieces
    }

    fn step(&self, piece: Piece) -> Step {
        if self.space.ideals.count(piece.own.node) > self.most_in_leaf {
            return Step::Split(self.split(piece));
        }
        let mut stack = vec![piece];
        let mut images = Vec::new();
        while let Some(piece) = stack.pop() {
            match piece.own.node {
                Ideals::END => images.push(piece.image.start as u16),
                _ => stack.extend(self.split(piece).into_iter().rev()),
            }
        }
        Step::Leaf(images)
    }

    /// Gives each position of the piece the word of its image.
    pub fn permute(&self, piece: Piece, images: &[Lanes], words: &mut [Lanes]) {
        let images = &images[piece.image.start as usize..];
        let words = &mut words[piece.own.start as usize..];
        match self.steps[piece.own.node as usize].get_or_init(|| self.step(piece.at_origin())) {
            Step::Leaf(places) => {
                words.iter_mut().zip(places).for_each(|(word, &place)| *word = images[usize::from(place)])
            }
            Step::Split(parts) => parts.iter().for_each(|&part| self.permute(part, images, words)),
        }
    }
}
