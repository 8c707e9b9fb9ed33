//! Posets whose elements have names, and positions in them.

use std::{collections::BTreeSet, fmt, sync::Arc};

use hashbrown::HashMap;

use super::{
    ElementSet, Move, Poset, digest, excerpt,
    files::{EDGE_SIGN, normal_form, written},
};
use crate::{
    bits::hash_words,
    error::{Result, refuse},
};

const MOST_NAMED_IN_CYCLE: usize = 10;

/// What a file describes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Poset,
    /// Each edge is an element above its two vertices, and the poison is always hidden.
    Graph,
}

impl FileKind {
    pub fn keyword(self) -> &'static str {
        match self {
            FileKind::Poset => "poset",
            FileKind::Graph => "graph",
        }
    }

    pub fn named(keyword: &str) -> Option<FileKind> {
        [FileKind::Poset, FileKind::Graph].into_iter().find(|kind| kind.keyword() == keyword)
    }
}

#[derive(Debug, PartialEq, Eq)]
pub struct NamedPoset {
    kind: FileKind,
    path: String,
    /// The least element, if there is one; else the poison is hidden.
    poison: Option<String>,
    names: Vec<String>,
    poset: Poset,
    /// Each name but the poison's, in normal form.
    numbers: HashMap<String, usize>,
    /// Whether some name could pass for two, or for a name with a value behind it.
    quotes_all_names: bool,
}

impl NamedPoset {
    /// From distinct names and (smaller, larger) pairs of indices into them. The result depends on neither's order.
    pub fn new(
        kind: FileKind,
        path: &str,
        mut names: Vec<String>,
        relations: &BTreeSet<(u32, u32)>,
    ) -> Result<NamedPoset> {
        let mut above = vec![Vec::new(); names.len()];
        let mut below = vec![Vec::new(); names.len()];
        for &(smaller, larger) in relations {
            above[smaller as usize].push(larger as usize);
            below[larger as usize].push(smaller as usize);
        }
        let mut blockers: Vec<usize> = below.iter().map(Vec::len).collect();
        let mut ready: Vec<usize> = (0..names.len()).filter(|&element| blockers[element] == 0).collect();
        let has_least = ready.len() == 1 && kind == FileKind::Poset;
        let mut order = Vec::new();
        let mut fresh = 0;
        loop {
            ready[fresh..].sort_by(|&a, &b| names[b].cmp(&names[a]));
            let Some(element) = ready.pop() else { break };
            order.push(element);
            fresh = ready.len();
            for &larger in &above[element] {
                blockers[larger] -= 1;
                ready.extend((blockers[larger] == 0).then_some(larger));
            }
        }
        if order.len() < names.len() {
            let mut cycle: Vec<String> = find_cycle(&below, &blockers).iter().map(|&e| excerpt(&names[e])).collect();
            if cycle.len() > MOST_NAMED_IN_CYCLE {
                let unnamed = MOST_NAMED_IN_CYCLE - 2..cycle.len() - 2;
                cycle.splice(unnamed.clone(), [format!("({} more)", unnamed.len())]);
            }
            refuse!("the relations form a cycle, {}; remove one of them", cycle.join(" < "));
        }
        let poison = has_least.then(|| std::mem::take(&mut names[order.remove(0)]));
        let mut numbers = vec![None; names.len()];
        order.iter().zip(0..).for_each(|(&element, number)| numbers[element] = Some(number));
        let lower = order.iter().map(|&element| below[element].iter().filter_map(|&e| numbers[e]).collect()).collect();
        let names: Vec<String> = order.iter().map(|&element| std::mem::take(&mut names[element])).collect();
        let keys: Vec<u64> = names.iter().map(|name| digest::name_key(name)).collect();
        let covers = covers(&Poset::new(lower, keys.clone()));
        let numbers = names.iter().map(|name| normal_form(name)).zip(0..).collect();
        let quotes_all_names = names.iter().any(|name| name.contains('@') || name.contains(" = "));
        Ok(NamedPoset {
            kind,
            path: path.to_owned(),
            poison,
            names,
            poset: Poset::new(covers, keys),
            numbers,
            quotes_all_names,
        })
    }

    /// How the whole poset is written as a position.
    pub fn title(&self) -> String {
        format!("{}:{}", self.kind.keyword(), written(&self.path, false))
    }

    /// The same without the file's directory.
    pub fn short_title(&self) -> String {
        format!("{}:{}", self.kind.keyword(), self.path.rsplit('/').next().unwrap_or_default())
    }

