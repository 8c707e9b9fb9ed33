mod baseline;
mod compare;
mod jobs;
mod measure;
mod model;
mod report;

use std::{
    path::{Path, PathBuf},
    time::SystemTime,
};

use serde::Serialize;

use self::{
    compare::Difference,
    jobs::{Job, JobFlags},
    measure::Bench,
    report::Report,
};
use crate::{
    Result,
    bits::Backend,
    cli::picture::scaling::{Curve, scaling_svg},
    cli::system,
    cli::{
        Done, Threads,
        arguments::svg_path,
        output::{Format, Output},
    },
    error::IoContext,
};

/// Measure solver and probe throughput on this machine
///
/// Each job runs on 1, 2, 4 and more threads. The standard ones take some minutes, and write up to 700 MB under $TMPDIR,
/// never in the database.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  chomp bench --quick --repeat 1
  chomp bench 14x15 \"10x11 --grundy\" --format json > before.json
  chomp bench 14x15 --compare before.json --svg scaling.svg
  chomp bench --model 16x16")]
pub struct Args {
    /// Positions to solve in place of the standard jobs, each with any flags of its own
    #[arg(value_name = "JOB", conflicts_with = "quick")]
    jobs: Vec<String>,
    #[command(flatten)]
    flags: JobFlags,
    /// Use small boards, and finish in seconds
    #[arg(long)]
    quick: bool,
    #[command(flatten)]
    threads: Threads,
    /// How often to run each, for the median and the spread
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u16).range(1..))]
    repeat: u16,
    /// Set the run beside the JSON of an earlier one
    #[arg(long, value_name = "FILE")]
    compare: Option<PathBuf>,
    /// Draw the speed-up on each number of threads
    #[arg(long, value_name = "F.svg", value_parser = svg_path)]
    svg: Option<PathBuf>,
    /// Instead, time this job's tiles and model what more cores would gain
    #[arg(long, value_name = "JOB", conflicts_with_all = ["jobs", "quick", "threads", "repeat", "compare", "svg"])]
    model: Option<String>,
}

#[derive(Serialize)]
struct Compared<'a> {
    #[serde(flatten)]
    report: &'a Report,
    #[serde(skip_serializing_if = "Option::is_none")]
    comparison: Option<&'a [Difference]>,
}

impl Args {
    pub fn run(self, out: &mut Output) -> Done {
        if let Some(job) = &self.model {
            return model::print(&Job::parse(job, self.flags)?, out);
        }
        let earlier = self.compare.as_deref().map(compare::read).transpose()?;
        let report = self.measure()?;
        let differences = earlier.as_ref().map(|earlier| compare::differences(earlier, &report));
        match out.format {
            Format::Json => out.json(&Compared { report: &report, comparison: differences.as_deref() })?,
            Format::Csv => report.print_csv(out)?,
            Format::Text => report.print_text(out)?,
        }
        if let (Some(earlier), Some(differences)) = (&earlier, &differences)
            && out.format != Format::Json
        {
            compare::print(earlier, differences, out)?;
        }
        match &self.svg {
            Some(path) => Ok(draw(&report, path)?),
            None => Ok(()),
        }
    }

    fn measure(&self) -> Result<Report> {
        let suite = self.jobs.is_empty().then_some(if self.quick { &jobs::QUICK } else { &jobs::FULL });
        let jobs = match suite {
            Some(suite) => self.flags.ensure_unset().and_then(|()| suite.jobs())?,
            None => self.jobs.iter().map(|text| Job::parse(text, self.flags)).collect::<Result<_>>()?,
        };
        let threads = self.threads.count();
        Ok(Report {
            cpu: system::cpu_name(),
            simd: Backend::chosen()?.name().to_owned(),
            threads,
            version: env!("CARGO_PKG_VERSION").to_owned(),
            date: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
            workloads: Bench::new(threads, self.repeat.into()).run(&jobs, suite)?,
        })
    }
}

fn draw(report: &Report, path: &Path) -> Result<()> {
    let mut curves = Vec::new();
    for row in report.workloads.iter().filter(|row| row.bytes_per_position.is_some()) {
        let points = row.timings.iter().map(|timing| (timing.threads, row.speed_up(timing))).collect();
        curves.push(Curve { name: row.board.clone(), points });
    }
    std::fs::write(path, scaling_svg(&curves, report.setting())).or_cannot("write", path)
}
