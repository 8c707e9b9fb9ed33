//! The loop for up to three rows, where a section is one long line.
//!
//! The second and third rows refute complementary top lengths, so no word is full by itself. The loop keeps the
//! intersection of the second row's words over groups of 64 and of 4096 fibres, and skips a group whose intersection
//! leaves nothing open. Words only gain bits, so a stale intersection is safe.

use super::{
    harvest::{Find, Harvest},
    section::{Frame, Pending, Solver, Visit},
    tops::Tops,
};
use crate::{
    bits::{Bitmap, Simd, low_bits, ones},
    error::Result,
    kernel::GoOn,
};

type Group = [u64; 64];

/// One bit for each fibre of a group.
#[derive(Clone, Copy)]
struct Fibres {
    pending: u64,
    /// What `pending` began as. No later line has a loss at any other fibre.
    live: u64,
}

#[derive(Default)]
pub struct PendingLine {
    groups: Vec<Fibres>,
    /// Which groups have a pending fibre. Both lists are freed once none has.
    busy: Vec<u64>,
}

impl PendingLine {
    #[inline(always)]
    fn settle_all(&mut self, group: usize, settled: u64) {
        self.groups[group].pending &= !settled;
        self.busy[group / 64] &= !(u64::from(self.groups[group].pending == 0) << (group % 64));
    }
}

impl Pending for PendingLine {
    fn new(live: &Bitmap, len: usize) -> Self {
        let mut groups = Vec::with_capacity(len.div_ceil(64));
        for (start, &word) in (0..len).step_by(64).zip(live.bytes().as_chunks().0) {
            let live = u64::from_le_bytes(word) & low_bits(len - start);
            groups.push(Fibres { pending: live, live });
        }
        PendingLine { busy: groups.chunks(64).map(busy_groups).collect(), groups }
    }

    #[inline(always)]
    fn is_empty(&self) -> bool {
        self.busy.iter().all(|&word| word == 0)
    }

    fn settle(&mut self, fibre: usize) {
        if !self.groups.is_empty() {
            self.settle_all(fibre / 64, 1 << (fibre % 64));
        }
    }
}

/// One bit for each of up to 64 groups.
fn busy_groups(groups: &[Fibres]) -> u64 {
    groups.iter().rfold(0, |bits, group| bits << 1 | u64::from(group.pending != 0))
}

/// One bit for each word that, together with `more`, leaves a top length open.
#[inline(always)]
fn open_words<S: Simd>(simd: S, words: &Group, more: u64) -> u64 {
    let mut full = 0;
    for lane in (0..64).step_by(S::LANES / 2) {
        full |= u64::from(simd.full_words(simd.or(simd.load_words(&words[lane..]), simd.splat_word(more)))) << lane;
    }
    !full
}

#[inline(always)]
fn intersection(words: &Group) -> u64 {
    words.iter().fold(u64::MAX, |common, word| common & word)
}

pub struct ThreeRows {
    common_to_64: Vec<Group>,
    common_to_4096: Vec<u64>,
    /// For each group, the fibres that are not live and have been given a full word, which leaves its intersection alone.
    filled: Vec<u64>,
    /// The length of the tile's latest line, if it has had one.
    covered: Option<usize>,
}

/// One band's visit to one line.
struct Line<'a> {
    refuted: &'a mut [Group],
    floor: u64,
    pending: &'a mut PendingLine,
    /// Nearby lines lose at nearby fibres, so each group that is visited here is fetched early for this one.
    coming: Option<&'a PendingLine>,
    /// The digest key of the second row, and of each length of the third.
    key: u64,
    last_keys: &'a [Group],
}

impl Solver for ThreeRows {
    type Tops = u64;
    type Pending = PendingLine;
    type Inner = ();

    fn new(frame: &Frame) -> Self {
        let regions = frame.wavefront.outline.bound(2) / 4096 + 1;
        let common_to_64 = vec![[0; _]; regions];
        ThreeRows { common_to_64, common_to_4096: vec![0; regions], filled: vec![0; 64 * regions], covered: None }
    }

    fn begin_tile(&mut self) {
        self.filled.fill(0);
        self.covered = None;
    }

