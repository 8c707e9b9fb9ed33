//! Nanoseconds that one AVX2 core takes for a unit of each kernel's work. `scripts/refit.py` rewrites the numbers.
//!
//! The constants in each kernel's `cost.rs` say how its cost varies with the board. They were fitted once, to the times,
//! table sizes and peak heaps of solves of many sizes, and the script leaves them alone.

/// For each byte of losses that is stored.
pub const GRID_LOSSES: f64 = 68.5;
/// For each loss inside a shape, apart from the marking.
pub const GRID_SHAPE_LOSSES: f64 = 35.0;
/// For each position and each window of values.
pub const GRID_VALUES: f64 = 17.8;
/// For each loss of up to three rows, if none is stored.
pub const THREE_ROW_LOSSES: f64 = 11.0;
/// For each loss of any other thin shape, apart from the search for it.
pub const FIBRE_LOSSES: f64 = 10.0;
/// For each byte of those losses that is stored. The script leaves this one alone.
pub const FIBRE_STORING: f64 = 7.0;
/// For each position with few values.
pub const FIBRE_VALUES: f64 = 18.7;
/// For each loss.
pub const POSET_LOSSES: f64 = 63.7;
/// For each position and each window of values.
pub const POSET_VALUES: f64 = 37.3;
