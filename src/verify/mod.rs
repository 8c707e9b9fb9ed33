//! Checks files against their checksums, and values and summaries against the rules.

mod deep;
mod files;
mod rules;
mod summaries;
mod values;

use std::path::Path;

use serde::Serialize;

pub use self::files::{check_volumes, file_problems, volume_faults};
use crate::{
    error::{Error, ErrorKind, Result},
    store::Tables,
    sweep::Control,
};

/// How far a check goes. The default reads every file and checks its checksums, on all cores.
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct VerifyOptions {
    deep: bool,
    /// The number of positions in each table, and the seed.
    sample: Option<(u64, u64)>,
    pub(crate) threads: usize,
}

impl VerifyOptions {
    /// Also re-derives every value from the rules, and every count, digest and opening from the values.
    pub fn deep(self, deep: bool) -> Self {
        VerifyOptions { deep, ..self }
    }

    /// Like [`VerifyOptions::deep`], but re-derives only `count` values of each table, half of them losses.
    pub fn sample(self, count: u64, seed: u64) -> Self {
        VerifyOptions { sample: Some((count, seed)), ..self }
    }

    /// The number of threads; 0 means one for each core.
    pub fn threads(self, threads: usize) -> Self {
        VerifyOptions { threads, ..self }
    }
}

/// What a check has found. It serialises to the JSON of `chomp verify`.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Verification {
    /// Whether there are no problems.
    pub ok: bool,
    /// The files that were read.
    pub files: usize,
    /// Wins that were re-derived from the rules.
    pub checked_wins: u64,
    /// Losses that were re-derived from the rules.
    pub checked_losses: u64,
    /// One message for each file that is damaged, missing, foreign or wrong.
    pub problems: Vec<String>,
    /// Full boards whose recorded openings were re-derived from the tables.
    pub checked_openings: u64,
    /// What a deep check could not re-derive, and why.
    pub unchecked: Vec<String>,
}

/// The tables must be mapped, and new, so that they remember no checksum.
pub fn verify(tables: &Tables, options: &VerifyOptions, control: &Control) -> Result<Verification> {
    control.begin_pass("checksums", tables.catalog().volumes().map(|volume| volume.ranks_in_blocks()));
    let on_checked = |ranks| control.check().map(|()| control.advance(ranks));
    let problems = file_problems(tables, &on_checked)?.iter().map(Error::to_string).collect();
    let mut found = Verification { files: tables.catalog().files().len(), problems, ..Verification::default() };
    if options.deep || options.sample.is_some() {
        match found.problems.is_empty() {
            true => deep::check(tables, options.sample, control, &mut found)?,
            false => found.unchecked.push("all values, since some files have problems".to_owned()),
        }
    }
    Ok(Verification { ok: found.problems.is_empty(), ..found })
}

fn wrong(file: &Path, cause: &str) -> Error {
    let remedy = "later tables may build on it, so solve again into a new directory";
    Error::new(ErrorKind::Damaged, format!("{} is wrong though its checksums hold: {cause}; {remedy}", file.display()))
}
