//! The graph6 and sparse6 codes of nauty, as its `formats.txt` defines them.

use bitvec::{field::BitField, order::Msb0, slice::BitSlice, vec::BitVec};

use super::{graph_file::add_edge, listing::Listing};
use crate::{
    error::{Result, refuse},
    position::{FileKind, MAX_ELEMENTS},
};

/// Each character is this plus six bits.
const BIAS: u8 = 63;

struct Graph {
    vertices: usize,
    edges: Vec<[usize; 2]>,
}

pub fn is_code(text: &str) -> bool {
    decode(text).is_some()
}

/// The vertices are named from 0.
pub fn listing(code: &str) -> Result<Listing> {
    let Some(graph) = decode(code).filter(|graph| graph.vertices > 0) else {
        refuse!(
            "this is no graph6 or sparse6 code of 1 to {MAX_ELEMENTS} vertices; write one as nauty does, such as Bw"
        );
    };
    let mut listing = Listing::new(FileKind::Graph);
    for vertex in 0..graph.vertices {
        listing.add_element(vertex.to_string())?;
    }
    for ends in graph.edges {
        if !add_edge(&mut listing, ends.map(|vertex| vertex.to_string()))? {
            refuse!("the code has several edges between {} and {}; give a simple graph", ends[0], ends[1]);
        }
    }
    Ok(listing)
}

fn decode(text: &str) -> Option<Graph> {
    let text = text.strip_prefix(">>graph6<<").or(text.strip_prefix(">>sparse6<<")).unwrap_or(text);
    let sparse = text.strip_prefix(':');
    let mut bits = BitVec::<u8, Msb0>::new();
    for byte in sparse.unwrap_or(text).bytes() {
        let six = byte.checked_sub(BIAS).filter(|&six| six < 64)?;
        bits.extend_from_bitslice(&BitSlice::<u8, Msb0>::from_element(&six)[2..]);
    }
    let count_bits = if bits.get(..6)?.all() { 6..24 } else { 0..6 };
    let vertices: usize = bits.get(count_bits.clone())?.load_be();
    let rest = &bits[count_bits.end..];
    if vertices > MAX_ELEMENTS {
        return None;
    }
    let edges = if sparse.is_some() { listed_edges(vertices, rest) } else { edges_of_matrix(vertices, rest)? };
    Some(Graph { vertices, edges })
}

/// The upper triangle, column by column, and then fewer than six zeros.
fn edges_of_matrix(vertices: usize, bits: &BitSlice<u8, Msb0>) -> Option<Vec<[usize; 2]>> {
    let count = vertices * vertices.saturating_sub(1) / 2;
    if bits.len() != count.next_multiple_of(6) || bits[count..].any() {
        return None;
    }
    let pairs = (1..vertices).flat_map(|second| (0..second).map(move |first| [first, second]));
    Some(pairs.zip(bits).filter(|(_, bit)| **bit).map(|(pair, _)| pair).take(MAX_ELEMENTS + 1).collect())
}

/// Each item is a bit that moves on to the next vertex, and a vertex to jump to or to join it with.
fn listed_edges(vertices: usize, bits: &BitSlice<u8, Msb0>) -> Vec<[usize; 2]> {
    let width = vertices.next_power_of_two().ilog2() as usize;
    let mut edges = Vec::new();
    let mut current = 0;
    for item in bits.chunks_exact(1 + width) {
        current += usize::from(item[0]);
        let other = if width == 0 { 0 } else { item[1..].load_be() };
        if current >= vertices || edges.len() > MAX_ELEMENTS {
            break;
        }
        if other > current {
            current = other;
        } else {
            edges.push([other, current]);
        }
    }
    edges
}
