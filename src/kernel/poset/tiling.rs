//! The pieces of a ranked poset, their sources and its full boards.

use super::{cost::largest_piece, mirror::Mirror};
use crate::{
    error::Result,
    kernel::{Tuning, shape_summary},
    position::{boards_inside, digest},
    ranking::{Ideals, Range, Space},
    summary::{BoardRecord, Summary},
    table::Table,
};

pub struct Tiling<'a> {
    pub space: &'a Space,
    /// The sides of the full box that the space is; empty if it is anything else.
    pub sides: &'a [u32],
    pub most: u64,
}

/// A range that is solved in one descent, and its mirror image, which is itself unless the poset has a symmetry.
#[derive(Clone, Copy)]
pub struct Piece {
    pub own: Range,
    pub image: Range,
    /// The size of its head. Every bite out of the piece shrinks that.
    pub taken: u32,
    /// How late in the order of elements it was cut off. No bite leads to a piece that was cut later.
    pub depth: u32,
}

impl Piece {
    pub fn has_image(&self) -> bool {
        self.own.start != self.image.start
    }

    pub fn first_ranks(&self) -> impl Iterator<Item = u64> + use<> {
        std::iter::once(self.own.start).chain(self.has_image().then_some(self.image.start))
    }

    pub fn mirrored(self) -> Piece {
        Piece { own: self.image, image: self.own, ..self }
    }

    /// The same, with both ranges starting at 0.
    pub fn at_origin(self) -> Piece {
        Piece { own: Range { start: 0, ..self.own }, image: Range { start: 0, ..self.image }, ..self }
    }
}

/// What a piece needs to know of the elements taken on the way to it.
pub struct Head {
    pub key: u64,
    /// The range that a bite at each of them leads to.
    pub sources: Vec<Range>,
}

impl<'a> Tiling<'a> {
    pub fn for_losses(space: &'a Space, sides: &'a [u32], tuning: &Tuning) -> Self {
        let most = largest_piece(space.ideals.len(), space.poset.len() as u64, tuning.poset_tile, tuning.fineness());
        Tiling { space, sides, most }
    }

    /// The largest leaf size at which the leaves' tables together stay small beside the poset, and within memory.
    pub fn affordable_leaf(space: &Space) -> u64 {
        /// At about a hundred bytes each, these take under a gigabyte.
        const MOST_LEAF_POSITIONS: u64 = 8 << 20;
        let budget = (space.ideals.len() / 64).clamp(1 << 12, MOST_LEAF_POSITIONS);
        [256, 128, 64, 32].into_iter().find(|&most| positions_in_leaves(&space.ideals, most) <= budget).unwrap_or(16)
    }

    /// With a mirror, each stands for its image too.
    pub fn pieces(&self, mirror: Option<&Mirror>) -> Vec<Piece> {
        if let Some(mirror) = mirror {
            return mirror.pieces(self.most);
        }
        let ideals = &self.space.ideals;
        let mut pieces = Vec::new();
        let mut stack = vec![(ideals.whole(), 0, 0)];
        while let Some((own, taken, depth)) = stack.pop() {
            let node = ideals.node(own.node);
            if node.count <= self.most {
                pieces.push(Piece { own, image: own, taken, depth });
            } else {
                stack.push((ideals.with_first(own), taken + 1, node.element));
                stack.push((ideals.without_first(own), taken, node.element));
            }
        }
        pieces
    }

    pub fn head(&self, piece: Range) -> Head {
        let ideals = &self.space.ideals;
        let mut head = Head { key: digest::cell_key(&[]), sources: Vec::new() };
        for (range, taken) in ideals.path(ideals.whole(), piece.start).take_while(|(range, _)| range.node != piece.node)
        {
            let element = ideals.node(range.node).element;
            for source in &mut head.sources {
                *source = ideals.narrow(*source, element, taken);
            }
            if taken {
                head.key = head.key.wrapping_add(self.space.poset.key(element as usize));
                head.sources.push(ideals.without_first(range));
            }
        }
        head
    }

    /// A rank in each piece that a bite at a maximal element of the head leads to. Every other bite out of the piece is
    /// a chain of such bites.
    pub fn nearest_sources(&self, piece: Range) -> impl Iterator<Item = u64> + use<> {
        let Space { ideals, poset, .. } = self.space;
        let mut maximal: Vec<(u32, Range)> = Vec::new();
        for (range, taken) in ideals.path(ideals.whole(), piece.start).take_while(|(range, _)| range.node != piece.node)
        {
            let element = ideals.node(range.node).element;
            for (_, source) in &mut maximal {
                *source = ideals.narrow(*source, element, taken);
            }
            if taken {
                maximal.retain(|(lower, _)| !poset.lower()[element as usize].contains(lower));
                maximal.push((element, ideals.without_first(range)));
            }
        }
        maximal.into_iter().map(|(_, source)| source.start)
    }

    /// Records the elements of a poset file, the winning bites of every full box inside a box, or those of a shape.
    pub fn describe(&self, table: &Table, summary: &mut Summary) -> Result<()> {
        let Space { poset, ideals, .. } = self.space;
        summary.title = self.space.title.clone();
        summary.elements = self.space.words().iter().cloned().zip(poset.lower().iter().cloned()).collect();
        if let Some(shape) = &self.space.shape {
            return shape_summary::probe(self.space, shape, table, summary);
        }
        for sides in boards_inside(self.sides).filter(|sides| !sides.is_empty()) {
            let all_cells = self.space.cells();
            let board = self.space.elements_of_box(&sides);
            let mut cells = Vec::new();
            for (element, rank) in ideals.options(&board) {
                if table.is_loss(rank)? {
                    cells.push(all_cells[element].to_vec());
                }
            }
            cells.sort();
            let grundy = table.grundy(ideals.rank(&board))?;
            summary.openings.push(BoardRecord { sides, grundy, cells });
        }
        Ok(())
    }
}

/// The positions in all the distinct leaves, if those have at most `most` each.
fn positions_in_leaves(ideals: &Ideals, most: u64) -> u64 {
    let mut is_leaf = vec![false; ideals.node_count()];
    for node in (0..ideals.node_count() as u32).map(|id| ideals.node(id)).filter(|node| node.count > most) {
        for child in [node.without, node.with] {
            is_leaf[child as usize] = ideals.count(child) <= most;
        }
    }
    (0..).zip(is_leaf).filter(|&(_, is_leaf)| is_leaf).map(|(id, _)| ideals.count(id)).sum()
}
