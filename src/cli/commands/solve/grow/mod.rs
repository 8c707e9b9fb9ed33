mod added;
mod rounds;

use std::time::Duration;

use self::{
    added::{added, is_new},
    rounds::Growth,
};
use super::estimates::EstimateRow;
use crate::{
    Database, Estimate, Position, Result, SolveOptions,
    cli::{
        Done,
        arguments::Budgets,
        commands::openings,
        output::{Format, Output, or_blank},
        progress::Meter,
    },
    error::refuse,
    position::{Board, joined},
    solve::ration::Limit,
    sweep::{Control, Solo},
    units,
    units::duration,
};

const A_NIGHT: Duration = Duration::from_secs(8 * 3600);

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
    #[command(flatten)]
    budgets: Budgets,
}

impl Args {
    pub fn is_wanted(&self) -> Result<bool> {
        let limits = self.budgets.limits();
        if self.grow.is_none() && (self.min_side.is_some() || limits.time.is_some() || limits.max_bytes.is_some()) {
            refuse!(
                "--min-side, --for and --max-disk are budgets for --grow; add it in place of the boards, or drop them"
            );
        }
        Ok(self.grow.is_some())
    }

    pub fn growth(&self) -> Growth {
        let (dimensions, usual_side) = if self.grow == Some(Dimensions::Three) { (3, 3) } else { (2, 7) };
        let min_side = self.min_side.unwrap_or(usual_side);
        Growth { dimensions, min_side, limits: self.budgets.limits() }
    }
}

fn reason(limit: &Limit) -> String {
    match limit {
        Limit::Time => "no larger board fits in the time left".to_owned(),
        Limit::Disk => "no larger board fits in the room left".to_owned(),
        Limit::Machine(lack) => format!("no larger board fits this machine, since {lack}"),
        Limit::Failure(error) => error.to_string(),
    }
}

pub fn forecast(database: &Database, growth: &Growth, options: &SolveOptions, out: &mut Output) -> Done {
    let control = Control::unlimited();
    let writer = database.writer(&Solo, options, &control)?;
    let (steps, limit) = growth.forecast(writer.layout.main.directory(), &writer.request)?;
    let news = describe_news(&steps, growth, options);
    let mut seconds = 0.0;
    let mut disk = 0.0;
    for (board, estimate) in steps {
        EstimateRow { estimate, position: &Position::full(&board.sides()), fits: true, step: None }.print(out)?;
        seconds += estimate.seconds;
        disk += estimate.disk_bytes;
    }
    out.remark(format!(
        "After about {} and {} of writing, {}.",
        duration(seconds),
        units::bytes(disk),
        reason(&limit)
    ))?;
    out.remark(news)
}

/// How many of the planned boards go past the bundled records, and what would find more.
fn describe_news(steps: &[(Board, Estimate)], growth: &Growth, options: &SolveOptions) -> String {
    let new = steps.iter().filter(|(board, _)| is_new(board, options.detail)).count();
    let counts = format!("{new} of the {} planned boards go past the bundled records", steps.len());

    let outer = if growth.dimensions == 2 { "100x100" } else { "8x8x8" };
    let time = humantime::format_duration(growth.limits.time.unwrap_or(A_NIGHT)).to_string().replace(' ', "");
    let disk = or_blank(growth.limits.max_bytes.map(|bytes| format!(" --max-disk {bytes}")));
    format!("{counts}; `chomp hunt {outer} --inside --for {time}{disk}` finds new openings far faster.")
}

pub fn grow(database: &Database, growth: &Growth, options: &SolveOptions, out: &mut Output) -> Done {
    let mut meter = Meter::shown();
    let announce = meter.announcer();
    let control = growth.limits.control();
    let writer = database.writer(&Solo, options, &control)?;
    let advice = &out.advice;
    let (before, run) = control.supervise(writer.request.threads, &mut |progress| meter.update(progress), || {
        let (steps, _) = growth.forecast(writer.layout.main.directory(), &writer.request)?;
        announce(&advice.applied_to(describe_news(&steps, growth, options)));
        let _lock = writer.lock()?;
        if options.repair {
            writer.repair(&[], &control)?;
        }
        let before = database.tables.reload()?;
        Ok((before, growth.run(&writer, &control, &|board| announce(&format!("solving {board}")))?))
    })?;
    drop(meter);
    let added = added(growth, &run.solved, [&before, &*database.tables.reload()?], options.detail)?;
    let new = added.iter().filter(|added| added.is_new).count();
    let several = added.iter().filter(|added| added.opening.winning_moves.len() > 1).count();
    let counts = format!("{several} of them with several winning openings; {new} go beyond the bundled records");
    out.remark(format!("Stopped: {}. {} boards were added, {counts}.", reason(&run.limit), added.len()))?;
    if let Some(board) = &run.unfinished {
        out.remark(format!("{board} is unfinished; `chomp solve {board}` with the same flags resumes it."))?;
    }
    out.header(openings::COLUMNS.into_iter().chain(["new"]))?;
    for added in added {
        openings::print(added.opening, Some(added.is_new), out)?;
    }
    if out.format == Format::Text && !run.solved.is_empty() {
        out.text(format_args!("Largest boards solved: {}", joined(&run.solved, " ")))?;
    }
    match run.limit {
        Limit::Failure(error) => Err(error.into()),
        _ => Ok(()),
    }
}
