//! The kernels for boxes and any poset.
//!
//! A *piece* is a node of the decision diagram; the elements taken on the way to it are its *head*. A bite at a taken
//! element leads into a smaller node, the element's *trace*. Marks are kept over the traces, where they are few, and
//! split along with the node; traces that become equal are merged. Only a leaf spreads them over its own positions.

mod bundles;
mod cost;
mod descent;
mod lanes;
mod leaf;
mod losses;
mod mirror;
mod tiling;
mod value_leaf;
mod values;

pub use cost::{Extent, USUAL_TILE};
pub use losses::PosetLosses;
pub use tiling::Tiling;
pub use values::PosetValues;
