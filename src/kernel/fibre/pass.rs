//! The loop for any number of arms and legs. It goes through the settings of the arms, and sweeps the rest.

use std::{marker::PhantomData, ops::Range};

use smallvec::SmallVec;

use super::{
    carry::{Carry, append_suffixes},
    harvest::Harvest,
    section::{Frame, Origin, Pending, Solver, Visit},
    sweep::{Sweep, View},
    tops::Tops,
};
use crate::{
    bits::{Bitmap, Simd},
    error::Result,
    kernel::GoOn,
};

/// This many fibres take long enough that a look at the clock before them costs nothing.
const FIBRES_WORTH_A_CHECK: usize = 1 << 16;

impl Pending for Bitmap {
    fn new(live: &Bitmap, len: usize) -> Self {
        live.prefix(len)
    }

    fn is_empty(&self) -> bool {
        self.is_blank()
    }

    #[inline(always)]
    fn settle(&mut self, fibre: usize) {
        self.unset(fibre);
    }
}

/// The carries that start anew in every section.
pub struct Inner<T> {
    /// Of the free rows and the legs.
    carries: Vec<Carry<T>>,
    after_first: Vec<T>,
}

pub struct AnyShape<T>(PhantomData<T>);

impl<T: Tops> Solver for AnyShape<T> {
    type Tops = T;
    type Pending = Bitmap;
    type Inner = Inner<T>;

    fn new(_: &Frame) -> Self {
        AnyShape(PhantomData)
    }

    fn solve<S: Simd>(
        &mut self,
        simd: S,
        frame: &Frame,
        visit: Visit<Self>,
        inner: &mut Option<Inner<T>>,
        harvest: &mut Harvest,
        go_on: GoOn,
    ) -> Result<()> {
        let Visit { place, section, floor, second_row, third_row, pending } = visit;
        let Frame { wavefront, lines, first_swept_row, .. } = frame;
        let free_row = wavefront.free_row;
        let fibres = wavefront.fibres(section, place.segment);
        let slabs = &wavefront.segments[place.segment].slabs;
        let slabs = slabs.start..slabs.end.min(section.longest + 1);
        let Inner { carries: inner, after_first } = inner.get_or_insert_with(|| Inner {
            carries: vec![Carry::default(); first_swept_row - free_row + lines.carry_lens.len()],
            after_first: vec![T::default(); lines.lines.len() + 1],
        });
        let mut carries = SmallVec::new();
        for carry in [second_row, third_row].into_iter().take(free_row - 1) {
            carries.push(View { words: carry.words(fibres.len()), first_rest: fibres.start });
        }
        let arm_lens =
            (free_row..*first_swept_row).map(|row| wavefront.outline.within(row + 1, slabs.end - 1) as usize);
        for (carry, len) in inner.iter_mut().zip(arm_lens.chain(lines.carry_lens.iter().copied())) {
            carries.push(View { words: carry.words(len), first_rest: 0 });
        }
        let pending = &mut pending[0];
        if place.band + 1 < wavefront.bands.len() {
            harvest.lend(fibres.start, pending.clone());
        }
        let sweep = Sweep { simd, lines, carries, after_first, pending, floor, harvest };
        let mut pass = Pass { frame, sweep, go_on };
        match *first_swept_row == free_row {
            true => pass.sweep_all(fibres, frame.origin(section))?,
            false => pass.visit(free_row, slabs, frame.origin(section))?,
        }
        drop(pass);
        harvest.sort_waiting(simd);
        *pending = harvest.take_back().unwrap_or_default();
        Ok(())
    }
}

struct Pass<'p, 'k, S, T> {
    frame: &'p Frame,
    sweep: Sweep<'p, 'k, S, T>,
    go_on: GoOn<'p>,
}

impl<S: Simd, T: Tops> Pass<'_, '_, S, T> {
    /// Solves every setting of the rows from `row` on in which that has one of these lengths.
    fn visit(&mut self, row: usize, lengths: Range<usize>, origin: Origin) -> Result<()> {
        let Frame { wavefront, keys, first_swept_row, .. } = self.frame;
        let outline = &*wavefront.outline;
        // There is a key for each length that the row can have.
        for (length, &key) in keys[row].iter().enumerate().take(lengths.end).skip(lengths.start) {
            let rest = origin.rest + outline.below(row, length) as usize;
            let origin = Origin { rest, key: origin.key.wrapping_add(key) };
            let fibres = outline.within(row + 1, length);
            if fibres >= FIBRES_WORTH_A_CHECK as u64 {
                (self.go_on)()?;
            }
            let carry = &mut self.sweep.carries[row - 1];
            carry.first_rest = rest;
            let old_end = outline.below(row + 1, length);
            if length == 0 {
                carry.words[0] = T::default();
            } else if old_end < fibres {
                append_suffixes(carry.words, old_end as usize, &outline.clipped_suffixes(row + 1, length), 1);
            }
            match row + 1 == *first_swept_row {
                true => self.sweep_all(0..fibres as usize, origin)?,
                false => self.visit(row + 1, 0..length + 1, origin)?,
            }
        }
        Ok(())
    }

    /// A large sweep goes in parts, so that it can be stopped.
    #[inline(always)]
    fn sweep_all(&mut self, mut fibres: Range<usize>, origin: Origin) -> Result<()> {
        let lines = &self.frame.lines;
        while fibres.len() > FIBRES_WORTH_A_CHECK {
            let next_line = lines.lines.get(lines.line_at(fibres.start + FIBRES_WORTH_A_CHECK));
            let end = next_line.map_or(fibres.end, |line| fibres.end.min(line.start as usize));
            (self.go_on)()?;
            self.sweep.run(fibres.start..end, origin);
            fibres.start = end;
        }
        self.sweep.run(fibres, origin);
        Ok(())
    }
}
