//! The settings of the legs, as lines, and where each line finds its carries.
//!
//! The carry of a leg past the first is a word for each height of the first column. It passes from the line that a bite
//! at the leg's last cell leaves. Its last heir takes it over in place, and any other gets a copy.

use super::lines::{Line, Lines, Transfer};
use crate::{position::digest, ranking::Outline};

/// The heights of the legs past the first, in the order of ranks: the last leg changes slowest.
struct Settings<'a> {
    tallest: &'a [usize],
    /// For each leg and each of its heights, how many settings the legs before it have.
    counts: Vec<Vec<usize>>,
}

impl<'a> Settings<'a> {
    fn up_to(tallest: &'a [usize]) -> Self {
        let mut counts = vec![vec![1; tallest.first().map_or(1, |height| height + 1)]];
        for (leg, &height) in tallest.iter().enumerate() {
            let mut from_here_up = counts[leg][..=height].to_vec();
            for height in (0..height).rev() {
                from_here_up[height] += from_here_up[height + 1];
            }
            counts.push(from_here_up);
        }
        Settings { tallest, counts }
    }

    fn len(&self) -> usize {
        self.counts[self.tallest.len()][0]
    }

    /// `visit` gets the number of each setting, and its heights.
    fn for_each(&self, mut visit: impl FnMut(usize, &[usize])) {
        let mut heights = vec![0; self.tallest.len()];
        for number in 0.. {
            visit(number, &heights);
            let Some(leg) = (0..heights.len()).find(|&leg| heights[leg] < self.tallest[leg]) else { break };
            let height = heights[leg] + 1;
            heights[..=leg].fill(height);
        }
    }

    /// The setting that a bite at the last cell of this leg leaves. It shortens the later legs that are as tall, too.
    fn parent(&self, number: usize, heights: &[usize], leg: usize) -> Option<usize> {
        let left = heights[leg].checked_sub(1)?;
        let last_bitten = leg + heights[leg + 1..].iter().take_while(|&&height| height > left).count();
        let regained = leg.checked_sub(1).map_or(0, |before| self.counts[before][left]);
        Some(number + regained - self.counts[last_bitten][left])
    }
}

/// The places in one leg's carry. Place 0 stays blank.
struct Places {
    of_line: Vec<u32>,
    /// For each line, how many later ones have yet to inherit from it.
    heirs: Vec<u8>,
    free: Vec<u32>,
    count: u32,
}

impl Places {
    fn new(settings: &Settings, leg: usize) -> Places {
        let mut heirs = vec![0; settings.len()];
        settings.for_each(|number, heights| {
            if let Some(parent) = settings.parent(number, heights, leg) {
                heirs[parent] += 1;
            }
        });
        Places { of_line: Vec::with_capacity(heirs.len()), heirs, free: Vec::new(), count: 0 }
    }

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

/// The height of each leg, counted from the last arm.
fn leg_heights(outline: &Outline, arms: usize) -> Vec<usize> {
    (1..=outline.bound(arms)).map(|column| outline.height(column) - arms).collect()
}

/// For a shape with at least one leg.
pub fn lines(outline: &Outline, arms: usize) -> Lines {
    let tallest = leg_heights(outline, arms);
    let stride = tallest[0] as u32 + 1;
    let settings = Settings::up_to(&tallest[1..]);
    let mut keys: Vec<_> = (0..).zip(&tallest).map(|(column, &height)| column_keys(arms, column, height)).collect();
    let mut lines = Lines { own_keys: keys.remove(0), outer_count: arms - 1, ..Lines::default() };
    let mut places: Vec<Places> = (0..keys.len()).map(|leg| Places::new(&settings, leg)).collect();
    let mut start = 0;
    settings.for_each(|number, heights| {
        let first_height = heights.first().map_or(0, |&height| height as u32);
        let len = stride - first_height;
        let mut key = 0u64;
        lines.offsets.extend(std::iter::repeat_n(start, arms - 1));
        for (leg, places) in places.iter_mut().enumerate() {
            let source = places.assign(settings.parent(number, heights, leg));
            let to = places.of_line[number] * stride + first_height;
            lines.offsets.push(to);
            if let Some(source) = source {
                let carry = (arms - 1 + leg) as u32;
                lines.transfers.push(Transfer { carry, from: source * stride + first_height, to, len });
            }
            key = key.wrapping_add(keys[leg][heights[leg]]);
        }
        // In a line's first fibre, a bite at the first column's last cell shortens the second too.
        let parent = if first_height == 0 { None } else { settings.parent(number, heights, 0) };
        let parent = parent.map_or(0, |parent| parent as u32 + 1);
        let transfers_end = lines.transfers.len() as u32;
        lines.lines.push(Line { key, start, len, first_key: first_height, parent, transfers_end });
        start += len;
    });
    lines.carry_lens = places.iter().map(|places| (places.count as usize + 1) * stride as usize).collect();
    lines
}

/// Entry `n` is the sum of the keys of the column's first `n` cells below the arms.
fn column_keys(arms: usize, column: u32, tallest: usize) -> Vec<u64> {
    let mut sums = vec![0u64];
    for height in 0..tallest {
        let key = digest::cell_key(&[(arms + height) as u32, column]);
        sums.push(sums[height].wrapping_add(key));
    }
    sums
}
