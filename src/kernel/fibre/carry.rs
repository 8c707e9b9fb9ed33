//! Items that a row hands on as it grows: one for each setting of the rows below it.

use std::{mem, ops::Range};

use super::{
    relay::Relay,
    tops::Tops,
    wavefront::{Section, Wavefront},
};
use crate::{
    bits::{Bitmap, Portable},
    ranking::Outline,
};

/// Words past the end of a carry that a vector may cover.
pub const SLACK: usize = 64;

/// Appends to the first `end` items a copy of their last `len`, for each of the ascending `lengths`, longest first. So
/// each new setting of the rows takes the item of itself clipped. An item is `stride` elements.
#[inline(always)]
pub fn append_suffixes<T: Copy>(items: &mut [T], end: usize, lengths: &[u64], stride: usize) {
    let end = end * stride;
    let mut at = end;
    for len in lengths.iter().rev().map(|&len| len as usize * stride) {
        match len {
            1 => items[at] = items[end - 1],
            _ => items.copy_within(end - len..end, at),
        }
        at += len;
    }
}

/// Lengthens `items` with blanks. Most state grows a little at a time, so doubling would waste too much.
#[inline(always)]
pub fn make_room<T: Clone + Default>(items: &mut Vec<T>, len: usize) {
    if items.len() < len {
        if items.capacity() < len {
            items.reserve_exact(len + items.len() / 4 - items.len());
        }
        items.resize(len, T::default());
    }
}

/// The default is *blank*: it stands for any number of empty items, and takes no memory.
pub trait Items: Clone + Default {
    fn is_blank(&self) -> bool;

    /// Adds the items of the settings in which `row` is `length` long, each that of itself clipped.
    fn grow(&mut self, outline: &Outline, row: usize, length: usize, added: Range<usize>);

    fn part(&self, range: Range<usize>) -> Self;
}

/// For each setting, the top lengths at which a bite in the row reaches a loss.
#[derive(Clone, Default)]
pub struct Carry<T>(Vec<T>);

impl<T: Tops> Carry<T> {
    #[inline(always)]
    pub fn words(&mut self, len: usize) -> &mut [T] {
        make_room(&mut self.0, len + SLACK);
        &mut self.0
    }
}

impl<T: Tops> Items for Carry<T> {
    #[inline(always)]
    fn is_blank(&self) -> bool {
        self.0.is_empty()
    }

    #[inline(always)]
    fn grow(&mut self, outline: &Outline, row: usize, length: usize, added: Range<usize>) {
        let words = self.words(added.end);
        match added.len() {
            1 => words[added.start] = words[added.start - 1],
            _ => append_suffixes(words, added.start, &outline.clipped_suffixes(row, length), 1),
        }
    }

    fn part(&self, range: Range<usize>) -> Self {
        Carry([&self.0[range], &[T::default(); SLACK]].concat())
    }
}

/// For each setting, whether its fibre may have a loss. It has none once a bite in the top row that also shortens the
/// second reaches one.
#[derive(Clone, Default)]
pub struct Live(pub Bitmap);

impl Items for Live {
    fn is_blank(&self) -> bool {
        self.0.bytes().is_empty()
    }

    fn grow(&mut self, outline: &Outline, row: usize, length: usize, added: Range<usize>) {
        self.0.reserve(added.end);
        self.0.append_suffixes(Portable, added.start, &outline.clipped_suffixes(row, length));
    }

    fn part(&self, range: Range<usize>) -> Live {
        let mut part = Bitmap::default();
        part.assign_range(&self.0, range);
        Live(part)
    }
}

/// Whose items these are.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key {
    pub band: usize,
    /// Of the row that stays as it is while they are handed on.
    pub length: usize,
    pub segment: usize,
}

/// The items that a tile has in hand. They stay with it while its sections have the same key.
pub struct Held<'k, T> {
    relay: &'k Relay<Key, T>,
    key: Key,
    pub items: T,
}

impl<'k, T: Items> Held<'k, T> {
    pub fn take(relay: &'k Relay<Key, T>, key: Key) -> Self {
        Held { relay, key, items: relay.take(key).unwrap_or_default() }
    }

    pub fn pass_on(self) {
        if !self.items.is_blank() {
            self.relay.pass(self.key, self.items);
        }
    }

    /// For items that go from second length to second length: readies those of this section.
    #[inline(always)]
    pub fn enter(&mut self, wavefront: &Wavefront, section: Section) {
        if section.third != self.key.length {
            let next = Held::take(self.relay, Key { length: section.third, ..self.key });
            mem::replace(self, next).pass_on();
        }
        if section.longest == section.second {
            self.lengthen(wavefront, section);
        }
    }

    /// Frees them after the last second length. Before it, leaves a copy for a new third length to start from.
    #[inline(always)]
    pub fn leave(&mut self, wavefront: &Wavefront, section: Section, seconds_end: usize) {
        let next = section.second + 1;
        if next == seconds_end {
            self.items = T::default();
        } else if section.third == section.second && wavefront.thirds_under(next) > next && !self.items.is_blank() {
            self.relay.pass(Key { length: next, ..self.key }, self.items.clone());
        }
    }

    /// Makes the items of the section before into those of this one, whose free rows may be one cell longer. The
    /// segment that has the old end does that, for the later ones too.
    #[inline(always)]
    pub fn lengthen(&mut self, wavefront: &Wavefront, section: Section) {
        let Wavefront { outline, free_row, segments, .. } = wavefront;
        let own = &segments[self.key.segment].fibres;
        let old_end = outline.below(*free_row, section.longest) as usize;
        let new_end = wavefront.len(section);
        let has_old_end = own.start < old_end && old_end <= own.end;
        if self.items.is_blank() || old_end == new_end || !has_old_end {
            return;
        }
        self.items.grow(outline, *free_row, section.longest, old_end - own.start..new_end - own.start);
        if new_end > own.end {
            self.share_out(wavefront, section);
        }
    }

    fn share_out(&mut self, wavefront: &Wavefront, section: Section) {
        let own = wavefront.fibres(section, self.key.segment);
        for segment in self.key.segment + 1..wavefront.segments_of(section) {
            let fibres = wavefront.fibres(section, segment);
            let part = self.items.part(fibres.start - own.start..fibres.end - own.start);
            self.relay.pass(Key { segment, ..self.key }, part);
        }
        self.items = self.items.part(0..own.len());
    }
}
