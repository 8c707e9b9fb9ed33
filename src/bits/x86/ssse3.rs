//! The byte shuffle that the portable back end uses on x86.

use std::arch::x86_64::*;

use wide::{bytemuck::cast, u8x16};

use crate::bits::portable::Shuffle;

token!(Ssse3, enter_ssse3: "ssse3");

impl Ssse3 {
    #[inline(always)]
    pub fn run<R>(self, body: impl FnOnce() -> R) -> R {
        // SAFETY: `self` proves the CPU features.
        unsafe { enter_ssse3(body) }
    }
}

impl Shuffle for Ssse3 {
    intrinsics! {
        fn shuffle(table: u8x16, indices: u8x16) -> u8x16 { cast(_mm_shuffle_epi8(cast(table), cast(indices))) }
    }
}
