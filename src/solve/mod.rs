//! Plans what is missing from a database, computes it and writes it.

mod bitten_box;
mod candidates;
#[cfg(feature = "cli")]
pub mod cluster_model;
mod estimate;
#[cfg(feature = "cli")]
pub mod grow;
#[cfg(feature = "cli")]
pub mod hunt;
mod job;
mod numbering;
mod options;
mod plan;
mod planner;
mod prune;
#[cfg(feature = "cli")]
pub mod ration;
mod repair;
mod room;
mod self_test;
mod writer;

pub use self::{
    bitten_box::BittenBox,
    estimate::Estimate,
    numbering::positions_inside,
    options::{Request, SolveOptions, thread_count},
    plan::Plan,
    planner::{Forecast, Planner},
    prune::{PruneOptions, Pruned, prune},
    self_test::vetted,
    writer::Writer,
};
