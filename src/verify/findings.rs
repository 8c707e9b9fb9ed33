//! What a check reports.

use std::path::Path;

use serde::Serialize;

use crate::{
    error::{Error, ErrorKind, Result},
    summary::KernelKind,
};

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
    /// The tables without values that a deep check has solved again, and found right.
    pub solved_again: Vec<SolvedAgain>,
}

/// One solve of a deep check.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SolvedAgain {
    /// The board or shape, such as `13x100@2:10`.
    pub solved: String,
    /// What has solved it now.
    pub kernel: KernelKind,
    /// What solved it first, if its table says so.
    pub first_kernel: Option<KernelKind>,
    /// Whether that is another kernel than the first, or than the one that would be taken first.
    pub by_another_kernel: bool,
}

impl Verification {
    /// Notes damage as a problem, and passes on any other failure.
    pub(crate) fn unless_damaged<T>(&mut self, checked: Result<T>) -> Result<Option<T>> {
        match checked {
            Err(error) if error.kind() == ErrorKind::Damaged => {
                self.problems.push(error.to_string());
                self.ok = false;
                Ok(None)
            }
            other => other.map(Some),
        }
    }
}

pub fn wrong(file: &Path, cause: &str) -> Error {
    let remedy = "later tables may build on it, so solve again into a new directory";
    Error::new(ErrorKind::Damaged, format!("{} is wrong though its checksums hold: {cause}; {remedy}", file.display()))
}