    #[inline(always)]
    fn solve<S: Simd>(
        &mut self,
        simd: S,
        frame: &Frame,
        visit: Visit<Self>,
        _: &mut Option<()>,
        harvest: &mut Harvest,
        _: GoOn,
    ) -> Result<()> {
        let Visit { section, floor, second_row, pending, .. } = visit;
        let Some((pending, later)) = pending.split_first_mut() else { return Ok(()) };
        let len = frame.wavefront.len(section);
        let refuted = second_row.words(len);
        if self.covered.is_none() {
            simd.run(
                #[inline(always)]
                || self.intersect_all(&refuted.as_chunks().0[..len.div_ceil(64)]),
            );
        }
        self.cover(&refuted[..len]);
        let line = Line {
            refuted: refuted.as_chunks_mut().0,
            floor,
            pending,
            coming: later.get(3),
            key: frame.origin(section).key,
            last_keys: frame.lines.own_keys.as_chunks().0,
        };
        let count = simd.run(
            #[inline(always)]
            || self.solve_line(simd, line, harvest.room()),
        );
        harvest.keep(simd, count);
        harvest.sort_waiting(simd);
        if pending.is_empty() {
            *pending = PendingLine::default();
        }
        Ok(())
    }
}

impl ThreeRows {
    /// Groups past the end are full, so that they leave their region's intersection alone.
    #[inline(always)]
    fn intersect_all(&mut self, groups: &[Group]) {
        let commons = self.common_to_64.as_flattened_mut();
        commons.fill(u64::MAX);
        for (common, words) in commons.iter_mut().zip(groups) {
            *common = intersection(words);
        }
        for (common, commons) in self.common_to_4096.iter_mut().zip(&self.common_to_64) {
            *common = intersection(commons);
        }
    }

    /// Extends the intersections to the words that were added since the line before.
    #[inline(always)]
    fn cover(&mut self, words: &[u64]) {
        for (fibre, word) in words.iter().enumerate().skip(self.covered.unwrap_or(words.len())) {
            self.filled[fibre / 64] &= !(1 << (fibre % 64));
            self.common_to_64[fibre / 4096][fibre / 64 % 64] &= word;
            self.common_to_4096[fibre / 4096] &= word;
        }
        self.covered = Some(words.len());
    }

    /// Returns the number of finds.
    ///
    /// Invariant: at a fibre's turn, `refuted` has the top lengths at which a bite in the second row reaches a loss, and
    /// `free` lacks those for the third row.
    #[inline(always)]
    fn solve_line<S: Simd>(&mut self, simd: S, line: Line, finds: &mut [Find; 64]) -> usize {
        let Line { refuted, floor, pending, coming, key, last_keys } = line;
        let mut free = !floor;
        let mut count = 0;
        let (coming_groups, coming_busy) = coming.map_or((&[][..], &[][..]), |line| (&line.groups, &line.busy));
        simd.prefetch(coming_busy, 0);
        simd.prefetch(coming_busy, 64);
        for region in 0..pending.busy.len() {
            if pending.busy[region] == 0 || free & !self.common_to_4096[region] == 0 {
                continue;
            }
            let commons = &mut self.common_to_64[region];
            for index in ones(pending.busy[region] & open_words(simd, commons, !free)) {
                let common = commons[index];
                if free & !common == 0 {
                    continue;
                }
                let group = 64 * region + index;
                let words = &mut refuted[group];
                let keys = &last_keys[group];
                simd.prefetch(coming_groups, size_of::<Fibres>() * group);
                let fibres = pending.groups[group];
                let mut open = fibres.pending & open_words(simd, words, !free);
                let mut settled = 0;
                while open != 0 && free & !common != 0 {
                    let lane = open.trailing_zeros() as usize % 64;
                    let top = (free & !words[lane]).lowest();
                    free ^= top;
                    words[lane] |= top;
                    let rest = (64 * group + lane) as u32;
                    finds[count % 64] = Find { key: key.wrapping_add(keys[lane]), rest, place: top.first() };
                    count += usize::from(top != 0);
                    settled |= u64::from(top != 0) << lane;
                    open &= open - 1;
                }
                if settled != 0 {
                    pending.settle_all(group, settled);
                    continue;
                }
                for lane in ones(!fibres.live & !self.filled[group]) {
                    words[lane] = u64::MAX;
                }
                self.filled[group] = !fibres.live;
                commons[index] = intersection(words);
            }
            self.common_to_4096[region] = intersection(commons);
        }
        count
    }
}
