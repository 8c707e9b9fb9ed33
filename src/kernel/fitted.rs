//! Nanoseconds that one AVX2 core takes for a unit of each kernel's work. `scripts/refit.py` rewrites the numbers.
//!
//! The constants in each kernel's `cost.rs` say how its cost varies with the board. They were fitted once, to the times,
//! table sizes and peak heaps of solves of many sizes, and the script leaves them alone.

/// For each byte of losses that is stored.
pub const GRID_LOSSES: f64 = 66.5;
/// The same inside a shape.
pub const GRID_SHAPE_LOSSES: f64 = 52.0;
/// For each loss of a thin shape.
pub const ELL_LOSSES: f64 = 25.0;
/// For each position and each window of values.
pub const GRID_VALUES: f64 = 21.1;
/// For each byte of losses on three rows.
pub const STRIP_LOSSES: f64 = 9.2;
/// For each position with few values.
pub const STRIP_VALUES: f64 = 18.1;
/// For each loss.
pub const POSET_LOSSES: f64 = 67.0;
/// For each position and each window of values.
pub const POSET_VALUES: f64 = 39.1;
