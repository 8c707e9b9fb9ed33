//! How long a game lasts if the winner hurries and the loser delays. An even depth is a loss.
//!
//! Losses are few, so only they visit their options. Each then tells the positions that can move to it.

use std::collections::VecDeque;

use super::{FULL_EFFORT, Minimax};
use crate::{
    budget::Budget,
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
            Kind::Nim(nim) => of_nim(nim).or_else(|| by_minimax(position)),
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

/// It takes equal heaps for one, and so reaches further where there are many.
fn by_minimax(position: &Position) -> Option<Depths> {
    let Minimax { verdict, moves } = Minimax::of(position, FULL_EFFORT, Budget::UNLIMITED)?;
    let after = moves.into_iter().map(|(choice, left)| (choice, left.depth)).collect();
    Some(Depths { own: verdict.depth, after })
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

/// One heap, as a digit in the number of a position of Nim.
struct Digit {
    heap: u32,
    size: usize,
    unit: usize,
}

impl Digit {
    fn stones(&self, number: usize) -> usize {
        number / self.unit % (self.size + 1)
    }

    /// Each number of stones that may be taken, with the position that is left. Number 0 is no position.
    fn takes(&self, number: usize) -> impl Iterator<Item = (usize, usize)> {
        let takes = (1..=self.stones(number)).map(move |taken| (taken, number - taken * self.unit));
        takes.filter(|&(_, left)| left > 0)
    }
}

fn of_nim(nim: &Nim) -> Option<Depths> {
    let mut digits = Vec::new();
    let mut count = 1u64;
    for (heap, &size) in (1..).zip(nim.heaps()).filter(|(_, size)| **size > 0) {
        digits.push(Digit { heap, size: size as usize, unit: count as usize });
        count = count.checked_mul(size.checked_add(1)?).filter(|&count| count <= MOST_POSITIONS)?;
    }
    let mut depths = vec![UNREACHED; count as usize];
    for number in 1..depths.len() {
        if depths[number] != UNREACHED {
            continue;
        }
        let options = digits.iter().flat_map(|digit| digit.takes(number));
        let depth = longest_defence(options.map(|(_, left)| depths[left]));
        depths[number] = depth;
        for digit in &digits {
            for added in 1..=digit.size - digit.stones(number) {
                let parent = number + added * digit.unit;
                depths[parent] = depths[parent].min(depth + 1);
            }
        }
    }
    let mut after = Vec::new();
    for digit in &digits {
        for (taken, left) in digit.takes(depths.len() - 1) {
            after.push((Move::Stones { heap: digit.heap, count: taken as u64 }, depths[left]));
        }
    }
    Some(Depths { own: *depths.last()?, after })
}

/// How much the mover likes to leave a position of this depth: short wins most, then long defences.
fn appeal(depth: u32) -> u32 {
    if depth.is_multiple_of(2) { u32::MAX - depth } else { depth }
}

/// The depths of a token game. A row is a number of passes for each player, and whose turn it is.
struct TokenDepths {
    /// In each row, one depth for each number of tokens.
    count: usize,
    /// How many rows apart one more pass is, for the first and for the second player.
    pass_steps: [usize; 2],
    depths: Vec<u32>,
}

impl TokenDepths {
    fn after_take(&self, row: usize, left: usize) -> u32 {
        self.depths[(row ^ 1) * self.count + left]
    }

    fn after_pass(&self, row: usize, at: usize) -> Option<u32> {
        let mover = row % 2;
        let passes = [row / self.pass_steps[0], row % self.pass_steps[0] / 2];
        if passes[mover] == 0 {
            return None;
        }
        let next_row = (row ^ 1) - self.pass_steps[mover];
        Some(self.depths[next_row * self.count + at])
    }

    /// `window` has the counts that a take reaches and that no later one is better than.
    fn settle(&mut self, row: usize, at: usize, take: u64, window: &mut VecDeque<usize>) {
        if at > 0 {
            let newest = appeal(self.after_take(row, at - 1));
            while window.back().is_some_and(|&older| appeal(self.after_take(row, older)) <= newest) {
                window.pop_back();
            }
            window.push_back(at - 1);
        }
        if window.front().is_some_and(|&oldest| (at - oldest) as u64 > take) {
            window.pop_front();
        }
        let best_take = window.front().map(|&left| self.after_take(row, left));
        let best = best_take.into_iter().chain(self.after_pass(row, at)).max_by_key(|&depth| appeal(depth));
        self.depths[row * self.count + at] = best.map_or(0, |depth| depth + 1);
    }
}

/// Whole rows of token games lose, so here each position takes the best of a sliding window of options.
fn of_tokens(game: &Tokens) -> Option<Depths> {
    let [first, second] = game.passes.map(|passes| passes.saturating_add(1));
    let states = first.checked_mul(second)?.checked_mul(game.count).filter(|&states| states <= MOST_POSITIONS)?;
    let rows = 2 * (states / game.count) as usize;
    let count = game.count as usize;
    let mut table = TokenDepths { count, pass_steps: [2 * second as usize, 2], depths: vec![0; rows * count] };
    for pair in (0..rows).step_by(2) {
        let mut windows = [VecDeque::new(), VecDeque::new()];
        for at in 0..count {
            for (row, window) in (pair..).zip(&mut windows) {
                table.settle(row, at, game.take, window);
            }
        }
    }
    let row = rows - 2;
    let last = count - 1;
    let mut after = Vec::new();
    for taken in 1..=game.most_safe() {
        after.push((Move::Take(taken), table.after_take(row, last - taken as usize)));
    }
    if let Some(depth) = table.after_pass(row, last) {
        after.push((Move::Pass, depth));
    }
    Some(Depths { own: table.depths[row * count + last], after })
}
