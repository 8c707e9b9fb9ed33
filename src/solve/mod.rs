//! Plans what is missing from a database, computes it and writes it.

mod batch;
mod bitten_box;
mod candidates;
mod estimate;
pub mod hunt;
pub mod job;
mod numbering;
mod options;
mod plan;
mod planner;
mod prune;
pub mod ration;
mod recheck;
mod repair;
mod room;
mod round;
mod self_test;
mod writer;

pub use self::{
    batch::Batch,
    bitten_box::BittenBox,
    estimate::Estimate,
    numbering::positions_inside,
    options::{Request, SolveOptions, thread_count},
    plan::Plan,
    planner::Planner,
    prune::{PruneOptions, Pruned, prune},
    recheck::recheck,
    self_test::vetted,
    writer::Writer,
};
