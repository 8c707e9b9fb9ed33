//! A whole file that is one list of pairs, such as `[(0, 1), (0, 2)]`, as Sage, networkx and JSON write them.

use super::{
    lines::{inside_brackets, outermost, split_outermost},
    poset_file::has_less,
};
use crate::{
    error::{Result, refuse},
    position::{excerpt, joined},
};

/// The items of a bracketed list. Empty ones come from a final comma, or from joining lines.
fn items(text: &str) -> Option<Vec<&str>> {
    let inside = inside_brackets(text).filter(|_| outermost(text).count() == 1)?;
    Some(split_outermost(inside, |c| c == ',').into_iter().filter(|item| !item.is_empty()).collect())
}

/// `None` if the numbered lines do not begin like such a list.
pub fn pairs(lines: &[(u64, String)]) -> Result<Option<Vec<[String; 2]>>> {
    let mut start = lines.iter().flat_map(|(_, text)| text.chars()).filter(|c| !c.is_whitespace());
    if !matches!([start.next(), start.next()], [Some('[' | '{'), Some('[' | '(')])
        || lines.iter().any(|(_, text)| has_less(text))
    {
        return Ok(None);
    }

    let text = joined(lines.iter().map(|(_, text)| text), ",");
    let Some(list) = items(&text) else {
        refuse!("the file begins like a list of pairs, but is not one list; write it like [[0, 1], [0, 2]]")
    };
    let pairs: Result<Vec<_>> = list.into_iter().map(pair).collect();
    Ok(Some(pairs?))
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
