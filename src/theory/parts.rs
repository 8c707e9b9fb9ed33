//! Posets that fall apart. Unrelated parts are separate games, so their Grundy values combine by xor.

use hashbrown::HashMap;
use smallvec::SmallVec;

use crate::{
    analysis::Analysis,
    bits::ones,
    budget::Budget,
    position::{Poset, Remainder},
};

/// Deeper positions are left to the kernels, so that the search stays within any thread's stack.
const DEEPEST: usize = 300;
/// A fraction of a millisecond of work.
const WORDS_BETWEEN_CHECKS: usize = 1 << 16;
/// The memo doubles as it grows, and holds both copies for a moment.
const BYTES_PER_REMEMBERED_WORD: usize = 3 * size_of::<usize>();
/// What an entry of the memo costs besides its key.
const WORDS_PER_ENTRY: usize = 8;

/// A set of elements.
type Words = SmallVec<[usize; 2]>;

fn members(set: &[usize]) -> impl Iterator<Item = usize> + '_ {
    set.iter().enumerate().flat_map(|(index, &word)| ones(word as u64).map(move |bit| 64 * index + bit))
}

/// The elements of each connected part of a position, ascending.
pub fn connected_parts(position: &Remainder) -> Vec<Vec<usize>> {
    let lower = position.poset().poset().lower();
    let mut neighbours: Vec<Vec<usize>> = vec![Vec::new(); lower.len()];
    for element in position.elements().ones() {
        for &smaller in &lower[element] {
            neighbours[element].push(smaller as usize);
            neighbours[smaller as usize].push(element);
        }
    }
    let mut is_reached = vec![false; lower.len()];
    let mut parts = Vec::new();
    for first in position.elements().ones() {
        let mut part = Vec::new();
        let mut frontier = vec![first];
        while let Some(element) = frontier.pop() {
            if !std::mem::replace(&mut is_reached[element], true) {
                part.push(element);
                frontier.extend(&neighbours[element]);
            }
        }
        part.sort_unstable();
        parts.extend(Some(part).filter(|part| !part.is_empty()));
    }
    parts
}

/// One connected part of a position; `None` if it takes more than this effort, or more than the budget.
pub fn analyse(position: &Remainder, part: &[usize], most_effort: usize, budget: Budget) -> Option<Analysis> {
    if is_chain(position.poset().poset(), part) {
        // It is a Nim heap.
        let move_values = part.iter().zip(0..).map(|(&element, left)| (position.label(element), left)).collect();
        return Some(Analysis::of_values(part.len() as u64, move_values));
    }
    let poset = &position.poset().poset().restricted(part);
    let minimal = (0..poset.len()).filter(|&element| poset.lower()[element].is_empty()).collect();
    let mut search = Search { poset, minimal, values: HashMap::new(), effort: 0, most_effort, next_check: 0, budget };
    let whole = Words::from_slice(poset.elements_where(|_| true).words());
    let value = search.value(whole.clone(), 0)?;
    let mut move_values = Vec::new();
    for (own, &element) in part.iter().enumerate() {
        move_values.push((position.label(element), search.value_after(&whole, own, 0)?.into()));
    }
    Some(Analysis::of_values(value.into(), move_values))
}

fn is_chain(poset: &Poset, ascending: &[usize]) -> bool {
    ascending.windows(2).all(|pair| poset.upper(pair[0])[pair[1]])
}

/// A search that remembers the value of each connected part.
struct Search<'a> {
    poset: &'a Poset,
    minimal: Vec<usize>,
    values: HashMap<Words, u32>,
    /// The words handled so far, and the number at which to give up.
    effort: usize,
    most_effort: usize,
    next_check: usize,
    budget: Budget,
}

impl Search<'_> {
    /// The connected parts of a set that is closed downwards. Each is a union of what lies above minimal elements.
    fn split(&mut self, set: &[usize]) -> SmallVec<[Words; 4]> {
        let mut parts: SmallVec<[Words; 4]> = SmallVec::new();
        for &least in self.minimal.iter().filter(|&&least| set[least / 64] >> (least % 64) & 1 == 1) {
            let mut part: Words =
                self.poset.upper(least).words().iter().zip(set).map(|(above, left)| above & left).collect();
            let is_alone = members(&part).nth(1).is_none();
            self.effort += set.len() * if is_alone { 1 } else { 1 + parts.len() };
            if !is_alone {
                parts.retain(|other| {
                    let is_apart = other.iter().zip(&part).all(|(a, b)| a & b == 0);
                    if !is_apart {
                        for (word, more) in part.iter_mut().zip(&*other) {
                            *word |= more;
                        }
                    }
                    is_apart
                });
            }
            parts.push(part);
        }
        parts
    }

    fn value_after(&mut self, part: &[usize], element: usize, depth: usize) -> Option<u32> {
        let left: Words =
            part.iter().zip(self.poset.upper(element).words()).map(|(word, bitten)| word & !bitten).collect();
        let mut sum = 0;
        for part in self.split(&left) {
            sum ^= self.value(part, depth + 1)?;
        }
        Some(sum)
    }

    fn value(&mut self, part: Words, depth: usize) -> Option<u32> {
        if let Some(&value) = self.values.get(&part) {
            return Some(value);
        }
        if self.effort >= self.next_check {
            let remembered = self.values.len() * (part.len() + WORDS_PER_ENTRY);
            if self.effort >= self.most_effort || !self.budget.allows(remembered * BYTES_PER_REMEMBERED_WORD) {
                return None;
            }
            self.next_check = self.effort + WORDS_BETWEEN_CHECKS;
        }
        if depth >= DEEPEST {
            return None;
        }
        let mut options =
            members(&part).map(|element| self.value_after(&part, element, depth)).collect::<Option<Vec<u32>>>()?;
        options.sort_unstable();
        let value = options.into_iter().fold(0, |mex, option| mex + u32::from(option == mex));
        self.values.insert(part, value);
        Some(value)
    }
}

/// The analysis of a position from those of its parts, which must have the values of their moves.
pub fn of_whole(parts: Vec<Analysis>) -> Option<Analysis> {
    let total = parts.iter().try_fold(0, |sum, part| Some(sum ^ part.grundy?))?;
    let mut move_values = Vec::new();
    for part in parts {
        let others = total ^ part.grundy?;
        move_values.extend(part.move_values?.into_iter().map(|(choice, value)| (choice, value ^ others)));
    }
    Some(Analysis::of_values(total, move_values))
}
