//! A whole file that is one list of pairs, such as `[(0, 1), (0, 2)]`, as Sage, networkx and JSON write them.

use super::{
    graph_file::add_edge,
    lines::{inside_brackets, outermost, split_outermost},
    listing::{Listing, MAX_RELATIONS},
    names::normal_form,
    poset_file::has_less,
};
use crate::{
    error::{Result, refuse},
    position::{FileKind, excerpt},
};

/// The items of a bracketed list. Empty ones come from a final comma, or from joining lines.
fn items(text: &str) -> Option<Vec<&str>> {
    let inside = inside_brackets(text).filter(|_| outermost(text).count() == 1)?;
    Some(split_outermost(inside, |c| c == ',').into_iter().filter(|item| !item.is_empty()).collect())
}

/// Whether the text begins like such a list.
pub fn is_list(text: &str) -> bool {
    let mut start = text.chars().filter(|c| !c.is_whitespace());
    matches!([start.next(), start.next()], [Some('[' | '{'), Some('[' | '(')]) && !text.lines().any(has_less)
}

pub fn listing(kind: FileKind, text: &str) -> Result<Listing> {
    let text = text.trim().replace('\n', ",");
    if text.matches(['[', '(']).count() > 3 * MAX_RELATIONS + 1 {
        refuse!("a list may have at most {MAX_RELATIONS} pairs; use fewer");
    }
    let Some(list) = items(&text) else {
        refuse!("the file begins like a list of pairs, but is not one list; write it like [[0, 1], [0, 2]]")
    };
    let mut listing = Listing::new(kind);
    for item in list {
        match (kind, pair(item)?) {
            // Sage lists each element as lying below itself.
            (FileKind::Poset, [lower, upper]) if normal_form(&lower) == normal_form(&upper) => {
                _ = listing.add_element(lower)?
            }
            (FileKind::Poset, pair) => listing.add_chain(pair)?,
            (FileKind::Graph, ends) => _ = add_edge(&mut listing, ends)?,
        }
    }
    Ok(listing)
}

fn pair(item: &str) -> Result<[String; 2]> {
    match items(item).as_deref() {
        Some(&[first, second]) => Ok([name(first), name(second)]),
        _ => refuse!("`{}` in the list is not a pair; write the list like [[0, 1], [0, 2]]", excerpt(item)),
    }
}

/// Without Python's or JSON's quotes.
fn name(item: &str) -> String {
    match item.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')) {
        Some(name) => name.to_owned(),
        None => serde_json::from_str(item).unwrap_or_else(|_| item.to_owned()),
    }
}
