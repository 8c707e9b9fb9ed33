//! Goes through the settings of the arms inside one section.

use smallvec::SmallVec;

use super::{
    finds::Finds,
    legs::Legs,
    lines::{LegCarries, LegSweep, MOST_CARRIES},
    plane::{Carry, Items},
    tiling::Tiling,
};
use crate::{
    bits::{Bitmap, Simd},
    error::Result,
    kernel::GoOn,
};

/// A sweep of this many fibres takes long enough that a look at the clock before it costs nothing.
const FIBRES_WORTH_A_CHECK: usize = 1 << 12;

/// For each arm's carry, the place of the fibre in hand.
type Starts = [usize; MOST_CARRIES];

/// One band's pass over one section.
pub struct Pass<'a, S> {
    pub simd: S,
    pub tiling: &'a Tiling<'a>,
    pub legs: &'a Legs,
    /// For each arm, the digest key of each length.
    pub keys: &'a [Vec<u64>],
    /// The carries of the arms, from the second row on.
    pub arms: SmallVec<[&'a mut Carry; MOST_CARRIES]>,
    pub leg_carries: &'a mut LegCarries,
    pub pending: &'a mut Bitmap,
    pub floor: u64,
    pub finds: &'a mut Finds,
    pub go_on: GoOn<'a>,
}

impl<S: Simd> Pass<'_, S> {
    pub fn run(mut self, second: usize, section: usize) -> Result<()> {
        let starts = [0; MOST_CARRIES];
        let key = self.keys[1][second];
        match self.tiling.arms {
            2 => self.visit(2, second, starts, key),
            _ => self.visit(3, section, starts, key.wrapping_add(self.keys[2][section])),
        }
    }

    /// Solves every setting of the rows from `row` on, under a row of length `above`.
    fn visit(&mut self, row: usize, above: usize, starts: Starts, key: u64) -> Result<()> {
        let outline = self.tiling.outline;
        if row == self.tiling.arms {
            return self.sweep_legs(outline.within(row, above) as usize, starts, key);
        }
        self.arms[row - 1].reset();
        for length in 0..=above.min(outline.bound(row)) {
            if length > 0 {
                self.arms[row - 1].grow(outline, row + 1, length);
            }
            let mut starts = starts;
            for start in &mut starts[..row - 1] {
                *start += outline.below(row, length) as usize;
            }
            self.visit(row + 1, length, starts, key.wrapping_add(self.keys[row][length]))?;
        }
        Ok(())
    }

    fn sweep_legs(&mut self, fibres: usize, starts: Starts, key: u64) -> Result<()> {
        if fibres >= FIBRES_WORTH_A_CHECK {
            (self.go_on)()?;
        }
        let sweep =
            LegSweep { legs: self.legs, fibres, pending: self.pending, first_rest: starts[0], floor: self.floor, key };
        let arms = self.arms.iter_mut().zip(starts).map(|(carry, start)| &mut carry.0[start..]);
        sweep.run(self.simd, arms, self.leg_carries, self.finds);
        Ok(())
    }
}
