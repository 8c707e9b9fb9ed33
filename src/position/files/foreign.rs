//! Recognises formats that are not read, whose keywords and brackets would otherwise pass for names.

use itertools::Itertools;

use super::{graph6, lines::is_padding};
use crate::{
    error::{Result, refuse},
    position::FileKind,
};

pub fn ensure_own_format<'a>(kind: FileKind, lines: impl Iterator<Item = &'a str> + Clone) -> Result<()> {
    let matrix = is_matrix(kind, lines.clone()).then_some("a 0/1 matrix");
    let Some(format) = matrix.or_else(|| lines.clone().find_map(|line| format_of(kind, line))) else {
        return ensure_one_graph(kind, lines);
    };
    let own = match kind {
        FileKind::Poset => "one relation a line, as `a < b`",
        FileKind::Graph => "one edge a line, as `a b`, or a graph6 code",
    };
    refuse!("the file looks like {format}, which is not read; write {own}")
}

/// The format that one line gives away.
fn format_of(kind: FileKind, line: &str) -> Option<&'static str> {
    let line = line.to_ascii_lowercase();
    let words: Vec<&str> =
        line.split(|c: char| c.is_whitespace() || "{[".contains(c)).filter(|word| !word.is_empty()).collect();
    match words[..] {
        _ if line.starts_with("```") || line.starts_with("~~~") => Some("Markdown with code fences"),
        ["strict" | "graph" | "digraph", ..] if line.contains('{') && !line.ends_with(" {}") => Some("DOT"),
        _ if line == "{" || line == "}" => Some("DOT or JSON"),
        ["graph" | "node" | "edge", ..] if line.ends_with('[') => Some("GML"),
        _ if line == "[" || line == "]" => Some("GML"),
        ["<?xml" | "<graphml" | "<graphml>", ..] => Some("GraphML"),
        ["*vertices", ..] => Some("Pajek"),
        ["%%matrixmarket", ..] => Some("Matrix Market"),
        ["p", "edge", _, _] => Some("DIMACS"),
        _ if kind == FileKind::Graph
            && line.split_once(' ').is_some_and(|(_, rest)| rest == "{}" || rest.starts_with("{'")) =>
        {
            Some("a multiline adjacency list of networkx")
        }
        _ => None,
    }
}

/// Whether there are as many lines as each has zeros and ones.
fn is_matrix<'a>(kind: FileKind, lines: impl Iterator<Item = &'a str> + Clone) -> bool {
    let count = lines.clone().count();
    let rows = lines.map(|line| line.replace(is_padding, ""));
    let is_square = rows.clone().all(|row| row.len() == count && row.bytes().all(|byte| b"01".contains(&byte)));
    // These are one edge, whichever way they are read.
    let is_one_edge = kind == FileKind::Graph && rows.eq(["01", "10"]);
    count > 1 && is_square && !is_one_edge
}

fn ensure_one_graph<'a>(kind: FileKind, lines: impl Iterator<Item = &'a str> + Clone) -> Result<()> {
    let is_list = lines.clone().nth(1).is_some() && lines.clone().all(graph6::is_code) && lines.clone().all_unique();
    if kind == FileKind::Graph && is_list {
        refuse!("the file looks like a list of graph6 codes; put `graph6:` before each, and give it to `query --file`");
    }
    Ok(())
}
