//! Collects the names and relations of a file, and refuses a lone name that could be something else.

use std::collections::BTreeSet;

use hashbrown::{HashMap, HashSet};

use super::{
    graph6,
    lines::{is_padding, is_spreadsheet_error},
    names::{Name, is_plain, normal_form},
};
use crate::{
    error::{Result, refuse},
    position::{FileKind, MAX_ELEMENTS, NamedPoset, excerpt},
};

pub const MAX_RELATIONS: usize = 5_000_000;

pub struct Listing {
    kind: FileKind,
    /// As the file spells them, since stored tables are known by those spellings.
    names: Vec<String>,
    /// By normal form.
    numbers: HashMap<String, u32>,
    relations: BTreeSet<(u32, u32)>,
    /// Each line that has just one name.
    lone: Vec<Lone>,
}

struct Lone {
    number: u32,
    line: u64,
    is_quoted: bool,
    /// Whether a separator stands before it.
    is_indented: bool,
}

impl Listing {
    pub fn new(kind: FileKind) -> Listing {
        Listing { kind, names: Vec::new(), numbers: HashMap::new(), relations: BTreeSet::new(), lone: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.names.len()
    }

    fn number(&self, name: &str) -> Option<u32> {
        self.numbers.get(&normal_form(name)).copied()
    }

    pub fn has_relation(&self, smaller: &str, larger: &str) -> bool {
        self.number(smaller).zip(self.number(larger)).is_some_and(|pair| self.relations.contains(&pair))
    }

    /// For a name that can be nothing but an element. Returns its number.
    pub fn add_element(&mut self, name: String) -> Result<u32> {
        if is_spreadsheet_error(&name) {
            refuse!("`{name}` is a spreadsheet's error, where a name should be; mend the cell");
        }
        let count = self.names.len() as u32;
        let number = *self.numbers.entry(normal_form(&name)).or_insert(count);
        if number == count {
            self.names.push(name);
        } else if self.names[number as usize] != name {
            self.names[number as usize] = normal_form(&name);
        }
        self.ensure_within_limits()?;
        Ok(number)
    }

    /// For the one name of the line `text`.
    pub fn add_lone(&mut self, line: u64, text: &str, name: Name) -> Result<()> {
        let number = self.add_element(name.text)?;
        self.lone.push(Lone { number, line, is_quoted: name.is_quoted, is_indented: text.starts_with(is_padding) });
        Ok(())
    }

    /// Each name lies below the next.
    pub fn add_chain(&mut self, chain: impl IntoIterator<Item = String>) -> Result<()> {
        let mut previous = None;
        for name in chain {
            let number = self.add_element(name)?;
            self.relations.extend(previous.map(|smaller| (smaller, number)));
            previous = Some(number);
        }
        self.ensure_within_limits()
    }

    fn ensure_within_limits(&self) -> Result<()> {
        if self.names.len() > MAX_ELEMENTS || self.relations.len() > MAX_RELATIONS {
            refuse!("a poset may have at most {MAX_ELEMENTS} elements and {MAX_RELATIONS} relations; use fewer");
        }
        Ok(())
    }

    pub fn finish(self, path: &str) -> Result<NamedPoset> {
        if self.names.is_empty() {
            refuse!("the file names no elements; write {}, one a line", self.kind.form());
        }
        let has_stem = |name: &&String| name.strip_suffix('.').is_some_and(|stem| self.number(stem).is_some());
        if let Some(name) = self.names.iter().find(has_stem) {
            refuse!("`{}` also comes without its `.`; remove that, or rename one of the two", excerpt(name));
        }
        self.ensure_plain_loners()?;
        if self.relations.is_empty() {
            self.ensure_only_names()?;
        }
        NamedPoset::new(self.kind, path, self.names, &self.relations)
    }

    fn name_of(&self, lone: &Lone) -> &str {
        &self.names[lone.number as usize]
    }

    /// A title, a relation written some other way or a line of another format would silently change the game.
    fn ensure_plain_loners(&self) -> Result<()> {
        let related = self.relations.iter().flat_map(|&(smaller, larger)| [smaller, larger]);
        let quoted = self.lone.iter().filter(|lone| lone.is_quoted).map(|lone| lone.number);
        let certain: HashSet<u32> = related.chain(quoted).collect();
        for lone in self.lone.iter().filter(|lone| !certain.contains(&lone.number)) {
            let name = self.name_of(lone);
            if !is_plain(name) || self.could_be_relation(name) {
                refuse!(
                    "line {}: `{}` could be a name, a title or part of a format that is not read; put quotes round a \
                     name, start a title with `#`, and write {}",
                    lone.line,
                    excerpt(name),
                    self.kind.form()
                );
            }
        }
        Ok(())
    }

    /// As `a-c` could, beside `a` or where nothing else is a relation.
    fn could_be_relation(&self, name: &str) -> bool {
        name.contains('-') && (self.relations.is_empty() || name.split('-').any(|end| self.number(end).is_some()))
    }

    /// With no relation to show what the file is, it could be a list of any codes.
    fn ensure_only_names(&self) -> Result<()> {
        let form = self.kind.form();
        let Some(bare) = self.lone.iter().find(|lone| !lone.is_quoted) else { return self.ensure_no_quoted_edges() };
        if self.lone.len() > 1 && self.lone.iter().all(|lone| graph6::is_code(self.name_of(lone))) {
            refuse!(
                "the file could be a list of names or of graph6 codes; put quotes round each name, or put `graph6:` \
                 before each code and give the file to `query --file`"
            );
        }
        if self.lone.len() > 1 || bare.is_indented {
            refuse!(
                "line {}: `{}` could be a name or part of a format that is not read, since no line relates two \
                 names; put quotes round each name, or write {form}",
                bare.line,
                excerpt(self.name_of(bare))
            );
        }
        Ok(())
    }

    /// A spreadsheet puts quotes round an edge that it holds in one cell.
    fn ensure_no_quoted_edges(&self) -> Result<()> {
        let is_confirmed = self.lone.len() > self.names.len();
        if self.kind != FileKind::Graph || self.lone.is_empty() || is_confirmed {
            return Ok(());
        }
        let pairs: Vec<(&str, &str)> = self.names.iter().filter_map(|name| name.split_once(is_padding)).collect();
        let firsts: HashSet<&str> = pairs.iter().map(|&(first, _)| first).collect();
        let are_linked = pairs.iter().any(|(_, second)| firsts.contains(second));
        if are_linked || self.names.iter().any(|name| name.contains([',', ';', '\t'])) {
            refuse!(
                "the quoted lines could be vertices or edges; remove the quotes from each edge, or write one line \
                 twice to confirm that they are vertices"
            );
        }
        Ok(())
    }
}
