//! What a check reports.

use std::path::Path;

use serde::Serialize;

use crate::error::{Error, ErrorKind};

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

pub fn wrong(file: &Path, cause: &str) -> Error {
    let remedy = "later tables may build on it, so solve again into a new directory";
    Error::new(ErrorKind::Damaged, format!("{} is wrong though its checksums hold: {cause}; {remedy}", file.display()))
}
