//! Posets whose elements have names, and positions in them.

use std::{collections::BTreeSet, fmt, sync::Arc};

use hashbrown::HashMap;

use super::{
    ElementSet, Move, Poset, digest, excerpt,
    files::{EDGE_SIGN, normal_form, quoted, written},
};
use crate::{
    bits::hash_words,
    error::{Result, refuse},
};

const MOST_NAMED_IN_CYCLE: usize = 10;

/// What a file describes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// Elements and the relations between them.
    Poset,
    /// Each edge is an element above its two vertices, and the poison is always hidden.
    Graph,
}

impl FileKind {
    pub(crate) fn keyword(self) -> &'static str {
        match self {
            FileKind::Poset => "poset",
            FileKind::Graph => "graph",
        }
    }

    /// How a line is written, for messages.
    pub(crate) fn form(self) -> &'static str {
        match self {
            FileKind::Poset => "a relation as `a < b`",
            FileKind::Graph => "an edge as `a b`",
        }
    }

    pub(crate) fn named(keyword: &str) -> Option<FileKind> {
        [FileKind::Poset, FileKind::Graph].into_iter().find(|kind| kind.keyword() == keyword)
    }
}

#[derive(Debug, PartialEq, Eq)]
pub struct NamedPoset {
    pub kind: FileKind,
    path: String,
    /// Whether `path` is no file's, but a graph6 code.
    is_code: bool,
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
        let has_least = below.iter().filter(|lower| lower.is_empty()).count() == 1 && kind == FileKind::Poset;
        let mut order = linear_extension(&names, &above, &below)?;
        let poison = if has_least { Some(names[order.remove(0)].clone()) } else { None };
        let mut numbers = vec![None; names.len()];
        for (&element, number) in order.iter().zip(0..) {
            numbers[element] = Some(number);
        }
        let lower = order.iter().map(|&element| below[element].iter().filter_map(|&e| numbers[e]).collect()).collect();
        let names: Vec<String> = order.iter().map(|&element| std::mem::take(&mut names[element])).collect();
        let keys: Vec<u64> = names.iter().map(|name| digest::name_key(name)).collect();
        let numbers = names.iter().map(|name| normal_form(name)).zip(0..).collect();
        let quotes_all_names = names.iter().any(|name| name.contains('@') || name.contains(" = "));
        Ok(NamedPoset {
            kind,
            path: path.to_owned(),
            is_code: false,
            poison,
            names,
            poset: Poset::new(lower, keys).with_only_covers(),
            numbers,
            quotes_all_names,
        })
    }

    /// How the whole poset is written as a position.
    pub fn title(&self) -> String {
        if self.is_code {
            return format!("graph6:{}", self.path);
        }
        format!("{}:{}", self.kind.keyword(), written(&self.path))
    }

    /// Takes its path for the code that it was read from.
    pub fn into_code(self) -> NamedPoset {
        NamedPoset { is_code: true, ..self }
    }

    /// The same without the file's directory.
    pub fn short_title(&self) -> String {
        if self.is_code {
            return self.title();
        }
        format!("{}:{}", self.kind.keyword(), self.path.rsplit('/').next().unwrap_or_default())
    }

    /// The element with this name, however its accents are composed. An edge may be named from either end.
    pub fn number(&self, name: &str) -> Option<usize> {
        if let Some(&number) = self.numbers.get(&normal_form(name)) {
            return Some(number);
        }
        if self.kind != FileKind::Graph {
            return None;
        }
        let (first, second) = name.split_once(EDGE_SIGN)?;
        self.numbers.get(&normal_form(&format!("{second}{EDGE_SIGN}{first}"))).copied()
    }

    /// The move that takes this element, spelled as in the file.
    pub fn move_named(&self, name: &str) -> Move {
        let spelling = match (self.number(name), &self.poison) {
            (Some(element), _) => &self.names[element],
            (None, Some(poison)) if normal_form(poison) == normal_form(name) => poison,
            (None, _) => name,
        };
        Move::Element(spelling.to_owned())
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
        let mut fingerprint = 0u64;
        for (element, lower) in self.poset.lower().iter().enumerate() {
            let covered = lower.iter().map(|&smaller| self.poset.key(smaller as usize)).fold(0, u64::wrapping_add);
            fingerprint = fingerprint.wrapping_add(hash_words([self.poset.key(element), covered]));
        }
        fingerprint
    }
}

/// The elements, each after those below it. It follows each chain as far as it can, and otherwise goes by name.
fn linear_extension(names: &[String], above: &[Vec<usize>], below: &[Vec<usize>]) -> Result<Vec<usize>> {
    let mut blockers: Vec<usize> = below.iter().map(Vec::len).collect();
    let mut ready: Vec<usize> = (0..names.len()).filter(|&element| blockers[element] == 0).collect();
    let mut order = Vec::new();
    let mut fresh = 0;
    loop {
        ready[fresh..].sort_by(|&a, &b| names[b].cmp(&names[a]));
        let Some(element) = ready.pop() else { break };
        order.push(element);
        fresh = ready.len();
        for &larger in &above[element] {
            blockers[larger] -= 1;
            if blockers[larger] == 0 {
                ready.push(larger);
            }
        }
    }
    if order.len() == names.len() {
        return Ok(order);
    }
    let mut cycle: Vec<String> = find_cycle(below, &blockers).iter().map(|&element| excerpt(&names[element])).collect();
    if cycle.len() > MOST_NAMED_IN_CYCLE {
        let unnamed = MOST_NAMED_IN_CYCLE - 2..cycle.len() - 2;
        let summary = format!("({} more)", unnamed.len());
        cycle.splice(unnamed, [summary]);
    }
    refuse!("the relations form a cycle, {}; remove one of them", cycle.join(" < "))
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
        for element in self.elements.ones() {
            state.write_u64(self.poset.poset.key(element));
        }
    }
}

impl fmt::Display for Remainder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.poset.title())?;
        for gone in self.elements.zeroes() {
            if !self.poset.poset.is_addable(gone, &self.elements) {
                continue;
            }
            let name = &self.poset.names[gone];
            if self.poset.quotes_all_names {
                write!(f, "@{}", quoted(name))?;
            } else {
                write!(f, "@{}", written(name))?;
            }
        }
        Ok(())
    }
}
