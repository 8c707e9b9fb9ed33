//! Sets a run of `chomp bench` beside an earlier one.

use std::path::Path;

use serde::Serialize;

use super::report::{Report, Timing};
use crate::{
    Error, Result,
    cli::{Done, output::Output},
    error::refuse,
    position::{excerpt, files::lines::Lines, joined},
};

/// With fewer runs on either side, the noise is unknown.
const LEAST_RUNS: usize = 3;
/// A few runs in a row vary less than runs on different days do, so a smaller difference is always taken for noise.
const LEAST_DIFFERENCE: f64 = 1.05;

#[derive(Serialize)]
pub struct Difference {
    name: String,
    board: String,
    threads: usize,
    earlier_seconds: f64,
    seconds: f64,
    /// `None` if there were too few runs to tell.
    exceeds_noise: Option<bool>,
}

pub fn read(path: &Path) -> Result<Report> {
    read_report(path).map_err(|error| error.within(path.display()))
}

fn read_report(path: &Path) -> Result<Report> {
    let file = std::fs::File::open(path).map_err(|cause| Error::bad_input(format!("{cause}; check the path")))?;
    let mut lines = Lines::new(file)?;
    let mut text = String::new();
    while let Some(line) = lines.next_line()? {
        text += &line.text?;
    }
    const REMEDY: &str = "give what `chomp bench --format json` has printed";
    let report: Report = serde_json::from_str(&text).map_err(|cause| Error::bad_input(format!("{cause}; {REMEDY}")))?;
    if report.workloads.iter().any(|row| row.timings.is_empty()) {
        refuse!("a workload has no timings; {REMEDY}");
    }
    Ok(report)
}

/// Refuses a comparison that would be empty. `jobs` has the name and the board of each workload on the other side.
pub fn ensure_common<'a>(earlier: &Report, mut jobs: impl Iterator<Item = (&'a str, &'a str)>) -> Result<()> {
    if jobs.any(|(name, board)| earlier.workloads.iter().any(|old| old.name == name && old.board == board)) {
        return Ok(());
    }
    let own = earlier.workloads.iter().map(|row| format!("{} {}", row.name, row.board));
    refuse!(
        "there is no job in common with the earlier report; run the same as it has: {}",
        excerpt(&joined(own, ", "))
    )
}

/// For each workload and number of threads that both have.
pub fn differences(earlier: &Report, now: &Report) -> Vec<Difference> {
    let mut all = Vec::new();
    for row in &now.workloads {
        let same = earlier.workloads.iter().find(|old| old.name == row.name && old.board == row.board);
        for old in same.into_iter().flat_map(|old| &old.timings) {
            let Some(new) = row.timings.iter().find(|new| new.threads == old.threads) else { continue };
            all.push(Difference {
                name: row.name.clone(),
                board: row.board.clone(),
                threads: new.threads,
                earlier_seconds: old.median_seconds,
                seconds: new.median_seconds,
                exceeds_noise: (old.runs.min(new.runs) >= LEAST_RUNS)
                    .then(|| is_slower(old, new) || is_slower(new, old)),
            });
        }
    }
    all
}

/// Whether each of its runs was slower than each of the other's.
fn is_slower(own: &Timing, other: &Timing) -> bool {
    own.least_seconds > other.most_seconds && own.median_seconds > LEAST_DIFFERENCE * other.median_seconds
}

/// As remarks, so that CSV keeps its one kind of row.
pub fn print(earlier: &Report, differences: &[Difference], out: &mut Output) -> Done {
    out.remark(format_args!("Against {}", earlier.setting()))?;
    if let Some(machine) = &earlier.machine {
        out.remark(machine)?;
    }
    out.remark("workload      board       threads  earlier      now  ratio")?;
    for Difference { name, board, threads, earlier_seconds, seconds, exceeds_noise } in differences {
        let verdict = match exceeds_noise {
            None => "too few runs to tell",
            Some(false) => "within the noise",
            Some(true) if seconds < earlier_seconds => "faster",
            Some(true) => "slower",
        };
        let ratio = seconds / earlier_seconds;
        out.remark(format_args!(
            "{name:<13} {board:<11} {threads:>7} {earlier_seconds:>8.3} {seconds:>8.3} {ratio:>6.2}  {verdict}"
        ))?;
    }
    Ok(())
}
