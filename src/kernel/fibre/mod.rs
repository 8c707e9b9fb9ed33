//! The kernels for thin 2D shapes: long boards of few rows, and the Ls that thin bites leave.
//!
//! A few first rows, the *arms*, and the columns below them, the *legs*, cover such a shape. A board has no legs. A
//! *fibre* is the positions that differ only in their top length. Each arm and each leg keeps a *carry*: what a bite in it
//! reaches. So a fibre takes one mex over a few carries, however many rows the position has.

mod carry;
mod cost;
mod cut;
mod destination;
mod extent;
mod families;
mod harvest;
mod legs;
mod lines;
mod losses;
mod pass;
mod relay;
mod section;
mod sweep;
mod three_rows;
mod tops;
mod value_line;
mod values;
mod wavefront;

pub use self::{
    cost::{cost_inside, cost_of_losses, cost_of_values},
    destination::Destination,
    losses::losses_kernel,
    values::FibreValues,
};
