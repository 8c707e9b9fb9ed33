//! Checks files against their checksums, and values and summaries against the rules.

mod deep;
mod files;
mod findings;
mod inner_bites;
mod row_rules;
mod rules;
mod summaries;
mod twins;
mod values;

use self::{deep::DeepCheck, files::file_problems, values::Sample};
pub use self::{
    files::{check_volumes, volume_faults},
    findings::{SolvedAgain, Verification},
    twins::compare,
};
use crate::{
    error::{Error, Result},
    store::{Stored, Tables},
    sweep::Control,
};

/// How far a check goes. The default reads every file and checks its checksums, on all cores.
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct VerifyOptions {
    deep: bool,
    sample: Option<Sample>,
    pub(crate) threads: usize,
}

impl VerifyOptions {
    /// Also re-derives every value from the rules, and every count, digest and opening from the values. A table
    /// that has only a summary is solved again, in the directory for temporary files.
    pub fn deep(self, deep: bool) -> Self {
        VerifyOptions { deep, ..self }
    }

    /// Like [`VerifyOptions::deep`], but re-derives only `count` values of each table, half of them losses. It
    /// solves tables again for about a minute, cheapest first.
    pub fn sample(self, count: u64, seed: u64) -> Self {
        VerifyOptions { sample: Some(Sample { count, seed }), ..self }
    }

    pub(crate) fn is_sampled(&self) -> bool {
        self.sample.is_some()
    }

    /// The number of threads; 0 means one for each core.
    pub fn threads(self, threads: usize) -> Self {
        VerifyOptions { threads, ..self }
    }
}

/// The tables must be mapped, and new, so that they remember no checksum. A deep check also returns those that only
/// solving them again can check.
pub fn verify<'t>(
    tables: &'t Tables,
    options: &VerifyOptions,
    control: &'t Control,
) -> Result<(Verification, Vec<&'t Stored>)> {
    control.begin_pass("checksums", tables.catalog().volumes().map(|volume| volume.ranks_in_blocks()));
    let problems = file_problems(tables, &|ranks| control.check_and_advance(ranks))?;
    let mut found = Verification {
        ok: problems.is_empty(),
        files: tables.catalog().files().len(),
        problems: problems.iter().map(Error::to_string).collect(),
        ..Verification::default()
    };
    let mut summaries = Vec::new();
    if options.deep || options.is_sampled() {
        if found.ok {
            summaries = DeepCheck { tables, sample: options.sample, control, found: &mut found }.run()?;
        } else {
            found.unchecked.push("all values, since some files have problems".to_owned());
        }
    }
    Ok((found, summaries))
}
