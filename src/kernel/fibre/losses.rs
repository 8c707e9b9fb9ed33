//! Win/loss. At most one top length of a fibre loses, so the work is one mex for each fibre, and a band is the bits of
//! a word. This is the state that tiles hand on, whether they are solved or replayed from a table.

use super::{
    carry::{Carry, Held, Items, Key, Live},
    cut::{NARROW_BAND, cut_for_losses, tops_in_band},
    destination::Destination,
    extent::Extent,
    families::Narrower,
    harvest::{Harvest, SectionStart},
    lines::Lines,
    pass::AnyShape,
    relay::Relay,
    section::{Frame, Pending, Solver, Visit},
    three_rows::ThreeRows,
    tops::Tops,
    wavefront::{Place, Wavefront},
};
use crate::{
    bits::{Bitmap, Simd, low_bits},
    error::Result,
    kernel::{GoOn, Kernel, LossOutput, Output, Source, Tile, Tuning, Worker},
    position::digest,
    summary::Summary,
    table::Table,
};

pub fn losses_kernel<'a, S: Simd>(
    simd: S,
    destination: Destination<'a>,
    output: LossOutput,
    tuning: &Tuning,
) -> Box<dyn Kernel + 'a> {
    let outline = &*destination.outline;
    if outline.rows() <= 3 {
        Box::new(FibreLosses::<S, ThreeRows>::new(simd, destination, output, tuning))
    } else if tops_in_band(outline, tuning) <= NARROW_BAND {
        Box::new(FibreLosses::<S, AnyShape<u32>>::new(simd, destination, output, tuning))
    } else {
        Box::new(FibreLosses::<S, AnyShape<u64>>::new(simd, destination, output, tuning))
    }
}

/// The pending fibres of each section of a tile.
struct Parcel<P> {
    sections: Vec<P>,
    /// So many of the first have none.
    spent: usize,
}

struct FibreLosses<'a, S, V: Solver> {
    simd: S,
    frame: Frame,
    destination: Destination<'a>,
    narrower: Option<Narrower>,
    output: LossOutput,
    /// From band to band. The key's band is 0.
    pending: Relay<Place, Parcel<V::Pending>>,
    /// From second length to second length. All bands share what is live.
    second_rows: Relay<Key, Carry<V::Tops>>,
    live: Relay<Key, Live>,
    /// From third length to third length.
    third_rows: Relay<Key, Carry<V::Tops>>,
    /// From segment to segment. The key is the place that it goes to.
    inner: Relay<Place, V::Inner>,
}

impl<'a, S: Simd, V: Solver> FibreLosses<'a, S, V> {
    fn new(simd: S, destination: Destination<'a>, output: LossOutput, tuning: &Tuning) -> Self {
        let outline = &destination.outline;
        let stored_length = destination.stored_length();
        let first_swept_row = outline.first_swept_row();
        let cut = cut_for_losses(outline, stored_length, output, tuning);
        let frame = Frame {
            wavefront: Wavefront::new(outline.clone(), stored_length, cut),
            lines: Lines::of(outline),
            first_swept_row,
            keys: (0..first_swept_row).map(|row| digest::row_keys(row, outline.bound(row))).collect(),
        };
        let mut first_fibre = Bitmap::zeros(1);
        first_fibre.set(0);
        let live = Relay::new();
        live.pass(Key { band: 0, length: 0, segment: 0 }, Live(first_fibre));
        FibreLosses {
            simd,
            narrower: destination.is_family().then(|| Narrower::new(&frame.wavefront)),
            frame,
            destination,
            output,
            pending: Relay::new(),
            second_rows: Relay::new(),
            live,
            third_rows: Relay::new(),
            inner: Relay::new(),
        }
    }

    /// Takes one band through the sections of a tile. `settle` deals with the losses of each, and adds to its list the
    /// places in the section of those whose top row is as long as the second.
    #[inline(always)]
    fn cross(
        &self,
        place: Place,
        mut settle: impl FnMut(usize, Visit<V>, &mut Vec<usize>) -> Result<()>,
    ) -> Result<()> {
        let wavefront = &self.frame.wavefront;
        let Place { band, segment, .. } = place;
        let tops = &wavefront.bands[band];
        let [first, _] = wavefront.outer_sections(place);
        let parcel = self.pending.take(Place { band: 0, ..place });
        let Parcel { sections: mut pending, mut spent } = parcel.unwrap_or(Parcel { sections: Vec::new(), spent: 0 });
        let mut second_row = Held::take(&self.second_rows, Key { band, length: first.third, segment });
        let mut third_row = Held::take(&self.third_rows, Key { band, length: first.second, segment });
        let mut live = None;
        let mut diagonal_rests = Vec::new();
        // Far above its losses, a band has nothing to find and nothing to hand on.
        let is_idle = wavefront.free_row == 2 && second_row.items.is_blank() && place.segment == 0;
        let skipped = if is_idle { spent } else { 0 };
        for (number, section) in (skipped..).zip(wavefront.sections_from(place, skipped)) {
            second_row.enter(wavefront, section);
            third_row.lengthen(wavefront, section);
            let fibres = wavefront.fibres(section, segment);
            // A section opens in the band that has its second length.
            if number == pending.len() {
                let key = Key { band: 0, length: section.third, segment };
                let live = live.get_or_insert_with(|| Held::take(&self.live, key));
                live.enter(wavefront, section);
                pending.push(V::Pending::new(&live.items.0, fibres.len()));
            }
            let floor = low_bits(section.second.saturating_sub(tops.start)) | !low_bits(tops.len());
            let visit = Visit {
                place,
                section,
                floor: Tops::from_bits(floor),
                second_row: &mut second_row.items,
                third_row: &mut third_row.items,
                pending: &mut pending[number..],
            };
            settle(number, visit, &mut diagonal_rests)?;
            if let Some(live) = &mut live {
                for rest in diagonal_rests.drain(..) {
                    live.items.0.unset(rest - fibres.start);
                }
                live.leave(wavefront, section, wavefront.outline.bound(1) + 1);
            }
            second_row.leave(wavefront, section, wavefront.seconds_end(band));
            if !third_row.items.is_blank() && section.third + 1 == wavefront.thirds_under(section.second) {
                third_row.items = Carry::default();
            }
        }
        second_row.pass_on();
        third_row.pass_on();
        live.into_iter().for_each(Held::pass_on);
        if band + 1 < wavefront.bands.len() {
            spent += pending[spent..].iter().take_while(|section| section.is_empty()).count();
            self.pending.pass(Place { band: 0, ..place }, Parcel { sections: pending, spent });
        }
        Ok(())
    }

