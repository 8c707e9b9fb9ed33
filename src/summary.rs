//! What a volume records besides its blocks. Its encoding is part of the file format.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub counts: Vec<Counts>,
    pub openings: Vec<BoardRecord>,
    /// For a poset file, each element's name and lower covers, in the order that the ranks use.
    pub elements: Vec<(String, Vec<u32>)>,
    /// What to call that file, or a shape. It follows the three lists, where readers that do not know it never look.
    #[serde(skip)]
    pub title: Option<String>,
    /// For a shape of cells. It follows the title.
    #[serde(skip)]
    pub shape: Option<ShapeRecord>,
}

/// A shape on the table's own axes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ShapeRecord {
    pub sides: Vec<u32>,
    /// The least cells of the bounding box that it lacks.
    pub bites: Vec<Vec<u32>>,
    /// Whether its positions are ranked by their row lengths, and not as those of a box.
    pub is_ranked_by_rows: bool,
    /// What solved it, unless an older release did. It follows the rest.
    #[serde(skip)]
    pub kernel: Option<KernelKind>,
}

/// Kernels of different kinds share no solving code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum KernelKind {
    /// For 2D positions: each tile pulls its marks from finished ones.
    Tiles,
    /// For 2D positions: one mex for each fibre, from carries that stay in memory.
    Fibres,
    /// For any order: a descent of its decision diagram.
    Posets,
}

/// Counts for the positions of one length of a family, or for a whole box or poset.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Counts {
    pub length: u32,
    pub losses: u64,
    pub digest: u64,
    /// How many positions have each Grundy value; kept only where the values themselves are not.
    pub histogram: Vec<u64>,
}

/// The answer for a full board.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BoardRecord {
    /// Ascending, except in the table of a shape. There a record without sides is about the shape itself.
    pub sides: Vec<u32>,
    pub grundy: Option<u32>,
    /// The winning bites, counted from 0.
    pub cells: Vec<Vec<u32>>,
}

impl BoardRecord {
    pub fn of_shape(mut cells: Vec<Vec<u32>>, grundy: Option<u32>) -> BoardRecord {
        cells.sort();
        BoardRecord { sides: Vec::new(), grundy, cells }
    }
    /// Whether every bite lies inside the board.
    pub fn is_well_formed(&self) -> bool {
        let sides = &self.sides;
        self.cells.iter().all(|cell| cell.len() == sides.len() && cell.iter().zip(sides).all(|(x, side)| x < side))
    }
}

impl Counts {
    pub fn new(length: usize, losses: usize, digest: u64) -> Counts {
        Counts { length: length as u32, losses: losses as u64, digest, histogram: Vec::new() }
    }

    /// Adds the counts of `other`, `times` over.
    pub fn add(&mut self, other: &Counts, times: u64) {
        self.losses = self.losses.wrapping_add(other.losses.wrapping_mul(times));
        self.digest = self.digest.wrapping_add(other.digest.wrapping_mul(times));
        self.histogram.resize(self.histogram.len().max(other.histogram.len()), 0);
        for (count, more) in self.histogram.iter_mut().zip(&other.histogram) {
            *count = count.wrapping_add(more.wrapping_mul(times));
        }
    }

    #[inline(always)]
    pub fn count_value(&mut self, value: u32) {
        if self.histogram.len() <= value as usize {
            self.histogram.resize(value as usize + 1, 0);
        }
        self.histogram[value as usize] += 1;
    }
}

impl Summary {
    pub fn add_counts(&mut self, counts: Counts) {
        match self.counts.binary_search_by_key(&counts.length, |known| known.length) {
            Ok(at) => self.counts[at].add(&counts, 1),
            Err(at) => self.counts.insert(at, counts),
        }
    }

    /// Keeps only what it says of these lengths of a family.
    pub fn retain_lengths(&mut self, lengths: RangeInclusive<u32>) {
        self.counts.retain(|counts| lengths.contains(&counts.length));
        self.openings.retain(|opening| opening.sides.last().is_some_and(|length| lengths.contains(length)));
    }

    /// Merges `other` in, keeping the counts sorted by length and the openings by sides.
    pub fn absorb(&mut self, other: Summary) {
        for counts in other.counts {
            self.add_counts(counts);
        }
        for opening in other.openings {
            self.add_opening(opening);
        }
        self.elements.extend(other.elements);
        self.title = self.title.take().or(other.title);
        self.shape = self.shape.take().or(other.shape);
    }

    /// Adds to the record of the same board, if there is one.
    pub fn add_opening(&mut self, opening: BoardRecord) {
        if self.openings.last().is_none_or(|last| last.sides < opening.sides) {
            self.openings.push(opening);
            return;
        }
        match self.openings.binary_search_by(|known| known.sides.cmp(&opening.sides)) {
            Ok(at) => {
                let known = &mut self.openings[at];
                known.cells.extend(opening.cells);
                known.cells.sort();
                known.grundy = known.grundy.or(opening.grundy);
            }
            Err(at) => self.openings.insert(at, opening),
        }
    }

    pub fn opening(&self, sides: &[u32]) -> Option<&BoardRecord> {
        self.openings.binary_search_by(|known| known.sides[..].cmp(sides)).ok().map(|at| &self.openings[at])
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = postcard::to_stdvec(self).expect("numbers and strings always serialise");
        if let Some(title) = &self.title {
            bytes = postcard::to_extend(title, bytes).expect("a string always serialises");
        }
        if let Some(shape) = &self.shape {
            bytes = postcard::to_extend(&(shape, shape.kernel), bytes).expect("numbers always serialise");
        }
        bytes
    }

    pub fn from_bytes(bytes: &[u8]) -> Option<Summary> {
        let (summary, rest) = postcard::take_from_bytes(bytes).ok()?;
        let Ok((title, rest)) = postcard::take_from_bytes(rest) else { return Some(summary) };
        let shape = postcard::take_from_bytes(rest).ok();
        let shape =
            shape.map(|(shape, rest)| ShapeRecord { kernel: postcard::from_bytes(rest).ok().flatten(), ..shape });
        Some(Summary { title: Some(title), shape, ..summary })
    }
}

/// Summaries that come in any order. Openings are sorted once, since inserting each would take quadratic time.
#[derive(Default)]
pub struct Pile {
    rest: Summary,
    openings: Vec<BoardRecord>,
}

impl Pile {
    pub fn add(&mut self, mut summary: Summary) {
        self.openings.append(&mut summary.openings);
        self.rest.absorb(summary);
    }

    pub fn merged(mut self) -> Summary {
        self.openings.sort_by(|a, b| a.sides.cmp(&b.sides));
        self.rest.absorb(Summary { openings: self.openings, ..Summary::default() });
        self.rest
    }
}
