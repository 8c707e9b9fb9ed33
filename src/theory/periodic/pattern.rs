//! The losses over one tail.

use serde::Serialize;

/// The losses over fixed lower rows, for first and second rows of any length. It serialises to the JSON of
/// `chomp period`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Period {
    /// The lengths of the rows from the third on.
    pub tail: Vec<u32>,
    /// Whether there are only finitely many losses.
    pub finite: bool,
    /// The least second row from which the offsets repeat.
    pub start: Option<u32>,
    /// The least period, which is the number of offsets.
    pub period: Option<usize>,
    /// With a second row q ≥ `start`, the position loses exactly if its first row is q + `offsets[(q − start) % period]`.
    pub offsets: Vec<u32>,
    /// The first and second row of a finite tail's last loss, if it has any.
    pub last_loss: Option<[u32; 2]>,
}

/// For each second row from `least_second` on, by how much the losing first row exceeds it.
pub struct Pattern {
    least_second: u32,
    excesses: Vec<u32>,
    /// This many of the last excesses repeat for ever. With none, there are no more losses.
    period: usize,
}

impl Pattern {
    /// Takes any period of the excesses' end, and keeps the least period and the earliest start.
    pub fn new(least_second: u32, mut excesses: Vec<u32>, period: usize) -> Pattern {
        let cycle = &excesses[excesses.len() - period..];
        let repeats =
            |&shorter: &usize| period.is_multiple_of(shorter) && cycle[shorter..] == cycle[..period - shorter];
        let period = (1..=period).find(repeats).unwrap_or(0);
        while period > 0
            && excesses.len() > period
            && excesses[excesses.len() - 1] == excesses[excesses.len() - 1 - period]
        {
            excesses.pop();
        }
        excesses.shrink_to_fit();
        Pattern { least_second, excesses, period }
    }

    /// One past the last second row that is listed.
    pub fn listed_end(&self) -> u32 {
        self.least_second + self.excesses.len() as u32
    }

    /// From this second row on, there are no losses or they repeat.
    pub fn settled_from(&self) -> u32 {
        self.listed_end() - self.period as u32
    }

    /// On the heap, with what the allocator adds.
    pub fn bytes(&self) -> usize {
        size_of::<u32>() * self.excesses.capacity() + 16
    }

    pub fn cycle(&self) -> &[u32] {
        &self.excesses[self.excesses.len() - self.period..]
    }

    /// For a second row that is at least as long as the tail.
    #[inline]
    pub fn first_row(&self, second: u32) -> Option<u32> {
        if let Some(excess) = self.excesses.get((second - self.least_second) as usize) {
            return Some(second + excess);
        }
        let phase = ((second - self.settled_from()) as usize).checked_rem(self.period)?;
        Some(second + self.cycle()[phase])
    }

    pub fn describe(&self, tail: &[u32]) -> Period {
        let finite = self.period == 0;
        let last = self.listed_end().saturating_sub(1);
        Period {
            tail: tail.iter().copied().filter(|&length| length > 0).collect(),
            finite,
            start: (!finite).then(|| self.settled_from()),
            period: (!finite).then_some(self.period),
            offsets: self.cycle().to_vec(),
            last_loss: self.excesses.last().filter(|_| finite).map(|excess| [last + excess, last]),
        }
    }
}
