//! Word and SIMD primitives.

mod bitmap;
mod hash;
mod portable;
mod scan;
mod simd;
#[cfg(target_arch = "x86_64")]
mod x86;

pub use bitmap::Bitmap;
pub use hash::hash_words;
pub use portable::Portable;
pub use scan::{SCAN_SLACK, low_bits, ones, word_at};
pub(crate) use simd::with_simd;
pub use simd::{Backend, Chunk, MAX_LANES, Simd};
