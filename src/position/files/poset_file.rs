//! Reads poset files: one relation, chain or lone name a line.

use std::{collections::BTreeSet, fs::File, io::Read};

use hashbrown::HashMap;

use super::lines::{Lines, is_padding, outside_quotes, unquote};
use crate::{
    error::{Error, Result, refuse},
    position::{MAX_ELEMENTS, NamedPoset, printable},
};

const MAX_FILE_BYTES: u64 = 256 << 20;
const MAX_RELATIONS: usize = 5_000_000;
const HEADER_WORDS: [&str; 12] =
    ["poset", "relation", "order", "edge", "element", "name", "cover", "chain", "title", "header", "pair", "hasse"];

impl NamedPoset {
    pub fn open(path: &str) -> Result<NamedPoset> {
        let opened = File::open(path).map_err(|cause| Error::bad_input(format!("{cause}; check the path")));
        opened.and_then(|file| NamedPoset::read(path, file)).map_err(|error| error.within(printable(path)))
    }

    pub fn read(path: &str, input: impl Read) -> Result<NamedPoset> {
        let mut input = input.take(MAX_FILE_BYTES + 1);
        let (mut listing, mut lines) = (Listing::default(), Lines::new(&mut input)?);
        while let Some(line) = lines.next_line()? {
            let added = line.text.and_then(|text| listing.add(line.number, &text));
            added.map_err(|error| error.within(format_args!("line {}", line.number)))?;
        }
        drop(lines);
        if input.limit() == 0 {
            refuse!("the file is larger than the limit of {} MiB; list only covering relations", MAX_FILE_BYTES >> 20);
        }
        listing.refuse_ambiguity()?;
        NamedPoset::new(path, listing.names, &listing.relations)
    }
}

#[derive(Default)]
struct Listing {
    names: Vec<String>,
    numbers: HashMap<String, u32>,
    relations: BTreeSet<(u32, u32)>,
    /// Names that stand alone and unquoted on a line, and nowhere else, with that line.
    loners: HashMap<u32, u64>,
}

impl Listing {
    fn add(&mut self, line: u64, text: &str) -> Result<()> {
        // A spreadsheet quotes a whole relation as one cell.
        let cell = unquote(text).filter(|inner| inner.contains('<'));
        let chain = split_chain(cell.as_deref().unwrap_or(text))?;
        let (is_alone, mut previous) = (chain.len() == 1, None);
        for name in chain {
            let count = self.names.len() as u32;
            let number = *self.numbers.entry_ref(&name).or_insert(count);
            self.loners.remove(&number);
            if number == count {
                self.names.push(name);
                self.loners.extend(is_alone.then_some((number, line)));
            }
            self.relations.extend(previous.replace(number).map(|smaller| (smaller, number)));
            if self.names.len() > MAX_ELEMENTS || self.relations.len() > MAX_RELATIONS {
                refuse!("a poset may have at most {MAX_ELEMENTS} elements and {MAX_RELATIONS} relations; use fewer");
            }
        }
        Ok(())
    }

    /// A title, or a relation written some other way, would pass for an element and silently change the game.
    fn refuse_ambiguity(&self) -> Result<()> {
        if self.names.is_empty() {
            refuse!("the file names no elements; write one relation a line, such as `a < b`");
        }
        let is_phrase = |name: &str| name.contains(is_padding) && !name.starts_with(['(', '[', '{']);
        let related = |number: u32| !self.loners.contains_key(&number);
        let phrases_are_usual = (0..).zip(&self.names).any(|(number, name)| related(number) && is_phrase(name));
        let mut loners: Vec<(u64, u32)> = self.loners.iter().map(|(&number, &line)| (line, number)).collect();
        loners.sort_unstable();
        for (line, number) in loners {
            let name = &self.names[number as usize];
            let lower = name.to_lowercase();
            let is_heading = HEADER_WORDS.contains(&lower.trim_end_matches([':', 's'])) || lower.ends_with(':');
            let may_be_title = number == 0 && self.names.len() > 1 && (is_heading || is_phrase(name));
            let may_be_relation = name.contains(['>', '→', '\t'])
                || is_phrase(name) && !phrases_are_usual && (name.contains([',', ';']) || self.relations.is_empty());
            if may_be_title || may_be_relation {
                let name = printable(name);
                refuse!(
                    "line {line}: `{name}` could be an element, a title or a relation without `<`; \
                     start a title with `#`, write a relation as `a < b`, or list an element twice to confirm it"
                );
            }
        }
        Ok(())
    }
}

fn split_chain(text: &str) -> Result<Vec<String>> {
    let signs = outside_quotes(text).filter(|&(_, c)| matches!(c, '<' | '≤' | '＜'));
    let (mut names, mut start) = (Vec::new(), 0);
    for (end, sign) in signs.chain([(text.len(), '<')]) {
        let written = text[start..end].trim_matches(is_padding);
        let name = unquote(written).unwrap_or_else(|| written.to_owned());
        if name.is_empty() {
            refuse!("a name is missing beside `<`; write `a < b`, and put quotes round a name that contains `<`");
        }
        names.push(name);
        start = end + sign.len_utf8();
        start += usize::from(text.get(start..).is_some_and(|rest| rest.starts_with("= ")));
    }
    Ok(names)
}
