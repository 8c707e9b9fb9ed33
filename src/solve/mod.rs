//! Plans what is missing from a database, computes it and writes it.

#[cfg(feature = "cli")]
pub mod cluster_model;
mod estimate;
#[cfg(feature = "cli")]
pub mod grow;
mod job;
mod options;
mod plan;
mod planner;
mod prune;
mod repair;
mod room;
mod self_test;
mod writer;

pub use self::{
    estimate::Estimate,
    job::poset_kernel,
    options::{Request, SolveOptions, thread_count},
    plan::Plan,
    planner::{Forecast, Planner},
    prune::{PruneOptions, Pruned, prune},
    self_test::vetted,
    writer::Writer,
};
