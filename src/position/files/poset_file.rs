//! The lines of a poset file: chains such as `a < b < c`, several of them between commas, or a lone name.

use super::{
    lines::{is_padding, outermost, outside_quotes, split_outermost, unquote},
    listing::Listing,
    names::{Name, ensure_no_prose},
};
use crate::{
    error::{Result, refuse},
    position::excerpt,
};

const LESS: [char; 3] = ['<', '≤', '＜'];
/// Between two names, these would state some other relation.
const OTHER_SIGNS: [&str; 8] = [">", "≥", "→", "←", "--", " = ", "\t", " and "];

pub fn has_less(text: &str) -> bool {
    outside_quotes(text).any(|(_, c)| LESS.contains(&c))
}

/// Returns the names on the line.
pub fn add_line(listing: &mut Listing, line: u64, text: &str) -> Result<Vec<Name>> {
    let chains = chains(text)?;
    let names = chains.concat();
    if let [name] = &names[..] {
        listing.add_lone(line, text, name.clone())?;
    }
    for chain in chains {
        listing.add_chain(chain.into_iter().map(|name| name.text))?;
    }
    Ok(names)
}

fn chains(text: &str) -> Result<Vec<Vec<Name>>> {
    // A spreadsheet quotes a whole relation as one cell.
    if let Some(cell) = unquote(text).filter(|cell| has_less(cell)) {
        return chains(&cell);
    }
    ensure_no_prose(text)?;
    let mut pieces = split_outermost(text, |c| matches!(c, ',' | ';' | '\t'));
    pieces.retain(|piece| !piece.is_empty());
    if pieces.len() > 1 && pieces.iter().all(|piece| is_chain(piece)) {
        let each: Result<Vec<_>> = pieces.into_iter().map(chains).collect();
        return Ok(each?.concat());
    }
    let mut written = Vec::new();
    let mut start = 0;
    for (end, sign) in outside_quotes(text).filter(|(_, c)| LESS.contains(c)).chain([(text.len(), '<')]) {
        written.push(text[start..end].trim_matches(is_padding));
        start = end + sign.len_utf8();
        let after = text.get(start..).unwrap_or_default();
        if after.strip_prefix('-').is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_digit())) {
            refuse!("`<-` could be an arrow or begin a name; write `a < b`, with a space before a name");
        }
        start += usize::from(after.starts_with('='));
    }
    let is_unmistakable = written.len() == 1 || are_coordinates(&written);
    let mut names = Vec::new();
    for text in written {
        names.push(name(text)?);
        if !is_unmistakable {
            ensure_one_name(text)?;
        }
    }
    Ok(vec![names])
}

fn is_chain(piece: &str) -> bool {
    let cell = unquote(piece);
    has_less(cell.as_deref().unwrap_or(piece)) && !piece.starts_with(LESS)
}

/// Whether each is a list of equally many numbers, as in `1,2 < 1,3`.
fn are_coordinates(names: &[&str]) -> bool {
    let commas = names[0].matches(',').count();
    let mut numbers = names.iter().flat_map(|name| name.split(','));
    names.iter().all(|name| name.matches(',').count() == commas) && numbers.all(|number| number.parse::<u64>().is_ok())
}

fn name(written: &str) -> Result<Name> {
    let name = Name::of(written);
    if name.text.is_empty() {
        refuse!("a name is missing beside `<`; write `a < b`, and put quotes round a name that contains `<`");
    }
    Ok(name)
}

fn ensure_one_name(written: &str) -> Result<()> {
    let outside: String = outermost(written).map(|(_, c)| c).collect();
    let has_separator = outside.contains([',', ';']) || OTHER_SIGNS.iter().any(|sign| outside.contains(sign));
    if has_separator && unquote(written).is_none() {
        refuse!(
            "`{}` could be one name or several; write each relation as `a < b`, or put quotes round the name",
            excerpt(written)
        );
    }
    Ok(())
}
