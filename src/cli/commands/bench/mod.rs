mod baseline;
mod compare;
mod jobs;
mod machine;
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
    machine::Machine,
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
        failure::note,
        output::{Format, Output},
    },
    error::{IoContext, refuse},
    position::FileKind,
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
  chomp bench 14x15 --format json > after.json
  chomp bench after.json --compare before.json
  chomp bench --model 16x16")]
pub struct Args {
    /// Positions to solve in place of the standard jobs, each with any flags of its own. Or a saved report,
    /// FILE.json, in place of a run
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
        let report = match &self.jobs[..] {
            [saved] if is_saved_report(saved) => self.saved(saved, earlier.as_ref())?,
            _ => self.measure(earlier.as_ref())?,
        };
        if report.was_busy() || earlier.as_ref().is_some_and(Report::was_busy) {
            note!("warning: the machine was busy with other programs, so some times may be too long");
        }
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

    fn saved(&self, path: &str, earlier: Option<&Report>) -> Result<Report> {
        self.flags.ensure_unset()?;
        let report = compare::read(path.as_ref())?;
        if let Some(earlier) = earlier {
            compare::ensure_common(earlier, report.workloads.iter().map(|row| (&*row.name, &*row.board)))?;
        }
        Ok(report)
    }

    fn measure(&self, earlier: Option<&Report>) -> Result<Report> {
        if self.jobs.iter().any(|job| is_saved_report(job)) {
            refuse!("a saved report stands alone in place of the jobs; name the earlier one with --compare");
        }
        let suite = self.jobs.is_empty().then_some(if self.quick { &jobs::QUICK } else { &jobs::FULL });
        let jobs = match suite {
            Some(suite) => self.flags.ensure_unset().and_then(|()| suite.jobs())?,
            None => self.jobs.iter().map(|text| Job::parse(text, self.flags)).collect::<Result<_>>()?,
        };
        if let Some(earlier) = earlier {
            compare::ensure_common(earlier, jobs.iter().map(|job| (job.name, &*job.text)))?;
        }
        let threads = self.threads.count();
        let (workloads, was_busy) = Bench::new(threads, self.repeat.into()).run(&jobs, suite)?;
        Ok(Report {
            cpu: system::cpu_name(),
            simd: Backend::chosen()?.name().to_owned(),
            threads,
            version: env!("CARGO_PKG_VERSION").to_owned(),
            date: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
            workloads,
            machine: Some(Machine::this_one(was_busy)),
        })
    }
}

/// A position that names a file begins with its kind, such as `poset:`.
fn is_saved_report(text: &str) -> bool {
    let names_game = text.split_once(':').is_some_and(|(kind, _)| FileKind::named(&kind.to_lowercase()).is_some());
    !names_game && Path::new(text).extension().is_some_and(|suffix| suffix.eq_ignore_ascii_case("json"))
}

fn draw(report: &Report, path: &Path) -> Result<()> {
    let mut curves = Vec::new();
    for row in report.workloads.iter().filter(|row| row.bytes_per_position.is_some()) {
        let points = row.timings.iter().map(|timing| (timing.threads, row.speed_up(timing))).collect();
        curves.push(Curve { name: row.board.clone(), points });
    }
    std::fs::write(path, scaling_svg(&curves, report.setting())).or_cannot("write", path)
}
