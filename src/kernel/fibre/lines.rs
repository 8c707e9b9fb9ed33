//! The innermost fibres, as a list of *lines* that every sweep goes through.
//!
//! Those are the settings of the legs, or without legs those of the last two rows. The fibres of a line differ only in
//! the height of the first column, or in the length of the last row. The carry of that, the line's *own*, is one word.
//! The carries of the rows above the swept ones are *outer* ones, and have a word for each fibre.

use super::{carry::SLACK, legs};
use crate::{position::digest, ranking::Outline};

#[derive(Clone, Copy, Default)]
pub struct Line {
    /// The digest key of the cells that all its fibres have.
    pub key: u64,
    /// The place of its first fibre in the sweep.
    pub start: u32,
    pub len: u32,
    /// Where its fibres begin in [`Lines::own_keys`].
    pub first_key: u32,
    /// Its own carry starts as that of this line stood after the first fibre, counted from 1; or blank, if this is 0.
    pub parent: u32,
    /// Where its entries end in [`Lines::transfers`].
    pub transfers_end: u32,
}

/// Words that are copied inside a carry before a line.
pub struct Transfer {
    pub carry: u32,
    pub from: u32,
    pub to: u32,
    pub len: u32,
}

#[derive(Default)]
pub struct Lines {
    pub lines: Vec<Line>,
    /// For each line, where its first fibre lies in each carry, from the second row's on.
    pub offsets: Vec<u32>,
    pub transfers: Vec<Transfer>,
    pub outer_count: usize,
    /// The words of each of the other carries.
    pub carry_lens: Vec<usize>,
    /// The digest key of the first column at each height, or of the last row at each length.
    pub own_keys: Vec<u64>,
}

impl Lines {
    pub fn of(outline: &Outline) -> Lines {
        let mut lines = match outline.thinnest_cover() {
            (..=3, 0) => Lines::of_third_row(outline),
            (arms, 0) => Lines::of_last_rows(outline, arms - 2),
            (arms, _) => legs::lines(outline, arms),
        };
        lines.own_keys.extend([0; SLACK]);
        lines
    }

    /// The number of the first line that begins at or after this fibre.
    #[inline(always)]
    pub fn line_at(&self, fibre: usize) -> usize {
        if fibre == 0 { 0 } else { self.lines.partition_point(|line| (line.start as usize) < fibre) }
    }

    #[inline(always)]
    pub fn transfers_before(&self, line: usize) -> usize {
        line.checked_sub(1).map_or(0, |before| self.lines[before].transfers_end as usize)
    }

    fn of_third_row(outline: &Outline) -> Lines {
        let line = Line { len: outline.bound(2) as u32 + 1, ..Line::default() };
        Lines { lines: vec![line], own_keys: digest::row_keys(2, outline.bound(2)), ..Lines::default() }
    }

    /// The first word of the carry of `row` stays blank, and the others are for the last row's lengths.
    fn of_last_rows(outline: &Outline, row: usize) -> Lines {
        let longest_last = outline.bound(row + 1);
        let mut lines = Lines {
            outer_count: row - 1,
            carry_lens: vec![longest_last + 2],
            own_keys: digest::row_keys(row + 1, longest_last),
            ..Lines::default()
        };
        for (length, key) in digest::row_keys(row, outline.bound(row)).into_iter().enumerate() {
            let start = outline.below(row, length) as u32;
            if length <= longest_last {
                lines.transfers.push(Transfer {
                    carry: row as u32 - 1,
                    from: length as u32,
                    to: length as u32 + 1,
                    len: 1,
                });
            }
            lines.offsets.extend(std::iter::repeat_n(start, row - 1));
            lines.offsets.push(1);
            lines.lines.push(Line {
                key,
                start,
                len: outline.within(row + 1, length) as u32,
                transfers_end: lines.transfers.len() as u32,
                ..Line::default()
            });
        }
        lines
    }
}
