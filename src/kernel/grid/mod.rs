//! The kernels for 2D boards.
//!
//! *Family* `w` holds the positions that are exactly `w` across. Without their bottom row, these are the diagrams of
//! `w` columns. A *slab* is the diagrams whose first free column has one height; a tile is a run of slabs behind a
//! fixed *prefix* of columns. Bites above the bottom row stay in the family, and bites in it lead to narrower ones.

mod extensions;
mod family;
mod leaf;
mod losses;
mod value_leaf;
mod values;

pub use family::Family;
pub use losses::GridLosses;
pub use values::GridValues;