    /// The element with this name, however its accents are composed. An edge may be named from either end.
    pub fn number(&self, name: &str) -> Option<usize> {
        let reversed =
            || name.split_once(EDGE_SIGN).filter(|_| self.kind == FileKind::Graph).map(|(a, b)| [b, a].join(EDGE_SIGN));
        self.numbers.get(&normal_form(name)).or_else(|| self.numbers.get(&normal_form(&reversed()?))).copied()
    }

    /// The move that takes this element, spelled as in the file.
    pub fn move_named(&self, name: &str) -> Move {
        let poison = self.poison.as_deref().filter(|poison| normal_form(poison) == normal_form(name));
        Move::Element(self.number(name).map(|element| &*self.names[element]).or(poison).unwrap_or(name).to_owned())
    }

    pub fn poison(&self) -> Option<Move> {
        self.poison.clone().map(Move::Element)
    }

    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The elements but the poison; each one's `lower` list holds exactly the elements that it covers.
    pub fn poset(&self) -> &Poset {
        &self.poset
    }

    /// Identifies the names and their order relation, however the file lists them.
    pub fn fingerprint(&self) -> u64 {
        let key = |element| self.poset.key(element);
        let of_element = |(element, lower): (usize, &Vec<u32>)| {
            let covered = lower.iter().fold(0u64, |sum, &smaller| sum.wrapping_add(key(smaller as usize)));
            hash_words([key(element), covered])
        };
        self.poset.lower().iter().enumerate().map(of_element).fold(0, u64::wrapping_add)
    }
}

/// Drops the relations that follow from others.
fn covers(poset: &Poset) -> Vec<Vec<u32>> {
    let maximal = |lower: &Vec<u32>| {
        let mut candidates = lower.clone();
        let mut kept = Vec::<u32>::new();
        candidates.sort_unstable_by(|a, b| b.cmp(a));
        for smaller in candidates {
            if !kept.iter().any(|&cover| poset.upper(smaller as usize)[cover as usize]) {
                kept.push(smaller);
            }
        }
        kept
    };
    poset.lower().iter().map(maximal).collect()
}

/// Walks down through blocked elements until one repeats. The result ascends, and ends where it begins.
fn find_cycle(below: &[Vec<usize>], blockers: &[usize]) -> Vec<usize> {
    let mut walk = Vec::new();
    let mut visited_at = vec![None; below.len()];
    let mut next = blockers.iter().position(|&count| count > 0);
    while let Some(element) = next {
        walk.push(element);
        if let Some(start) = visited_at[element].replace(walk.len() - 1) {
            walk.drain(..start);
            break;
        }
        next = below[element].iter().copied().find(|&smaller| blockers[smaller] > 0);
    }
    walk.reverse();
    walk
}

/// What is left of a named poset.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remainder {
    poset: Arc<NamedPoset>,
    elements: ElementSet,
}

impl Remainder {
    pub fn whole(poset: Arc<NamedPoset>) -> Remainder {
        Remainder { elements: poset.poset.elements_where(|_| true), poset }
    }

    /// The position with just these elements, which must be closed downwards.
    pub fn with_elements(&self, elements: ElementSet) -> Remainder {
        Remainder { poset: self.poset.clone(), elements }
    }

    pub fn poset(&self) -> &Arc<NamedPoset> {
        &self.poset
    }

    pub fn elements(&self) -> &ElementSet {
        &self.elements
    }

    pub fn label(&self, element: usize) -> Move {
        Move::Element(self.poset.names[element].clone())
    }

    pub(super) fn moves(&self) -> impl Iterator<Item = Move> + '_ {
        self.elements.ones().map(|element| self.label(element))
    }

    pub(super) fn play(&self, choice: &Move) -> Option<Remainder> {
        let Move::Element(name) = choice else { return None };
        let element = self.poset.number(name).filter(|&element| self.elements[element])?;
        let mut next = self.clone();
        self.poset.poset.bite(&mut next.elements, element);
        Some(next)
    }
}

impl std::hash::Hash for Remainder {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.elements.ones().for_each(|element| state.write_u64(self.poset.poset.key(element)));
    }
}

impl fmt::Display for Remainder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.poset.title())?;
        let is_minimal = |&gone: &usize| self.poset.poset.lower()[gone].iter().all(|&e| self.elements[e as usize]);
        self.elements
            .zeroes()
            .filter(is_minimal)
            .try_for_each(|gone| write!(f, "@{}", written(&self.poset.names[gone], self.poset.quotes_all_names)))
    }
}
