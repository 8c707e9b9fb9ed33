//! A fast engine for Chomp: win/loss and Grundy tables for m×n boards, boxes and any poset.
//!
//! Parse a [`Position`], open a [`Database`] and ask. Small positions need no tables; for large ones, solve their
//! board once.
//!
//! ```
//! use std::ops::ControlFlow;
//!
//! use chompdb::{Database, Move, Outcome, SolveOptions};
//!
//! # let scratch = tempfile::tempdir().unwrap();
//! # let directory = scratch.path();
//! let database = Database::open(directory)?;
//! let board = "8x10".parse()?;
//! database.solve(&board, &SolveOptions::default(), |progress| {
//!     eprintln!("{} of {} positions", progress.done, progress.total);
//!     ControlFlow::Continue(())
//! })?;
//!
//! assert_eq!(database.winning_moves(&board)?, [Move::Cell(vec![4, 9]), Move::Cell(vec![5, 6])]);
//! assert_eq!(database.probe(&"10,10,10,8^5".parse()?)?, Outcome::Loss);
//! # Ok::<(), chompdb::Error>(())
//! ```
//!
//! Outcomes are for the player to move, coordinates count from 1, and the poison alone is a loss of Grundy value 0.
//! The default features build the `chomp` program; a library user can turn them off.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports, reason = "the program uses the rest"))]

#[cfg(not(all(any(unix, windows), target_pointer_width = "64", target_endian = "little")))]
compile_error!("chompdb maps whole tables and locks files, for which it needs little-endian 64-bit Unix or Windows");

mod analysis;
mod answer;
mod bits;
mod budget;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod database;
mod error;
#[cfg(any(feature = "cli", feature = "python"))]
mod front;
#[doc(hidden)]
pub mod internals;
mod kernel;
mod known;
mod platform;
mod position;
#[cfg(feature = "python")]
mod python;
mod ranking;
#[cfg(feature = "server")]
mod server;
mod solve;
mod sources;
mod store;
mod summary;
mod sweep;
mod table;
mod theory;
mod units;
mod verify;

pub use crate::{
    answer::{Answer, Detail, Evaluation, Evidence, Opening, Source},
    database::{
        Bite, BiteStatus, CellCounts, CoveredBoard, Database, Decision, Exchange, Explanation, Export, ExportOptions,
        HuntEvent, HuntOptions, HuntStep, Hunted, HuntedBoard, Info, Openings, OpeningsOptions, QueryOptions, Sample,
        SampleOptions, Stats, StatsByLength, Stealing, Sum, SumMove, TableInfo, TokenRow,
    },
    error::{Error, ErrorKind, Result},
    position::{Move, Outcome, Position},
    solve::{Estimate, PruneOptions, Pruned, SolveOptions, hunt::Share},
    summary::KernelKind,
    sweep::Progress,
    theory::Period,
    verify::{SolvedAgain, Verification, VerifyOptions},
};
