//! Posets that fall apart. Unrelated parts are separate games, so their Grundy values combine by xor.

use std::time::Instant;

use hashbrown::HashMap;
use smallvec::SmallVec;

use crate::{
    answer::Analysis,
    bits::ones,
    position::{ElementSet, Kind, Poset, Position, Remainder},
};

/// Deeper positions are left to the kernels, so that the search stays within any thread's stack.
const DEEPEST: usize = 300;
const WORDS_BETWEEN_CHECKS: usize = 1 << 16;
const MOST_REMEMBERED_WORDS: usize = 16 << 20;
/// What an entry of the memo costs besides its key.
const WORDS_PER_ENTRY: usize = 8;

/// A set of elements.
type Words = SmallVec<[usize; 2]>;

fn members(set: &[usize]) -> impl Iterator<Item = usize> + '_ {
    set.iter().enumerate().flat_map(|(index, &word)| ones(word as u64).map(move |bit| 64 * index + bit))
}

/// A search that remembers the value of each connected part.
pub struct Parts<'a> {
    position: &'a Remainder,
    poset: &'a Poset,
    minimal: Vec<usize>,
    values: HashMap<Words, u32>,
    /// The words handled so far, and the number at which to give up.
    effort: usize,
    most_effort: usize,
    next_check: usize,
    deadline: Instant,
}

impl<'a> Parts<'a> {
    pub fn new(position: &'a Remainder, deadline: Instant) -> Self {
        let poset = position.poset().poset();
        let minimal = position.elements().ones().filter(|&element| poset.lower()[element].is_empty()).collect();
        Parts { position, poset, minimal, values: HashMap::new(), effort: 0, most_effort: 0, next_check: 0, deadline }
    }

    /// The connected parts of a set that is closed downwards. Each is a union of what lies above minimal elements.
    fn split(&mut self, set: &[usize]) -> SmallVec<[Words; 4]> {
        let mut parts: SmallVec<[Words; 4]> = SmallVec::new();
        for &least in self.minimal.iter().filter(|&&least| set[least / 64] >> (least % 64) & 1 == 1) {
            let mut part: Words =
                self.poset.upper(least).as_slice().iter().zip(set).map(|(above, left)| above & left).collect();
            let is_alone = members(&part).nth(1).is_none();
            self.effort += set.len() * if is_alone { 1 } else { 1 + parts.len() };
            if !is_alone {
                parts.retain(|other| {
                    let is_apart = other.iter().zip(&part).all(|(a, b)| a & b == 0);
                    part.iter_mut().zip(&*other).filter(|_| !is_apart).for_each(|(word, more)| *word |= more);
                    is_apart
                });
            }
            parts.push(part);
        }
        parts
    }

    /// The position's own parts.
    pub fn positions(&mut self) -> Vec<Position> {
        let parts = self.split(self.position.elements().as_slice());
        let position = |part: Words| {
            let elements = ElementSet::with_capacity_and_blocks(self.poset.len(), part);
            Kind::Poset(self.position.with_elements(elements)).into()
        };
        parts.into_iter().map(position).collect()
    }

    fn value_after(&mut self, part: &[usize], element: usize, depth: usize) -> Option<u32> {
        let left: Words =
            part.iter().zip(self.poset.upper(element).as_slice()).map(|(word, bitten)| word & !bitten).collect();
        self.split(&left).into_iter().try_fold(0, |sum, part| Some(sum ^ self.value(part, depth + 1)?))
    }

    fn value(&mut self, part: Words, depth: usize) -> Option<u32> {
        if let Some(&value) = self.values.get(&part) {
            return Some(value);
        }
        if self.effort >= self.next_check {
            let is_full = self.values.len() * (part.len() + WORDS_PER_ENTRY) > MOST_REMEMBERED_WORDS;
            (self.effort < self.most_effort && !is_full && Instant::now() < self.deadline).then_some(())?;
            self.next_check = self.effort + WORDS_BETWEEN_CHECKS;
        }
        (depth < DEEPEST).then_some(())?;
        let mut options =
            members(&part).map(|element| self.value_after(&part, element, depth)).collect::<Option<Vec<u32>>>()?;
        options.sort_unstable();
        let value = options.into_iter().fold(0, |mex, option| mex + u32::from(option == mex));
        self.values.insert(part, value);
        Some(value)
    }

    /// `None` if it takes more than this effort in all, or passes the deadline. What was learnt serves the next call.
    pub fn analyse(&mut self, most_effort: usize) -> Option<Analysis> {
        (self.most_effort, self.next_check) = (most_effort, 0);
        let mut analyses = Vec::new();
        for part in self.split(self.position.elements().as_slice()) {
            let value = self.value(part.clone(), 0)?;
            let after = members(&part)
                .map(|element| Some((self.position.label(element), self.value_after(&part, element, 0)?.into())));
            analyses.push(Analysis::of_values(value.into(), after.collect::<Option<_>>()?));
        }
        of_whole(analyses)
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
