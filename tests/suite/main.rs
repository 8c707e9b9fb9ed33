//! The tests that use chompdb from outside. They are one program, which links once.

mod bytes;
mod commands;
mod docs;
mod faults;
mod format;
mod games;
mod input;
mod kernels;
#[cfg(feature = "mpi")]
mod mpi;
mod naive;
mod published;
mod server;
mod support;
