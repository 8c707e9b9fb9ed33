mod baseline;
mod measure;
mod model;

use serde::Serialize;

use self::measure::{Bench, Measurement};
use crate::{
    Position,
    bits::Backend,
    cli::{
        Done, Threads,
        output::{Format, Output, or_blank},
    },
    machine,
    units::count,
};

/// Measure solver and probe throughput on this machine
///
/// It takes a few minutes, and writes up to 700 MB under $TMPDIR, never in the database.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  chomp bench --quick\n  chomp bench --quick --format json\n  chomp bench --model 16x16"
)]
pub struct Args {
    /// Use small boards, and finish in seconds
    #[arg(long)]
    quick: bool,
    #[command(flatten)]
    threads: Threads,
    /// Instead, model from this board's tile plan what a cluster could gain
    #[arg(long, value_name = "BOARD", conflicts_with_all = ["quick", "threads"])]
    model: Option<Position>,
}

#[derive(Serialize)]
struct Report {
    cpu: String,
    simd: &'static str,
    threads: usize,
    workloads: Vec<Measurement>,
}

impl Args {
    pub fn run(self, out: &mut Output) -> Done {
        if let Some(board) = &self.model {
            return model::print(board, out);
        }
        let threads = self.threads.count();
        let sizes = if self.quick { &measure::QUICK } else { &measure::FULL };
        let workloads = Bench::new(sizes, threads).run()?;
        let report = Report { cpu: machine::cpu_name(), simd: Backend::chosen()?.name(), threads, workloads };
        report.print(out)
    }
}

impl Report {
    fn print(&self, out: &mut Output) -> Done {
        if out.format == Format::Json {
            return out.json(self);
        }
        if out.format == Format::Text {
            out.text(format_args!("CPU: {}; SIMD: {}; threads: {}", self.cpu, self.simd, self.threads))?;
            out.text("workload      board       seconds  positions/s  scaling  bytes/position")?;
        }
        for row in &self.workloads {
            self.print_row(row, out)?;
        }
        Ok(())
    }

    fn print_row(&self, row: &Measurement, out: &mut Output) -> Done {
        let scaling = or_blank(row.thread_scaling.map(|scaling| format!("{scaling:.2}")));
        let size = or_blank(row.bytes_per_position.map(|size| format!("{size:.5}")));
        if out.format == Format::Text {
            let rate = count(row.positions_per_second);
            let line =
                format!("{:<13} {:<11} {:>7.2} {rate:>12} {scaling:>8} {size:>15}", row.name, row.board, row.seconds);
            return out.text(line.trim_end());
        }
        out.csv(&[
            ("workload", row.name.to_owned()),
            ("board", row.board.clone()),
            ("seconds", format!("{:.3}", row.seconds)),
            ("positions_per_second", format!("{:.0}", row.positions_per_second)),
            ("thread_scaling", scaling),
            ("bytes_per_position", size),
            ("threads", self.threads.to_string()),
            ("simd", self.simd.to_owned()),
            ("cpu", self.cpu.clone()),
        ])
    }
}
