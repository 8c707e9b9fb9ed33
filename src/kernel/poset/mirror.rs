//! The symmetry of a box with square slices: of two pieces that are mirror images, only one is solved.
//!
//! Mirroring keeps each antidiagonal of a slice in place. So wherever whole antidiagonals are decided, a range of
//! ranks is the mirror image of another range, and the walk here goes one antidiagonal at a time.

use std::{cmp::Ordering, sync::OnceLock};

use super::tiling::Piece;
use crate::ranking::{Ideals, Range, Space};

enum Step {
    /// The image of each rank.
    Leaf(Vec<u16>),
    Split(Vec<Piece>),
}

struct Place {
    /// The slice and the antidiagonal, as one number that rises along the order of elements.
    depth: u32,
    row: u32,
    column: u32,
}

pub struct Mirror<'a> {
    space: &'a Space,
    most_in_leaf: u64,
    steps: Vec<OnceLock<Step>>,
}

impl<'a> Mirror<'a> {
    /// `None` unless the space is a full box with these sides, and its slices are square.
    pub fn of(space: &'a Space, sides: &[u32], most_in_leaf: u64) -> Option<Self> {
        if !Mirror::applies_to(sides) {
            return None;
        }
        let steps = (0..space.ideals.node_count()).map(|_| OnceLock::new()).collect();
        Some(Mirror { space, most_in_leaf, steps })
    }

    pub fn applies_to(sides: &[u32]) -> bool {
        matches!(sides, [a, b, _] if a == b)
    }

    fn first_cell(&self, range: Range) -> Option<Place> {
        let cell = self.space.cells().get(self.space.ideals.node(range.node).element as usize)?;
        Some(Place { depth: cell[2] << 16 | (cell[0] + cell[1]), row: cell[0], column: cell[1] })
    }

    fn first_cell_at(&self, depth: u32, range: Range) -> Option<Place> {
        self.first_cell(range).filter(|place| place.depth == depth)
    }

    /// The parts of a piece, ascending, once its next antidiagonal is decided.
    fn split(&self, piece: Piece) -> Vec<Piece> {
        let ideals = &self.space.ideals;
        let mut parts = Vec::new();
        let depth = self.first_cell(piece.own).map_or(0, |place| place.depth);
        let mut stack = vec![(piece.own, 0u64)];
        while let Some((own, taken_rows)) = stack.pop() {
            if let Some(Place { row, .. }) = self.first_cell_at(depth, own) {
                stack.push((ideals.with_first(own), taken_rows | 1 << row));
                stack.push((ideals.without_first(own), taken_rows));
                continue;
            }
            let mut image = piece.image;
            while let Some(Place { column, .. }) = self.first_cell_at(depth, image) {
                let is_taken = taken_rows >> column & 1 == 1;
                image = if is_taken { ideals.with_first(image) } else { ideals.without_first(image) };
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
                stack.extend(self.split(piece).into_iter().filter(|part| part.own.start <= part.image.start));
            } else {
                // A tile never reads its own images: of two nodes only one is solved, and a symmetric one has no images.
                let Piece { own, image, .. } = piece;
                match own.node.cmp(&image.node) {
                    Ordering::Less => pieces.push(piece),
                    Ordering::Greater => pieces.push(piece.mirrored()),
                    Ordering::Equal => {
                        pieces.push(Piece { image: own, ..piece });
                        if piece.has_image() {
                            pieces.push(Piece { own: image, ..piece });
                        }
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
    pub fn permute<T: Copy>(&self, piece: Piece, images: &[T], words: &mut [T]) {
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
