//! The kernels for 2D boards.
//!
//! *Family* `w` holds the positions of exactly `w` rows. Without their first column, these are the diagrams of
//! `w` rows. A *slab* is the diagrams whose first free row has one length; a tile is a run of slabs behind a
//! fixed *prefix* of rows. Bites past the first column stay in the family, and bites in it lead to narrower ones.

mod codes;
mod cost;
mod extensions;
mod family;
mod leaf;
mod losses;
mod value_leaf;
mod values;

pub use cost::{cost_inside, cost_of_losses, cost_of_values};
pub use family::{Family, Slabs};
pub use losses::GridLosses;
pub use values::GridValues;
