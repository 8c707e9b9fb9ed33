//! Plans what is missing from a database, computes it and writes it.

pub mod cluster_model;
pub mod estimate;
pub mod grow;
mod job;
mod options;
mod plan;
mod repair;
mod room;
mod writer;

pub use self::{
    estimate::Estimate,
    job::poset_kernel,
    options::{Request, SolveOptions},
    plan::Plan,
    room::Room,
    writer::{SCRATCH, Writer, bytes_under},
};
