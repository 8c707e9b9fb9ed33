//! A line of only `#` is a comment. But in TGF it ends a list of labelled vertices, which would pass for edges.

use hashbrown::HashSet;

use crate::error::{Result, refuse};

/// Whether the names of a graph file fall into such a list, and edges among its vertices.
pub struct Sections {
    /// The line of the `#`.
    divider: u64,
    /// The first and the second names of the lines above it.
    vertices: HashSet<String>,
    labels: Vec<String>,
    has_edges: bool,
    could_be_tgf: bool,
}

impl Sections {
    pub fn new(divider: u64) -> Sections {
        Sections { divider, vertices: HashSet::new(), labels: Vec::new(), has_edges: false, could_be_tgf: true }
    }

    pub fn add_line(&mut self, line: u64, names: &[String]) {
        if line < self.divider {
            self.could_be_tgf &= self.vertices.insert(names[0].clone());
            self.labels.extend_from_slice(&names[1..]);
        } else {
            self.could_be_tgf &= names.len() == 2 && names.iter().all(|name| self.vertices.contains(name));
            self.has_edges = true;
        }
    }

    pub fn ensure_one(&self) -> Result<()> {
        let are_labels_apart = self.labels.iter().all(|label| !self.vertices.contains(label));
        if self.could_be_tgf && !self.labels.is_empty() && (self.has_edges || are_labels_apart) {
            refuse!(
                "line {}: the `#` could be a comment, or end the labelled vertices of TGF, which is not read; \
                 remove it, and the lines above it if they are no edges",
                self.divider
            );
        }
        Ok(())
    }
}