    /// Hands on what solving the tile would, from its stored losses.
    fn replay(&self, place: Place, table: &Table) -> Result<()> {
        let wavefront = &self.frame.wavefront;
        let first_top = wavefront.bands[place.band].start;
        let losses = self.destination.read(wavefront, place, table)?;
        // No tile of a stored band is solved, so none needs carries.
        let carry_count = if wavefront.is_stored(place.band) { 0 } else { wavefront.free_row - 1 };
        self.cross(place, |number, visit, diagonal_rests| {
            let Visit { section, second_row, third_row, pending, .. } = visit;
            let fibres = wavefront.fibres(section, place.segment);
            let losses = &losses[number];
            for loss in losses {
                pending[0].settle(loss.rest as usize - fibres.start);
                if loss.top as usize == section.second {
                    diagonal_rests.push(loss.rest as usize);
                }
            }
            for carry in [second_row, third_row].into_iter().take(carry_count).filter(|_| !losses.is_empty()) {
                let words = carry.words(fibres.len());
                for loss in losses {
                    words[loss.rest as usize - fibres.start] |= Tops::from_bits(1 << (loss.top as usize - first_top));
                }
            }
            Ok(())
        })
    }
}

impl<S: Simd, V: Solver> Kernel for FibreLosses<'_, S, V> {
    fn tiles(&self) -> Vec<Tile> {
        let wavefront = &self.frame.wavefront;
        wavefront.tiles(|sections, segment| self.destination.ranks(wavefront, sections, segment))
    }

    fn row_bounds(&self) -> &[usize] {
        self.destination.outline.bounds()
    }

    fn rank_end(&self) -> u64 {
        self.destination.top_rank(self.destination.outline.bound(0) + 1)
    }

    fn worker(&self) -> Box<dyn Worker + '_> {
        let harvest = Harvest::new(&self.destination, self.narrower.as_ref(), self.output);
        Box::new(Scratch { kernel: self, solver: V::new(&self.frame), inner: None, harvest })
    }

    fn sources(&self, tile: &Tile, _: usize, name: &mut dyn FnMut(Source)) {
        self.frame.wavefront.sources(tile, name);
    }

    fn other_tables(&self) -> &[&Table] {
        self.destination.other_tables()
    }

    fn is_stateful(&self) -> bool {
        true
    }

    fn keep_replayable(&self, recorded: &mut [bool]) {
        self.frame.wavefront.keep_whole_sections(recorded);
    }

    fn replay(&self, tile: &Tile, table: &Table) -> Result<()> {
        self.replay(self.frame.wavefront.place(tile), table)
    }

    fn describe(&self, _: &Table, summary: &mut Summary) -> Result<()> {
        self.destination.describe(summary);
        Ok(())
    }
}

struct Scratch<'k, S, V: Solver> {
    kernel: &'k FibreLosses<'k, S, V>,
    solver: V,
    /// Left by an earlier section. A section's first segment overwrites what it reads of it.
    inner: Option<V::Inner>,
    harvest: Harvest<'k>,
}

impl<S: Simd, V: Solver> Worker for Scratch<'_, S, V> {
    fn solve(&mut self, tile: &Tile, table: &Table, output: &mut Output, go_on: GoOn) -> Result<()> {
        let Scratch { kernel, solver, inner, harvest } = self;
        let FibreLosses { simd, frame, destination, .. } = kernel;
        let wavefront = &frame.wavefront;
        let place = wavefront.place(tile);
        if wavefront.is_stored(place.band) {
            return kernel.replay(place, table);
        }
        let sections = wavefront.outer_sections(place);
        let first_rank = destination.ranks(wavefront, sections, place.segment).start;
        let first_fibre = wavefront.fibre_ranks(sections, place.segment).start;
        harvest.begin_tile(wavefront.bands[place.band].clone(), &frame.keys[0], first_rank, first_fibre);
        solver.begin_tile();
        if place.segment > 0 {
            *inner = kernel.inner.take(place);
        }
        let is_cut = wavefront.segments_of(sections[0]) > place.segment + 1;
        let is_begun = place.segment > 0 && inner.is_some();
        kernel.cross(place, |_, visit, diagonal_rests| {
            if visit.pending[0].is_empty() && !is_begun {
                return Ok(());
            }
            let section = visit.section;
            harvest.begin_section(SectionStart {
                second: section.second,
                first_fibre: wavefront.first_fibre(section),
                first_rank: destination.first_rank(wavefront, section),
            });
            solver.solve(*simd, frame, visit, inner, harvest, go_on)?;
            if !harvest.diagonal_rests.is_empty() {
                diagonal_rests.append(&mut harvest.diagonal_rests);
            }
            if is_cut && let Some(inner) = inner.take() {
                kernel.inner.pass(Place { segment: place.segment + 1, ..place }, inner);
            }
            Ok(())
        })?;
        harvest.finish(*simd, output);
        Ok(())
    }
}
