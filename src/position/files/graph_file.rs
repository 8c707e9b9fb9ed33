//! The lines of a graph file: an edge as two names, or a lone vertex.

use super::{
    lines::{is_padding, split_outermost, unquote},
    listing::{Listing, ensure_no_prose},
    normal_form,
};
use crate::{
    error::{Result, refuse},
    position::excerpt,
};

/// An edge is named by its two vertices with this between them.
pub const EDGE_SIGN: &str = "--";
/// Returns the names on the line.
pub fn add_line(listing: &mut Listing, line: u64, text: &str) -> Result<Vec<String>> {
    // networkx ends a line with the edge's attributes.
    let text = text.strip_suffix(" {}").unwrap_or(text);
    ensure_no_prose(text)?;
    let mut cells = split_outermost(text, is_padding);
    if let [whole] = cells[..] {
        cells = whole.split_once(EDGE_SIGN).filter(|_| !whole.contains('"')).map_or(cells, |(a, b)| vec![a, b]);
    }
    cells.retain(|cell| !cell.is_empty() && *cell != EDGE_SIGN);
    let names: Vec<String> = cells.iter().map(|cell| unquote(cell).unwrap_or_else(|| cell.to_string())).collect();
    match &names[..] {
        [a, b] => _ = add_edge(listing, line, [a.clone(), b.clone()])?,
        [_] if !text.contains(EDGE_SIGN) => listing.add_chain(line, names.clone())?,
        _ => refuse!(
            "`{}` is neither two names nor one; write an edge as `a b`, with quotes round a name that has spaces",
            excerpt(text)
        ),
    }
    Ok(names)
}

/// Returns whether it is new. An edge that is listed again, from either end, is the same edge.
pub fn add_edge(listing: &mut Listing, line: u64, ends: [String; 2]) -> Result<bool> {
    let [a, b] = &ends;
    if ends.iter().any(|name| name.is_empty() || name.contains(EDGE_SIGN) || name.ends_with('-')) {
        refuse!(
            "a vertex needs a name without `{EDGE_SIGN}` or a final `-`, since edges are named a{EDGE_SIGN}b; rename it"
        );
    }
    if normal_form(a) == normal_form(b) {
        refuse!("`{}` is joined to itself; remove the loop", excerpt(a));
    }
    let edge = ends.join(EDGE_SIGN);
    if listing.has_relation(a, &edge) || listing.has_relation(a, &format!("{b}{EDGE_SIGN}{a}")) {
        return Ok(false);
    }
    for vertex in ends {
        listing.add_chain(line, vec![vertex, edge.clone()])?;
    }
    Ok(true)
}
