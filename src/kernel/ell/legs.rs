//! The settings of the legs, as lines, and where each line finds its carries.
//!
//! The fibres of a line differ only in the height of the first column. The carry of any other leg is a word for each such
//! height, and passes from the line that has that leg one cell shorter. Its last heir takes it over in place.

use hashbrown::HashMap;

use crate::{position::digest, ranking::Outline};

/// Words past the end of a carry that a window may cover.
pub const SLACK: usize = 64;

pub struct Line {
    /// The rank of its first fibre among the settings of the legs.
    pub rank: u32,
    pub len: u32,
    /// The height of the first column in that fibre, counted from the last arm.
    pub first_height: u32,
    /// The line whose first fibre is that one without its last row.
    pub shorter: u32,
    /// Where its own entries end in [`Legs::copies`].
    pub copies_end: u32,
    /// The digest key of its cells past the first column.
    pub key: u64,
}

/// Gives a line a carry of its own, since the one that it inherits has other heirs.
pub struct Copy {
    pub leg: u32,
    pub from: u32,
    pub to: u32,
}

pub struct Legs {
    pub lines: Vec<Line>,
    /// For each line, where its first fibre lies in each carry: those of the arms, then of the legs.
    pub offsets: Vec<u32>,
    pub copies: Vec<Copy>,
    /// The words of each leg's carry. The first column has none, since its carry is a register.
    pub words: Vec<usize>,
    /// The digest key of the first column at each height.
    pub first_column_keys: Vec<u64>,
}

/// The places in one leg's carry. Place 0 stays blank.
#[derive(Default)]
struct Places {
    of_line: Vec<u32>,
    /// For each line, how many later ones have yet to inherit from it.
    heirs: Vec<u32>,
    free: Vec<u32>,
    count: u32,
}

impl Places {
    /// Gives the next line its place, and returns the one that must be copied there, if any.
    fn assign(&mut self, parent: Option<usize>) -> Option<u32> {
        let line = self.of_line.len();
        let source = parent.map_or(0, |parent| self.of_line[parent]);
        let mut is_last_heir = false;
        if let Some(parent) = parent {
            self.heirs[parent] -= 1;
            is_last_heir = self.heirs[parent] == 0;
        }
        let place = if is_last_heir { source } else { self.take_free() };
        self.of_line.push(place);
        if self.heirs[line] == 0 {
            self.free.push(place);
        }
        (!is_last_heir).then_some(source)
    }

    fn take_free(&mut self) -> u32 {
        self.free.pop().unwrap_or_else(|| {
            self.count += 1;
            self.count
        })
    }
}

/// The heights of the legs past the first, in the order of ranks.
struct Settings {
    all: Vec<Vec<u32>>,
    numbers: HashMap<Vec<u32>, usize>,
}

impl Settings {
    fn up_to(tallest: &[u32]) -> Settings {
        let mut all = Vec::new();
        let mut heights = vec![0; tallest.len()];
        loop {
            all.push(heights.clone());
            let Some(leg) = (0..tallest.len()).find(|&leg| heights[leg] < tallest[leg]) else { break };
            let height = heights[leg] + 1;
            heights[..=leg].fill(height);
        }
        Settings { numbers: all.iter().cloned().zip(0..).collect(), all }
    }

    /// For each setting, the one that is left after a bite at the last cell of this leg.
    fn parents(&self, leg: usize) -> Vec<Option<usize>> {
        self.all.iter().map(|heights| self.bitten(heights, leg)).collect()
    }

    fn bitten(&self, heights: &[u32], leg: usize) -> Option<usize> {
        let left = heights[leg].checked_sub(1)?;
        let mut heights = heights.to_vec();
        for height in &mut heights[leg..] {
            *height = left.min(*height);
        }
        Some(self.numbers[&heights])
    }
}

impl Legs {
    pub fn new(outline: &Outline, arms: usize) -> Legs {
        let tallest: Vec<u32> =
            (1..=outline.bound(arms)).map(|column| (outline.height(column) - arms) as u32).collect();
        let stride = tallest.first().map_or(1, |height| height + 1);
        let settings = Settings::up_to(tallest.get(1..).unwrap_or_default());
        let keys: Vec<Vec<u64>> =
            (0..).zip(&tallest).map(|(column, &height)| column_keys(arms, column, height)).collect();
        let parents: Vec<_> = (1..tallest.len()).map(|column| settings.parents(column - 1)).collect();
        let mut places: Vec<Places> = parents.iter().map(|parents| count_heirs(parents)).collect();
        let mut lines = Vec::new();
        let mut offsets = Vec::new();
        let mut copies = Vec::new();
        let mut rank = 0;
        for (number, heights) in settings.all.iter().enumerate() {
            let first_height = heights.first().copied().unwrap_or(0);
            let mut key = 0u64;
            offsets.extend(std::iter::repeat_n(rank, arms - 1));
            for (leg, places) in places.iter_mut().enumerate() {
                let source = places.assign(parents[leg][number]);
                let offset = places.of_line[number] * stride + first_height;
                offsets.push(offset);
                if let Some(source) = source {
                    copies.push(Copy { leg: leg as u32, from: source * stride + first_height, to: offset });
                }
                key = key.wrapping_add(keys[leg + 1][heights[leg] as usize]);
            }
            let shorter = parents.first().and_then(|parents| parents[number]).unwrap_or(0) as u32;
            let len = stride - first_height;
            lines.push(Line { rank, len, first_height, shorter, copies_end: copies.len() as u32, key });
            rank += len;
        }
        let words = places.iter().map(|places| (places.count as usize + 1) * stride as usize + SLACK).collect();
        let first_column_keys = keys.into_iter().next().unwrap_or_else(|| vec![0]);
        Legs { lines, offsets, copies, words, first_column_keys }
    }
}

fn count_heirs(parents: &[Option<usize>]) -> Places {
    let mut heirs = vec![0; parents.len()];
    for &parent in parents.iter().flatten() {
        heirs[parent] += 1;
    }
    Places { heirs, ..Places::default() }
}

/// Entry `n` is the sum of the keys of the column's first `n` cells below the arms.
fn column_keys(arms: usize, column: u32, tallest: u32) -> Vec<u64> {
    let mut sums = vec![0u64];
    for height in 0..tallest {
        let key = digest::cell_key(&[arms as u32 + height, column]);
        sums.push(sums[height as usize].wrapping_add(key));
    }
    sums
}
