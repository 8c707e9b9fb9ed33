//! The tests that use chompdb from outside. They are one program, which links once.

mod batches;
mod bytes;
mod commands;
mod docs;
mod faults;
mod format;
mod games;
mod hunts;
mod input;
mod kernels;
mod library;
mod live_files;
mod misreadings;
#[cfg(feature = "mpi")]
mod mpi;
mod naive;
mod periods;
mod poset_files;
mod published;
mod reports;
mod research;
mod server;
mod shapes;
mod support;
