//! Backward induction with a table of states. It serves the token games.

use std::hash::Hash;

use hashbrown::HashMap;
use smallvec::SmallVec;

use crate::{
    analysis::Analysis,
    answer::Detail,
    budget::Budget,
    position::{Kind, Move, Position, Tokens},
};

/// Moves that may be followed in about two seconds.
pub const FULL_EFFORT: usize = 25_000_000;
/// The effort between two looks at the budget: about a millisecond.
const EFFORT_BETWEEN_CHECKS: usize = 1 << 14;
/// A state's place in the table or on the stack, while those double in size.
const BYTES_PER_STATE: usize = 160;
/// Past this many, the table leaves the cache and the full effort takes far more than two seconds.
const MOST_STATES: usize = 1_500_000;

/// A finite game in which the player left without a move loses. Moves that lose at once do not count as moves.
trait Game {
    type State: Clone + Eq + Hash;

    fn options<'a>(&'a self, state: &'a Self::State) -> impl Iterator<Item = Self::State> + 'a;

    /// The effort of following one move.
    fn cost(&self) -> usize {
        1
    }
}

#[derive(Clone, Copy)]
pub struct Verdict {
    /// The least value that no option has; 0 for a loss.
    pub grundy: u32,
    /// Moves until only a fatal one is left, if the winner hurries and the loser delays.
    pub depth: u32,
}

impl Verdict {
    fn of_options(options: &[Verdict]) -> Verdict {
        let mut seen: SmallVec<[bool; 128]> = smallvec::smallvec![false; options.len() + 1];
        for option in options {
            seen[(option.grundy as usize).min(options.len())] = true;
        }
        let grundy = seen[..options.len()].iter().take_while(|&&seen| seen).count() as u32;
        let fastest_win = options.iter().filter(|option| option.grundy == 0).map(|option| option.depth).min();
        let depth = fastest_win.or_else(|| options.iter().map(|option| option.depth).max());
        Verdict { grundy, depth: depth.map_or(0, |depth| depth + 1) }
    }
}

/// The verdict on a position, and on what each move leaves.
pub struct Minimax {
    pub verdict: Verdict,
    pub moves: Vec<(Move, Verdict)>,
}

/// `None` if that takes more than `effort`, or more than the budget.
fn evaluate<G: Game>(
    game: &G,
    moves: impl Iterator<Item = (Move, G::State)>,
    effort: usize,
    budget: Budget,
) -> Option<Minimax> {
    let mut effort = effort / game.cost();
    // A position with n moves has at least n² / 2 moves below it in all these games, or far too many positions.
    let most_moves = 2 * effort.isqrt();
    let moves: Vec<(Move, G::State)> = moves.take(most_moves + 1).collect();
    if moves.len() > most_moves {
        return None;
    }
    let mut memo: HashMap<G::State, Verdict> = HashMap::new();
    let mut stack = moves.iter().map(|(_, state)| state.clone()).collect::<Vec<_>>();
    let mut known = Vec::new();
    while let Some(state) = stack.pop() {
        if memo.contains_key(&state) {
            continue;
        }
        let height = stack.len();
        known.clear();
        for option in game.options(&state) {
            effort = effort.checked_sub(1)?;
            match memo.get(&option) {
                Some(&verdict) => known.push(verdict),
                None => stack.push(option),
            }
            let states = (stack.len() + memo.len()) * game.cost();
            let is_check_due = effort.is_multiple_of(EFFORT_BETWEEN_CHECKS);
            if states > MOST_STATES || is_check_due && !budget.allows(states * BYTES_PER_STATE) {
                return None;
            }
        }
        if stack.len() == height {
            memo.insert(state, Verdict::of_options(&known));
        } else {
            stack.insert(height, state);
        }
    }
    let moves: Vec<(Move, Verdict)> = moves.into_iter().map(|(choice, state)| (choice, memo[&state])).collect();
    let verdicts: Vec<Verdict> = moves.iter().map(|&(_, verdict)| verdict).collect();
    Some(Minimax { verdict: Verdict::of_options(&verdicts), moves })
}

/// Nim, on heaps that are sorted and not empty.
struct Heaps(usize);

type HeapSizes = SmallVec<[u64; 4]>;

fn heap_sizes(heaps: impl Iterator<Item = u64>) -> HeapSizes {
    let mut sizes: HeapSizes = heaps.filter(|&size| size > 0).collect();
    sizes.sort_unstable();
    sizes
}

fn after_taking(sizes: &HeapSizes, heap: usize, left: u64) -> HeapSizes {
    let mut sizes = sizes.clone();
    sizes[heap] = left;
    heap_sizes(sizes.into_iter())
}

impl Game for Heaps {
    type State = HeapSizes;

    fn options<'a>(&'a self, sizes: &'a HeapSizes) -> impl Iterator<Item = HeapSizes> + 'a {
        let distinct = (0..sizes.len()).filter(|&heap| heap == 0 || sizes[heap - 1] != sizes[heap]);
        // The last stone of all may not be taken.
        let least_left = u64::from(sizes.len() == 1);
        distinct.flat_map(move |heap| (least_left..sizes[heap]).rev().map(move |left| after_taking(sizes, heap, left)))
    }

    fn cost(&self) -> usize {
        1 + self.0 / 4
    }
}

struct Pile;

impl Game for Pile {
    type State = Tokens;

    fn options<'a>(&'a self, tokens: &'a Tokens) -> impl Iterator<Item = Tokens> + 'a {
        tokens.moves().filter_map(|choice| tokens.play(&choice))
    }
}

impl Minimax {
    pub fn of(position: &Position, effort: usize, budget: Budget) -> Option<Minimax> {
        match &position.kind {
            Kind::Tokens(tokens) if tokens.count.max(tokens.passes[0]) > effort as u64 => None,
            Kind::Tokens(tokens) => {
                let moves = tokens.moves().filter_map(|choice| tokens.play(&choice).map(|left| (choice, left)));
                evaluate(&Pile, moves, effort, budget)
            }
            Kind::Nim(nim) => {
                let moves = position.unsorted_moves().filter_map(|choice| {
                    let Kind::Nim(left) = position.play(&choice).ok()?.kind else { return None };
                    Some((choice, heap_sizes(left.heaps().iter().copied())))
                });
                evaluate(&Heaps(nim.heaps().len()), moves, effort, budget)
            }
            Kind::Diagram(_) | Kind::Solid(_) | Kind::Poset(_) => None,
        }
    }

    pub fn into_analysis(self, detail: Detail) -> Analysis {
        let values = self.moves.into_iter().map(|(choice, verdict)| (choice, verdict.grundy.into()));
        Analysis::of_values(self.verdict.grundy.into(), values.collect()).with_only(detail)
    }
}
