//! The figures of one run of `chomp bench`. They serialise to its JSON, and are read back for a comparison.

use serde::{Deserialize, Serialize};

use crate::{
    cli::{
        Done,
        output::{Output, or_blank},
    },
    units::count,
};

#[derive(Serialize, Deserialize)]
pub struct Report {
    pub cpu: String,
    pub simd: String,
    pub threads: usize,
    pub workloads: Vec<Measurement>,
    pub version: String,
    pub date: String,
}

#[derive(Serialize, Deserialize)]
pub struct Measurement {
    pub name: String,
    pub board: String,
    positions: u128,
    pub bytes_per_position: Option<f64>,
    /// Whether the result was known beforehand. A wrong one is an error.
    pub checked: bool,
    /// The first is on one thread.
    pub timings: Vec<Timing>,
}

/// The runs on one number of threads.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Timing {
    pub threads: usize,
    pub runs: usize,
    pub median_seconds: f64,
    pub least_seconds: f64,
    pub most_seconds: f64,
}

impl Timing {
    /// There is at least one run.
    pub fn of(threads: usize, mut seconds: Vec<f64>) -> Timing {
        seconds.sort_by(f64::total_cmp);
        let runs = seconds.len();
        let median_seconds = seconds[(runs - 1) / 2].midpoint(seconds[runs / 2]);
        Timing { threads, runs, median_seconds, least_seconds: seconds[0], most_seconds: seconds[runs - 1] }
    }

    /// From the fastest run to the slowest, as a share of the median.
    pub fn spread(&self) -> f64 {
        (self.most_seconds - self.least_seconds) / self.median_seconds
    }
}

impl Measurement {
    pub fn new(name: &str, board: impl ToString, positions: u128, timings: Vec<Timing>) -> Self {
        let board = board.to_string();
        Measurement { name: name.to_owned(), board, positions, bytes_per_position: None, checked: true, timings }
    }

    /// The median on one thread.
    fn seconds(&self) -> f64 {
        self.timings[0].median_seconds
    }

    pub fn speed_up(&self, timing: &Timing) -> f64 {
        self.seconds() / timing.median_seconds
    }

    fn print_text(&self, out: &mut Output) -> Done {
        let size = or_blank(self.bytes_per_position.map(|size| format!("{size:.5}")));
        for timing in &self.timings {
            let Timing { threads, median_seconds, .. } = timing;
            let spread = or_blank((timing.runs > 1).then(|| format!("{:.0}%", 100.0 * timing.spread())));
            let rate = count(self.positions as f64 / median_seconds);
            let scaling = or_blank((*threads > 1).then(|| format!("{:.2}", self.speed_up(timing))));
            let subject = format!("{:<13} {:<11}", self.name, self.board);
            let line =
                format!("{subject} {threads:>7} {median_seconds:>8.3} {spread:>7} {rate:>12} {scaling:>8} {size:>15}");
            out.safe_text(line.trim_end())?;
        }
        Ok(())
    }
}

impl Report {
    pub fn setting(&self) -> String {
        let Report { cpu, simd, threads, version, date, .. } = self;
        format!("CPU: {cpu}; SIMD: {simd}; threads: {threads}; chomp {version}, {date}")
    }

    pub fn print_text(&self, out: &mut Output) -> Done {
        out.safe_text(self.setting())?;
        out.text("workload      board       threads  seconds  spread  positions/s  scaling  bytes/position")?;
        self.workloads.iter().try_for_each(|row| row.print_text(out))
    }

    pub fn print_csv(&self, out: &mut Output) -> Done {
        for row in &self.workloads {
            out.csv(&[
                ("workload", row.name.clone()),
                ("board", row.board.clone()),
                ("seconds", format!("{:.3}", row.seconds())),
                ("positions_per_second", format!("{:.0}", row.positions as f64 / row.seconds())),
                (
                    "thread_scaling",
                    or_blank(row.timings[1..].last().map(|widest| format!("{:.2}", row.speed_up(widest)))),
                ),
                ("bytes_per_position", or_blank(row.bytes_per_position.map(|size| format!("{size:.5}")))),
                ("threads", self.threads.to_string()),
                ("simd", self.simd.clone()),
                ("cpu", self.cpu.clone()),
                ("spread", format!("{:.3}", row.timings[0].spread())),
                ("version", self.version.clone()),
                ("date", self.date.clone()),
            ])?;
        }
        Ok(())
    }
}
