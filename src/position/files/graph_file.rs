//! The lines of a graph file: an edge as two names, or a lone vertex.

use super::{
    lines::{is_padding, split_outermost},
    listing::Listing,
    names::{Name, ensure_no_prose, is_vertex, normal_form},
};
use crate::{
    error::{Result, refuse},
    position::excerpt,
};

/// An edge is named by its two vertices with this between them.
pub const EDGE_SIGN: &str = "--";
/// Returns the names on the line.
pub fn add_line(listing: &mut Listing, line: u64, whole_line: &str) -> Result<Vec<Name>> {
    // networkx ends a line with the edge's attributes.
    let text = whole_line.strip_suffix(" {}").unwrap_or(whole_line);
    ensure_no_prose(text)?;
    let names = names_in(text);
    match &names[..] {
        [a, b] => {
            ensure_vertex(a)?;
            ensure_vertex(b)?;
            add_edge(listing, [a.text.clone(), b.text.clone()])?;
        }
        [name] if text == whole_line && !text.contains(EDGE_SIGN) => listing.add_lone(line, text, name.clone())?,
        _ => refuse!(
            "`{}` is neither two names nor one; write an edge as `a b`, with quotes round a name that has spaces",
            excerpt(whole_line)
        ),
    }
    Ok(names)
}

fn names_in(text: &str) -> Vec<Name> {
    let mut cells = split_outermost(text, is_padding);
    if let [whole] = cells[..]
        && !whole.contains('"')
        && let Some((first, second)) = whole.split_once(EDGE_SIGN)
    {
        cells = vec![first, second];
    }
    cells.into_iter().filter(|cell| !cell.is_empty() && *cell != EDGE_SIGN).map(Name::of).collect()
}

fn ensure_vertex(name: &Name) -> Result<()> {
    if !name.is_quoted && !is_vertex(&name.text) {
        refuse!(
            "`{}` could be a name or part of a format that is not read; write an edge as `a b`, with quotes round \
             such a name",
            excerpt(&name.text)
        );
    }
    Ok(())
}

/// Returns whether it is new. An edge that is listed again, from either end, is the same edge.
pub fn add_edge(listing: &mut Listing, ends: [String; 2]) -> Result<bool> {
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
        listing.add_chain([vertex, edge.clone()])?;
    }
    Ok(true)
}
