//! Backward induction with a table of states. It serves the token games.

use std::hash::Hash;

use hashbrown::HashMap;
use smallvec::SmallVec;

use crate::{
    answer::{Analysis, Detail},
    position::{Kind, Move, Position, Tokens},
};

/// Moves that may be followed in about two seconds.
pub const FULL_EFFORT: usize = 25_000_000;
/// Bounds the memory of one induction.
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
        options.iter().for_each(|option| seen[(option.grundy as usize).min(options.len())] = true);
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

/// `None` if that takes more than `effort`.
fn evaluate<G: Game>(game: &G, moves: impl Iterator<Item = (Move, G::State)>, effort: usize) -> Option<Minimax> {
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
            if (stack.len() + memo.len()) * game.cost() > MOST_STATES {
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

impl Game for Heaps {
    type State = HeapSizes;

    fn options<'a>(&'a self, sizes: &'a HeapSizes) -> impl Iterator<Item = HeapSizes> + 'a {
        let distinct = (0..sizes.len()).filter(|&heap| heap == 0 || sizes[heap - 1] != sizes[heap]);
        let with =
            move |heap, left| heap_sizes((0..sizes.len()).map(|other| if other == heap { left } else { sizes[other] }));
        distinct
            .flat_map(move |heap| (u64::from(sizes.len() == 1)..sizes[heap]).rev().map(move |left| with(heap, left)))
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
    pub fn of(position: &Position, effort: usize) -> Option<Minimax> {
        match &position.kind {
            Kind::Tokens(tokens) if tokens.count.max(tokens.passes[0]) > effort as u64 => None,
            Kind::Tokens(tokens) => evaluate(
                &Pile,
                tokens.moves().filter_map(|choice| Some((choice.clone(), tokens.play(&choice)?))),
                effort,
            ),
            Kind::Nim(nim) => {
                let after = |choice: Move| match position.play(&choice).ok()?.kind {
                    Kind::Nim(next) => Some((choice, heap_sizes(next.heaps().iter().copied()))),
                    _ => None,
                };
                evaluate(&Heaps(nim.heaps().len()), position.unsorted_moves().filter_map(after), effort)
            }
            Kind::Diagram(_) | Kind::Solid(_) | Kind::Poset(_) => None,
        }
    }

    pub fn into_analysis(self, detail: Detail) -> Analysis {
        let values = self.moves.into_iter().map(|(choice, verdict)| (choice, verdict.grundy.into()));
        Analysis::of_values(self.verdict.grundy.into(), values.collect()).with_only(detail)
    }
}
