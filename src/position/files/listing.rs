//! Collects the names and relations of a file, and refuses a lone name that could be something else.

use std::collections::BTreeSet;

use hashbrown::{HashMap, HashSet};
use unicode_normalization::UnicodeNormalization;

use super::lines::{is_padding, is_spreadsheet_error};
use crate::{
    error::{Result, refuse},
    position::{FileKind, MAX_ELEMENTS, NamedPoset, excerpt},
};

pub const MAX_RELATIONS: usize = 5_000_000;

/// Names are equal if they are in Unicode's composed form.
pub fn normal_form(name: &str) -> String {
    if name.is_ascii() { name.to_owned() } else { name.nfc().collect() }
}

/// Accents count as letters, also where they are characters of their own.
fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '.' | '\'') || unicode_normalization::char::is_combining_mark(c)
}

fn words(name: &str) -> impl Iterator<Item = &str> {
    name.split(|c| !is_in_word(c)).filter(|word| !word.is_empty())
}

/// A list marker or a full stop would become part of a name, and so make two elements of one.
pub fn ensure_no_prose(line: &str) -> Result<()> {
    let (first, _) = line.split_once(char::is_whitespace).unwrap_or_default();
    let is_numbered = first.strip_suffix(['.', ')', ':']).is_some_and(|number| number.parse::<u32>().is_ok());
    let is_operand = line[first.len()..].trim_start().starts_with(['<', '≤']);
    if (is_numbered || ["-", "*", "•"].contains(&first)) && !is_operand {
        refuse!("`{first}` could mark a list or be part of a name; remove it, or put quotes round the name");
    }
    let last = line.rsplit(|c| is_padding(c) || c == '<' || c == '≤').next().unwrap_or_default();
    let is_whole_name =
        line[..line.len() - last.len()].trim_end().ends_with(['<', '≤', '=']) || !line.contains(['<', '≤']);
    if is_whole_name
        && last.strip_suffix('.').is_some_and(|stem| !stem.is_empty() && stem.chars().all(char::is_alphanumeric))
    {
        refuse!(
            "the `.` in `{}` could end a sentence or a name; remove it, or put quotes round the name",
            excerpt(last)
        );
    }
    Ok(())
}

pub struct Listing {
    kind: FileKind,
    /// As the file spells them, since stored tables are known by those spellings.
    names: Vec<String>,
    /// By normal form.
    numbers: HashMap<String, u32>,
    relations: BTreeSet<(u32, u32)>,
    /// Names that stand alone on a line, and nowhere else, with that line.
    loners: HashMap<u32, u64>,
}

impl Listing {
    pub fn new(kind: FileKind) -> Listing {
        Listing { kind, names: Vec::new(), numbers: HashMap::new(), relations: BTreeSet::new(), loners: HashMap::new() }
    }

    /// For a name that can be nothing but an element.
    pub fn add_confirmed(&mut self, name: String) -> Result<()> {
        self.add_chain(1, vec![name.clone()])?;
        self.add_chain(1, vec![name])
    }

    pub fn len(&self) -> usize {
        self.names.len()
    }

    pub fn number(&self, name: &str) -> Option<u32> {
        self.numbers.get(&normal_form(name)).copied()
    }

    pub fn has_relation(&self, smaller: &str, larger: &str) -> bool {
        self.number(smaller).zip(self.number(larger)).is_some_and(|pair| self.relations.contains(&pair))
    }

    /// Each name lies below the next.
    pub fn add_chain(&mut self, line: u64, chain: Vec<String>) -> Result<()> {
        let is_alone = chain.len() == 1;
        let mut previous = None;
        for name in chain {
            if is_spreadsheet_error(&name) {
                refuse!("`{name}` is a spreadsheet's error, where a name should be; mend the cell");
            }
            let count = self.names.len() as u32;
            let number = *self.numbers.entry(normal_form(&name)).or_insert(count);
            self.loners.remove(&number);
            if number == count {
                self.names.push(name);
                if is_alone {
                    self.loners.insert(number, line);
                }
            } else if self.names[number as usize] != name {
                self.names[number as usize] = normal_form(&name);
            }
            if let Some(smaller) = previous {
                self.relations.insert((smaller, number));
            }
            previous = Some(number);
            if self.names.len() > MAX_ELEMENTS || self.relations.len() > MAX_RELATIONS {
                refuse!("a poset may have at most {MAX_ELEMENTS} elements and {MAX_RELATIONS} relations; use fewer");
            }
        }
        Ok(())
    }

    /// A title, or a relation written some other way, would pass for an element and silently change the game.
    pub fn finish(self, path: &str) -> Result<NamedPoset> {
        let form = match self.kind {
            FileKind::Poset => "a relation as `a < b`",
            FileKind::Graph => "an edge as `a b`",
        };
        if self.names.is_empty() {
            refuse!("the file names no elements; write {form}, one a line");
        }
        let stopped =
            self.names.iter().find(|name| name.strip_suffix('.').is_some_and(|stem| self.number(stem).is_some()));
        if let Some(name) = stopped {
            refuse!("`{}` also comes without its `.`; remove that, or rename one of the two", excerpt(name));
        }
        let related = (0..).zip(&self.names).filter(|(number, _)| !self.loners.contains_key(number));
        let usual_signs: HashSet<char> =
            related.flat_map(|(_, name)| name.chars().filter(|&c| !is_in_word(c))).collect();
        let doubtful = self.loners.iter().filter(|&(&number, _)| self.is_doubtful(number, &usual_signs));
        if let Some((&number, line)) = doubtful.min_by_key(|&(_, line)| line) {
            refuse!(
                "line {line}: `{}` could be an element, a title or a relation; start a title with `#`, write {form}, \
                 or list an element twice to confirm it",
                excerpt(&self.names[number as usize])
            );
        }
        NamedPoset::new(self.kind, path, self.names, &self.relations)
    }

    fn is_doubtful(&self, number: u32, usual_signs: &HashSet<char>) -> bool {
        let name = &self.names[number as usize];

        let is_first = number == 0 && self.names.len() > 1;
        if words(name).nth(1).is_none() {
            return false;
        }
        let is_usual = |c: char| is_in_word(c) || usual_signs.contains(&c) || c == '-' && !self.relations.is_empty();
        let is_bracketed = name.starts_with(['(', '[', '{']);
        !name.chars().all(is_usual)
            || is_first && !is_bracketed && name.contains(is_padding)
            || words(name).any(|word| self.number(word).is_some())
    }
}
