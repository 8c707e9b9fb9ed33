//! The lines of a poset file: chains such as `a < b < c`, several of them between commas, or a lone name.

use super::{
    lines::{is_padding, outermost, outside_quotes, split_outermost, unquote},
    listing::Listing,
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

pub fn add_line(listing: &mut Listing, line: u64, text: &str) -> Result<()> {
    for chain in chains(text)? {
        listing.add_chain(line, chain)?;
    }
    Ok(())
}

fn chains(text: &str) -> Result<Vec<Vec<String>>> {
    // A spreadsheet quotes a whole relation as one cell.
    if let Some(cell) = unquote(text).filter(|cell| has_less(cell)) {
        return chains(&cell);
    }
    let mut pieces = split_outermost(text, |c| matches!(c, ',' | ';' | '\t'));
    pieces.retain(|piece| !piece.is_empty());
    if pieces.len() > 1
        && pieces.iter().all(|piece| unquote(piece).map_or_else(|| has_less(piece), |cell| has_less(&cell)))
        && !pieces.iter().any(|piece| piece.starts_with(LESS))
    {
        return Ok(pieces.into_iter().map(chains).collect::<Result<Vec<_>>>()?.concat());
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
    let is_coordinates = |name: &&str| name.split(',').all(|number| number.parse::<u64>().is_ok());
    let commas = |name: &&str| name.matches(',').count();
    let is_unmistakable =
        written.len() == 1 || written.iter().all(|name| is_coordinates(name) && commas(name) == commas(&written[0]));
    Ok(vec![written.iter().map(|written| name(written, is_unmistakable)).collect::<Result<_>>()?])
}

fn name(written: &str, is_unmistakable: bool) -> Result<String> {
    let quoted = unquote(written);
    if quoted.as_deref().unwrap_or(written).is_empty() {
        refuse!("a name is missing beside `<`; write `a < b`, and put quotes round a name that contains `<`");
    }
    let outside: String = outermost(written).map(|(_, c)| c).collect();
    if quoted.is_none()
        && !is_unmistakable
        && (outside.contains([',', ';']) || OTHER_SIGNS.iter().any(|sign| outside.contains(sign)))
    {
        refuse!(
            "`{}` could be one name or several; write each relation as `a < b`, or put quotes round the name",
            excerpt(written)
        );
    }
    Ok(quoted.unwrap_or_else(|| written.to_owned()))
}
