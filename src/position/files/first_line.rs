//! Refuses a first line that could be a title, a header or a line of counts, since it would change the game.
//!
//! Such a line stands apart: its names come nowhere else, and are written unlike those that do.

use hashbrown::HashSet;

use super::names::normal_form;
use crate::{
    error::{Result, refuse},
    position::excerpt,
};

/// Without a final `s` or number.
const HEADER_WORDS: &str = "chain child cover dest destination dst edge element end from graph hasse head header id my name \
    node order pair parent poset relation source src start tail target title to vertex vertice";

/// How a name is written.
#[derive(PartialEq, Eq, Hash)]
struct Style {
    letters: Letters,
    is_capitalised: bool,
    has_digits: bool,
}

#[derive(PartialEq, Eq, Hash)]
enum Letters {
    None,
    One,
    Word,
}

impl Style {
    fn of(name: &str) -> Style {
        let letters = match name.chars().filter(|c| c.is_alphabetic()).count() {
            0 => Letters::None,
            1 => Letters::One,
            _ => Letters::Word,
        };
        let is_capitalised = letters == Letters::Word && name.starts_with(char::is_uppercase);
        Style { letters, is_capitalised, has_digits: name.contains(char::is_numeric) }
    }
}

fn is_header_word(name: &str) -> bool {
    let word = name.trim_end_matches(|c: char| !c.is_alphabetic()).to_lowercase();
    name.ends_with(':') || HEADER_WORDS.split(' ').any(|known| known == word.trim_end_matches('s'))
}

/// The first line of a file, if it is a lone name or an edge, and what the other lines say of it.
pub struct FirstLine {
    number: u64,
    text: String,
    names: Vec<String>,
    /// Those of its names that no other line has.
    unmatched: Vec<String>,
    other_styles: HashSet<Style>,
    other_names: HashSet<String>,
    other_pairs: u64,
}

impl FirstLine {
    pub fn new(number: u64, text: &str, names: &[String]) -> FirstLine {
        let names: Vec<String> = names.iter().map(|name| normal_form(name)).collect();
        let text = excerpt(text);
        FirstLine {
            number,
            text,
            unmatched: names.clone(),
            names,
            other_styles: HashSet::new(),
            other_names: HashSet::new(),
            other_pairs: 0,
        }
    }

    pub fn compare_with(&mut self, names: &[String]) {
        self.other_pairs += u64::from(names.len() > 1);
        for name in names.iter().map(|name| normal_form(name)) {
            self.unmatched.retain(|own| *own != name);
            self.other_styles.insert(Style::of(&name));
            self.other_names.insert(name);
        }
    }

    pub fn ensure_plain(&self) -> Result<()> {
        // Where no line relates two names, each must be in quotes anyway.
        let is_among_lone_names = self.names.len() == 1 && self.other_pairs == 0;
        if self.other_names.is_empty() || is_among_lone_names || !self.could_be_heading() && !self.could_be_counts() {
            return Ok(());
        }
        refuse!(
            "line {}: `{}` could be part of the game, or a title, a header or counts; start it with `#` to pass over it, \
             or write it twice to confirm it",
            self.number,
            self.text
        )
    }

    fn could_be_heading(&self) -> bool {
        let stands_apart = self.unmatched.len() == self.names.len();
        let mut styles = self.unmatched.iter().map(|name| Style::of(name));
        let is_unlike = styles.any(|style| {
            // Beside a name that does come again, only a capital makes a title, as in `Figure 1`.
            let could_be_word = if stands_apart {
                self.names.len() > 1 || style.letters == Letters::Word
            } else {
                style.is_capitalised
            };
            could_be_word && style.letters != Letters::None && !self.other_styles.contains(&style)
        });
        is_unlike && self.other_pairs > 0
            || self.unmatched.iter().any(|name| is_header_word(name) && !self.has_namesake(name))
    }

    /// As `node2` is for `node1`.
    fn has_namesake(&self, name: &str) -> bool {
        let stem = name.trim_end_matches(char::is_numeric);
        stem != name && self.other_names.iter().any(|other| other.trim_end_matches(char::is_numeric) == stem)
    }

    /// The number of vertices, and perhaps of edges.
    fn could_be_counts(&self) -> bool {
        let counts: Option<Vec<u64>> = self.names.iter().map(|name| name.parse().ok()).collect();
        let vertices = self.other_names.len() as u64;
        match counts.as_deref() {
            Some(&[count]) => {
                !self.unmatched.is_empty() && self.other_pairs > 0 && [vertices, self.other_pairs].contains(&count)
            }
            Some(&[vertex_count, edge_count]) => {
                edge_count == self.other_pairs && self.could_number_vertices(vertex_count)
            }
            _ => false,
        }
    }

    fn could_number_vertices(&self, count: u64) -> bool {
        let mut numbers = self.other_names.iter().filter_map(|name| name.parse::<u64>().ok());
        self.other_names.len() as u64 <= count && numbers.all(|number| number <= count)
    }
}
