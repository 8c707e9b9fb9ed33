//! The kernels for long boards of few rows. They fill the same tables as the grid kernels.
//!
//! A position is a *top* length, a *second* length and the *rest*. A *fibre* is the positions that differ only in their
//! top length, and a *sheet* is the fibres of one second length. Top lengths go a *band* at a time, and each band
//! passes through all the sheets, which remember what the bands before it found.

mod bands;
mod cost;
mod emitter;
mod losses;
mod many_rows;
mod plane;
mod sector;
mod three_rows;
mod value_line;
mod values;

pub use self::{
    cost::{cost_of_losses, cost_of_values},
    losses::losses_kernel,
    values::StripValues,
};
