use std::time::Duration;

use crate::{
    Database, Error, Result, SolveOptions,
    cli::{
        Done,
        commands::openings,
        output::{Format, Output, note},
        progress::Meter,
    },
    error::refuse,
    position::joined,
    solve::grow::{Growth, Limit},
};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Dimensions {
    #[value(name = "2d")]
    Two,
    #[value(name = "3d")]
    Three,
}

#[derive(clap::Args)]
#[group(id = "growth")]
#[command(next_help_heading = "Growing")]
pub struct Args {
    /// Solve ever larger boards until a budget ends
    #[arg(long, value_enum, num_args = 0..=1, default_missing_value = "2d", ignore_case = true, value_name = "KIND")]
    grow: Option<Dimensions>,
    /// The shortest side of those boards [default: 7 in 2D, 3 in 3D]
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u32).range(2..=1000))]
    min_side: Option<u32>,
    /// The time budget, such as 90s or 8h
    #[arg(long = "for", value_name = "TIME", value_parser = humantime::parse_duration)]
    time: Option<Duration>,
    /// The most that the database may hold, such as 50G
    #[arg(long, value_name = "SIZE")]
    max_disk: Option<bytesize::ByteSize>,
}

impl Args {
    pub fn is_wanted(&self) -> Result<bool> {
        if self.grow.is_none() && (self.min_side.is_some() || self.time.is_some() || self.max_disk.is_some()) {
            refuse!(
                "--min-side, --for and --max-disk are budgets for --grow; add it in place of the boards, or drop them"
            );
        }
        Ok(self.grow.is_some())
    }

    pub fn run(&self, database: &Database, options: &SolveOptions, out: &mut Output) -> Done {
        let (dimensions, usual_side) = if self.grow == Some(Dimensions::Three) { (3, 3) } else { (2, 7) };
        let (min_side, max_bytes) = (self.min_side.unwrap_or(usual_side), self.max_disk.map(|size| size.as_u64()));
        let mut meter = Meter::new(true);
        let announce = meter.announcer();
        let growth = Growth { dimensions, min_side, time: self.time, max_bytes };
        let grown =
            database.grow(&growth, options, &|board| announce(&format!("solving {board}")), &mut |progress| {
                meter.update(progress)
            })?;
        drop(meter);

        let reason = match grown.limit {
            Limit::Time => "no larger board fits in the time left",
            Limit::Room => "no larger board fits in the room left",
            Limit::Interrupted => "interrupted",
        };
        let several = grown.new.iter().filter(|opening| opening.winning_moves.len() > 1).count();
        let summary = format!(
            "Stopped: {reason}. {} boards are new, {several} of them with several winning openings.",
            grown.new.len()
        );
        match out.format {
            Format::Text => out.text(summary)?,
            _ => note!("{summary}"),
        }
        openings::print_all(grown.new.into_iter().map(Ok), out)?;
        if out.format == Format::Text && !grown.solved.is_empty() {
            out.text(format_args!("Largest boards solved: {}", joined(&grown.solved, " ")))?;
        }
        if grown.limit == Limit::Interrupted { Err(Error::interrupted().into()) } else { Ok(()) }
    }
}
