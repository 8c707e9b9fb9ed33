//! The figures of one run of `chomp bench`. They serialise to its JSON, and are read back for a comparison.

use std::time::Instant;

use cpu_time::ProcessTime;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::machine::Machine;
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
    /// An older report has none of these.
    #[serde(flatten)]
    pub machine: Option<Machine>,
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
    /// The median, over all threads together. An older report has none.
    pub processor_seconds: Option<f64>,
}

/// What one run took.
#[derive(Clone, Copy)]
pub struct Lap {
    pub seconds: f64,
    pub processor_seconds: f64,
}

impl Lap {
    pub fn of<T>(work: impl FnOnce() -> T) -> (T, Lap) {
        let (began, used_before) = (Instant::now(), ProcessTime::now());
        let result = work();
        let lap =
            Lap { seconds: began.elapsed().as_secs_f64(), processor_seconds: used_before.elapsed().as_secs_f64() };
        (result, lap)
    }
}

fn median(sorted: &[f64]) -> f64 {
    sorted[(sorted.len() - 1) / 2].midpoint(sorted[sorted.len() / 2])
}

impl Timing {
    /// There is at least one run.
    pub fn of(threads: usize, laps: &[Lap]) -> Timing {
        let sorted = |figure: fn(&Lap) -> f64| laps.iter().map(figure).sorted_by(f64::total_cmp).collect_vec();
        let seconds = sorted(|lap| lap.seconds);
        let runs = laps.len();
        Timing {
            threads,
            runs,
            median_seconds: median(&seconds),
            least_seconds: seconds[0],
            most_seconds: seconds[runs - 1],
            processor_seconds: Some(median(&sorted(|lap| lap.processor_seconds))),
        }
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
            let processor = or_blank(timing.processor_seconds.map(|seconds| format!("{seconds:.3}")));
            let times = format!("{median_seconds:>8.3} {spread:>7} {processor:>10}");
            let line = format!("{subject} {threads:>7} {times} {rate:>12} {scaling:>8} {size:>15}");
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

    pub fn was_busy(&self) -> bool {
        self.machine.as_ref().is_some_and(|machine| machine.busy)
    }

    pub fn print_text(&self, out: &mut Output) -> Done {
        out.safe_text(self.setting())?;
        if let Some(machine) = &self.machine {
            out.safe_text(machine)?;
        }
        out.text(
            "workload      board       threads  seconds  spread  processor  positions/s  scaling  bytes/position",
        )?;
        self.workloads.iter().try_for_each(|row| row.print_text(out))
    }

    pub fn print_csv(&self, out: &mut Output) -> Done {
        let machine = self.machine.as_ref();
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
                (
                    "processor_seconds",
                    or_blank(row.timings[0].processor_seconds.map(|seconds| format!("{seconds:.3}"))),
                ),
                ("system", or_blank(machine.map(|machine| &machine.system))),
                ("memory_bytes", or_blank(machine.map(|machine| machine.memory_bytes))),
                ("build", or_blank(machine.map(|machine| &machine.build))),
                ("busy", or_blank(machine.map(|machine| machine.busy))),
            ])?;
        }
        Ok(())
    }
}
