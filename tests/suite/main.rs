//! The tests that use chompdb from outside. They are one program, which links once.

mod advice;
mod atlas;
mod batches;
mod bytes;
mod commands;
#[cfg(unix)]
mod deadlines;
#[cfg(unix)]
mod docs;
mod evidence;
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
mod opponent;
mod periods;
mod poset_files;
mod pruning;
mod published;
mod questions;
mod rechecks;
mod reports;
mod research;
mod server;
mod shapes;
mod sharing;
mod support;
#[cfg(unix)]
mod thin_referee;
#[cfg(windows)]
mod windows;
#[cfg(unix)]
mod wine;
