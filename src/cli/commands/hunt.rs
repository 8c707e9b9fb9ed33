use std::ops::ControlFlow;

use super::solve::estimates::EstimateRow;
use crate::{
    Database, ErrorKind, HuntEvent, HuntOptions, HuntStep, Hunted, HuntedBoard, Position, Share,
    cli::{
        Common, Done, Threads,
        arguments::Budgets,
        output::{Format, Output, moves_cell},
        progress::Meter,
    },
    position::joined,
    units::{bytes, duration},
};

/// Look for one winning opening of each board, thinnest bites first
///
/// An opening wins if what it leaves is a loss, and a thin bite leaves few positions. So a hunt reaches boards that are
/// far too large to solve. It keeps what it learns, which `query --any` and `openings --any` then give.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  chomp hunt 25x26 40x60
  chomp hunt 40x140 --inside --for 1s
  chomp hunt 40x140 --inside --for 1s --share 2/3
  chomp hunt 100x100 --inside --for 1m --dry-run")]
pub struct Args {
    /// Boards or boxes, such as 25x26 or 7x7x7
    #[arg(value_name = "BOARD", required = true)]
    boards: Vec<String>,
    /// Take every board inside these that has no known opening
    #[arg(long)]
    inside: bool,
    #[command(flatten)]
    budgets: Budgets,
    #[command(flatten)]
    threads: Threads,
    /// Take only part I of N of the steps. Each machine needs the same boards and a database of its own
    #[arg(long, value_name = "I/N")]
    share: Option<Share>,
    /// Only list the steps that fit the budgets, as they would be if no bite won
    #[arg(long)]
    dry_run: bool,
}

const COLUMNS: [&str; 3] = ["board", "winning_moves", "complete"];

impl Args {
    pub fn run(self, common: &Common, out: &mut Output) -> Done {
        let boards = common.positions(&self.boards)?;
        let limits = self.budgets.limits();
        let options = HuntOptions::default().inside(self.inside).threads(self.threads.count());
        let options = options.time(limits.time).max_disk(limits.max_bytes).share(self.share);
        let database = common.database()?;
        if self.dry_run {
            return forecast(&database, &boards, options, out);
        }
        let mut meter = Meter::shown();
        let announce = meter.announcer();
        let hunted = database.hunt(&boards, &options, |event| match event {
            HuntEvent::Progress(progress) => meter.update(&progress),
            HuntEvent::Step(step) => {
                announce(&describe(&step));
                ControlFlow::Continue(())
            }
        })?;
        drop(meter);
        out.header(COLUMNS)?;
        let settled = hunted.boards.len();
        for board in hunted.boards {
            print(board, out)?;
        }
        if self.inside {
            out.remark(format_args!("Settled {settled} of the {} boards that had no known opening.", hunted.sought))?;
        }
        if hunted.unlisted > 0 {
            out.remark(format_args!("There was no time to look at {} more boards.", hunted.unlisted))?;
        }
        match hunted.shortfall {
            Some(error) if self.inside && hunted.steps > 0 && error.kind() == ErrorKind::NotInTables => {
                out.remark(format_args!("Stopped: {error}."))
            }
            Some(error) => Err(error.into()),
            None => Ok(()),
        }
    }
}

fn describe(HuntStep { name, estimate, settled, open, .. }: &HuntStep) -> String {
    let cost = format!("about {} and {} of disk", duration(estimate.seconds), bytes(estimate.disk_bytes));
    format!("solving {name}, {cost}; {settled} settled, {open} open")
}

fn forecast(database: &Database, boards: &[Position], options: HuntOptions, out: &mut Output) -> Done {
    let mut printed = Ok(());
    let mut steps = Vec::new();
    let hunted = database.hunt(boards, &options.dry_run(true), |event| {
        if printed.is_ok() {
            printed = match event {
                HuntEvent::Step(HuntStep { name, position, estimate, .. }) => {
                    steps.push((name.clone(), estimate.seconds));
                    EstimateRow { estimate, position: &position, fits: true, step: Some(&name) }.print(out)
                }
                _ => out.flush(),
            };
        }
        if printed.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    printed?;
    let Hunted { sought, tried, shortfall, .. } = hunted?;
    if let Some((dearest, longest)) = steps.iter().max_by(|a, b| a.1.total_cmp(&b.1)) {
        let total = duration(steps.iter().map(|(_, seconds)| seconds).sum());
        out.remark(format_args!(
            "If no bite wins, these {} steps take about {total}, and reach {tried} of the {sought} open boards. \
             The dearest is {dearest}, at about {}.",
            steps.len(),
            duration(*longest)
        ))?;
    }
    match shortfall {
        None if sought == 0 => out.remark("Every board has a known opening."),
        None => out.remark("They leave no bite open, but the hunt ends once every board has a winning one."),
        Some(error) => out.remark(format_args!("It would stop there: {error}.")),
    }
}

fn print(mut row: HuntedBoard, out: &mut Output) -> Done {
    row.winning_moves = out.all_as_shown(&row.winning_moves);
    let board = joined(&row.board, "x");
    let moves = joined(&row.winning_moves, " ");
    match (out.format, row.complete, moves.is_empty()) {
        (Format::Json, ..) => out.json(&row),
        (Format::Csv, ..) => {
            let cells = [board, moves_cell(&row.winning_moves), row.complete.to_string()];
            out.csv(&COLUMNS.into_iter().zip(cells).collect::<Vec<_>>())
        }
        (Format::Text, true, true) => out.text(format_args!("{board}: no move wins")),
        (Format::Text, true, false) => out.text(format_args!("{board}: won by {moves}, and by no other move")),
        (Format::Text, false, false) => out.text(format_args!("{board}: won by {moves}, and perhaps by other moves")),
        (Format::Text, false, true) => out.text(format_args!("{board}: still open")),
    }
}
