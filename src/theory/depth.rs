//! How long a game lasts if the winner hurries and the loser delays. An even depth is a loss.
//!
//! Losses are few, so only they visit their options. Each then tells the positions that can move to it.

use std::collections::VecDeque;

use super::{FULL_EFFORT, Minimax};
use crate::{
    position::{Kind, Move, Nim, Position, Tokens},
    ranking::{Ideal, Neighbours, RankingLimits},
};

/// The depth is known for games of up to this many positions.
const MOST_POSITIONS: u64 = 1_500_000;
/// The depth of a position that no known loss is an option of.
const UNREACHED: u32 = u32::MAX;

/// The depth of a position, and of what each move leaves.
pub struct Depths {
    pub own: u32,
    after: Vec<(Move, u32)>,
}

impl Depths {
    /// `None` for a game that is too large.
    pub fn of(position: &Position) -> Option<Depths> {
        match &position.kind {
            Kind::Tokens(tokens) => of_tokens(tokens),
            Kind::Nim(nim) => of_nim(nim).or_else(|| {
                let Minimax { verdict, moves } = Minimax::of(position, FULL_EFFORT)?;
                Some(Depths {
                    own: verdict.depth,
                    after: moves.into_iter().map(|(choice, left)| (choice, left.depth)).collect(),
                })
            }),
            Kind::Diagram(diagram) => of_ideal(&Ideal::of(&Kind::Diagram(diagram.with_arms_capped()).into())?),
            Kind::Solid(_) | Kind::Poset(_) => of_ideal(&Ideal::of(position)?),
        }
    }

    /// The fastest win, or else the longest defence.
    pub fn best_move(&self) -> Option<&Move> {
        self.after.iter().filter(|(_, depth)| depth + 1 == self.own).map(|(choice, _)| choice).min()
    }
}

/// The depth of a loss whose options have these depths.
fn longest_defence(options: impl Iterator<Item = u32>) -> u32 {
    options.max().map_or(0, |depth| depth + 1)
}

fn of_ideal(ideal: &Ideal) -> Option<Depths> {
    let space = ideal.own_space(RankingLimits { most_positions: MOST_POSITIONS as f64, ..RankingLimits::FULL })?;
    let mut depths = vec![UNREACHED; space.ideals.len() as usize];
    let mut neighbours = Neighbours::new(&space);
    for rank in 0..depths.len() {
        if depths[rank] == UNREACHED {
            neighbours.move_to(rank as u64);
            let depth = longest_defence(neighbours.options().map(|(_, option)| depths[option as usize]));
            depths[rank] = depth;
            neighbours.for_each_parent(|parent| depths[parent as usize] = depths[parent as usize].min(depth + 1));
        }
    }
    neighbours.move_to(space.ideals.len() - 1);
    let after =
        neighbours.options().map(|(element, rank)| (ideal.label(&space, element), depths[rank as usize])).collect();
    Some(Depths { own: *depths.last()?, after })
}

/// A position is numbered by its heaps as digits. Number 0 has no stones, and is no position.
fn of_nim(nim: &Nim) -> Option<Depths> {
    let mut heaps = Vec::new();
    let mut count = 1u64;
    for (heap, &size) in (1..).zip(nim.heaps()).filter(|(_, size)| **size > 0) {
        heaps.push((heap, size as usize, count as usize));
        count = count.checked_mul(size.checked_add(1)?).filter(|&count| count <= MOST_POSITIONS)?;
    }
    let options = |number: usize| {
        let takes = move |&(heap, size, unit): &(u32, usize, usize)| {
            (1..=number / unit % (size + 1)).map(move |taken| (heap, taken, number - taken * unit))
        };
        heaps.iter().flat_map(takes).filter(|&(.., left)| left > 0)
    };
    let mut depths = vec![UNREACHED; count as usize];
    for number in 1..depths.len() {
        if depths[number] == UNREACHED {
            let depth = longest_defence(options(number).map(|(.., left)| depths[left]));
            depths[number] = depth;
            for &(_, size, unit) in &heaps {
                for parent in (1..=size - number / unit % (size + 1)).map(|added| number + added * unit) {
                    depths[parent] = depths[parent].min(depth + 1);
                }
            }
        }
    }
    let after =
        options(depths.len() - 1).map(|(heap, taken, left)| (Move::Stones { heap, count: taken as u64 }, depths[left]));
    Some(Depths { own: *depths.last()?, after: after.collect() })
}

/// Whole rows of token games lose, so here each position takes the best of a sliding window of options.
fn of_tokens(game: &Tokens) -> Option<Depths> {
    let [first, second] = game.passes.map(|passes| passes.saturating_add(1));
    let states = first.checked_mul(second)?.checked_mul(game.count).filter(|&states| states <= MOST_POSITIONS)?;
    // A row is a number of passes for each player, and whose turn it is.
    let rows = 2 * (states / game.count) as usize;
    let count = game.count as usize;
    let pass_steps = [2 * second as usize, 2];
    let after_pass = |row: usize| {
        let passes = [row / pass_steps[0], row % pass_steps[0] / 2];
        (passes[row % 2] > 0).then(|| (row ^ 1) - pass_steps[row % 2])
    };
    let appeal = |depth: u32| if depth.is_multiple_of(2) { u32::MAX - depth } else { depth };
    let mut depths = vec![0; rows * count];
    for pair in (0..rows).step_by(2) {
        // For either mover, the counts that a take reaches and that no later one is better than.
        let mut windows = [VecDeque::<usize>::new(), VecDeque::new()];
        for at in 0..count {
            for (row, window) in (pair..).zip(&mut windows) {
                let depth_at = |at: usize| depths[(row ^ 1) * count + at];
                if at > 0 {
                    while window.back().is_some_and(|&older| appeal(depth_at(older)) <= appeal(depth_at(at - 1))) {
                        window.pop_back();
                    }
                    window.push_back(at - 1);
                }
                window.drain(..usize::from(window.front().is_some_and(|&oldest| (at - oldest) as u64 > game.take)));
                let options = window
                    .front()
                    .map(|&best| depth_at(best))
                    .into_iter()
                    .chain(after_pass(row).map(|row| depths[row * count + at]));
                depths[row * count + at] = options.max_by_key(|&depth| appeal(depth)).map_or(0, |depth| depth + 1);
            }
        }
    }
    let row = rows - 2;
    let last = count - 1;
    let takes =
        (1..=game.most_safe()).map(|taken| (Move::Take(taken), depths[(row ^ 1) * count + last - taken as usize]));
    let pass = after_pass(row).map(|row| (Move::Pass, depths[row * count + last]));
    Some(Depths { own: depths[row * count + last], after: takes.chain(pass).collect() })
}
