//! The positions of few cells, by induction on their size. They are far fewer than those of any shape that holds them.

use hashbrown::HashMap;

use crate::{
    answer::Detail,
    budget::Budget,
    error::Result,
    position::{Kind, Move, Poset, Position},
};

/// These are enough for the positions of up to 45 cells on any 2D board, which take about a second.
const MOST_POSITIONS: usize = 600_000;
const WORDS: usize = 4;
const MOST_ELEMENTS: usize = 64 * WORDS;
const POSITIONS_BETWEEN_CHECKS: usize = 4096;

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Set([u64; WORDS]);

impl Set {
    fn of(elements: impl Iterator<Item = usize>) -> Set {
        elements.fold(Set::default(), Set::with)
    }

    fn with(mut self, element: usize) -> Set {
        self.0[element / 64] |= 1 << (element % 64);
        self
    }

    fn without(self, other: Set) -> Set {
        Set(std::array::from_fn(|word| self.0[word] & !other.0[word]))
    }

    fn includes(self, other: Set) -> bool {
        other.without(self) == Set::default()
    }

    fn members(self) -> impl Iterator<Item = usize> {
        (0..WORDS).flat_map(move |word| crate::bits::ones(self.0[word]).map(move |bit| 64 * word + bit))
    }
}

/// A position besides its poison, and its Grundy value. Where only outcomes are wanted, every win has the value 1.
#[derive(Clone, Copy)]
pub struct Small {
    elements: Set,
    pub value: u32,
}

impl Small {
    pub fn size(&self) -> usize {
        self.elements.members().count()
    }
}

pub struct FewCells {
    whole: Position,
    /// For each element: the move that takes it, and the elements that it covers.
    moves: Vec<Move>,
    lower: Vec<Set>,
    /// The smaller first.
    pub positions: Vec<Small>,
}

impl FewCells {
    /// The positions inside `whole` with at most this many elements besides the poison; `None` if they are too many.
    pub fn solve(whole: &Position, most_elements: u64, detail: Detail, budget: Budget) -> Option<FewCells> {
        let (poset, moves) = elements_of(whole)?;
        let lower = poset.lower().iter().map(|lower| Set::of(lower.iter().map(|&element| element as usize))).collect();
        let mut few = FewCells { whole: whole.kind.clone().into(), moves, lower, positions: Vec::new() };
        let upper: Vec<Set> = (0..poset.len()).map(|element| Set::of(poset.upper(element).ones())).collect();
        // For outcomes only the losses are remembered, which are few enough to stay in the cache.
        let mut known = HashMap::new();
        for (number, elements) in few.sets_up_to(most_elements)?.into_iter().enumerate() {
            if number % POSITIONS_BETWEEN_CHECKS == 0 && budget.is_late() {
                return None;
            }
            let mut options = elements.members().map(|element| elements.without(upper[element]));
            let value = match detail {
                Detail::Outcome => options.any(|option| known.contains_key(&option)).into(),
                Detail::Grundy => least_missing(options.map(|option| known[&option])),
            };
            if value == 0 || detail.has_values() {
                known.insert(elements, value);
            }
            few.positions.push(Small { elements, value });
        }
        Some(few)
    }

    /// Each comes from the one without its last element, which is a position too.
    fn sets_up_to(&self, most_elements: u64) -> Option<Vec<Set>> {
        let mut sets = vec![Set::default()];
        let mut level = 0..1;
        for _ in 0..most_elements.min(MOST_ELEMENTS as u64) {
            for at in level.clone() {
                let set = sets[at];
                let later = set.members().last().map_or(0, |last| last + 1)..self.lower.len();
                sets.extend(
                    later.filter(|&element| set.includes(self.lower[element])).map(|element| set.with(element)),
                );
                if sets.len() > MOST_POSITIONS {
                    return None;
                }
            }
            level = level.end..sets.len();
        }
        Some(sets)
    }

    /// Tells whether one of its positions contains `part`, which is of the same game.
    pub fn containing(&self, part: &Position) -> impl Fn(&Small) -> bool + use<> {
        let mut numbers = part.unsorted_moves().map(|choice| self.moves.iter().position(|own| *own == choice));
        let required = numbers.try_fold(Set::default(), |set, number| Some(set.with(number?)));
        move |small| required.is_some_and(|required| small.elements.includes(required))
    }

    pub fn position(&self, small: &Small) -> Result<Position> {
        let mut position = self.whole.clone();
        for (element, &lower) in self.lower.iter().enumerate() {
            if small.elements.includes(lower) && !small.elements.includes(Set::default().with(element)) {
                position = position.play(&self.moves[element])?;
            }
        }
        Ok(position)
    }
}

fn elements_of(whole: &Position) -> Option<(Poset, Vec<Move>)> {
    if whole.unsorted_moves().nth(MOST_ELEMENTS).is_some() {
        return None;
    }
    if let Kind::Poset(part) = &whole.kind {
        let elements: Vec<usize> = part.elements().ones().collect();
        let moves = elements.iter().map(|&element| part.label(element)).collect();
        return Some((part.poset().poset().restricted(&elements), moves));
    }
    let solid = whole.as_solid()?;
    let (poset, cells) = Poset::of_cells(&solid)?;
    Some((poset, cells.iter().map(|cell| solid.label_on_long_axes(cell)).collect()))
}

/// A value is at most the number of elements, so those of the options fit in a set.
fn least_missing(values: impl Iterator<Item = u32>) -> u32 {
    let seen = Set::of(values.map(|value| value as usize));
    seen.members().zip(0..).take_while(|&(value, expected)| value == expected).count() as u32
}
