//! Files whose suffix names a format that is not read.

use std::path::Path;

use crate::{
    error::{Result, refuse},
    position::FileKind,
};

const OTHER_FORMATS: [(&str, &[&str]); 14] = [
    ("an adjacency list", &["adjlist", "multiline_adjlist"]),
    ("digraph6", &["d6"]),
    ("DIMACS", &["clq", "col", "dimacs", "gr"]),
    ("DOT", &["dot", "gv"]),
    ("GDF", &["gdf"]),
    ("GEXF", &["gexf"]),
    ("GML", &["gml"]),
    ("GraphML", &["graphml"]),
    ("LEDA", &["gw", "leda", "lgr"]),
    ("LGL", &["lgl"]),
    ("Matrix Market", &["mtx"]),
    ("METIS", &["metis"]),
    ("Pajek", &["net", "paj", "pajek"]),
    ("TGF", &["tgf"]),
];

pub fn ensure_own_format(kind: FileKind, path: &str) -> Result<()> {
    let suffix = Path::new(path).extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    if kind == FileKind::Poset && matches!(&*suffix, "g6" | "s6") {
        refuse!("the suffix .{suffix} names a graph in a code of nauty; write `graph:` before the path");
    }
    match OTHER_FORMATS.iter().find(|(_, suffixes)| suffixes.contains(&&*suffix)) {
        Some((format, _)) => refuse!(
            "the suffix .{suffix} names {format}, which is not read; write {} on each line of a .txt file",
            kind.form()
        ),
        None => Ok(()),
    }
}
