//! Nanoseconds that one AVX2 core takes for a unit of each kernel's work. `scripts/refit.py` rewrites the numbers.

/// For each byte of losses that is stored.
pub const GRID_LOSSES: f64 = 95.0;
/// For each position and each window of values.
pub const GRID_VALUES: f64 = 24.0;
/// For each byte of losses on three rows.
pub const STRIP_LOSSES: f64 = 12.6;
/// For each position with few values.
pub const STRIP_VALUES: f64 = 18.0;
/// For each loss.
pub const POSET_LOSSES: f64 = 87.0;
/// For each position and each window of values.
pub const POSET_VALUES: f64 = 45.0;
