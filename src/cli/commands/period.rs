use std::{
    ops::ControlFlow,
    time::{Duration, Instant},
};

use crate::{
    Database, Period,
    cli::{
        Done,
        output::{Format, Output, or_blank},
    },
    front::parse_tail,
    position::joined,
};

/// The losses over fixed lower rows, for first and second rows of any length
///
/// Over such a tail, either the losses end, or the first row's excess over the second becomes periodic. The period is
/// proved by a repeated state.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  chomp period 120\n  chomp period 6,3\n  chomp period 20 --all --format csv")]
pub struct Args {
    /// The lengths of the rows from the third on, such as 120 or 6,3; 0 for none
    #[arg(value_name = "TAIL", required = true)]
    tail: Vec<String>,
    /// Give a row for every tail inside this one
    #[arg(long)]
    all: bool,
}

const COLUMNS: [&str; 6] = ["tail", "finite", "start", "period", "offsets", "last_loss"];
/// Rows wait at most about this long, so that quick ones are still written many at a time.
const FLUSH_INTERVAL: Duration = Duration::from_millis(100);

impl Args {
    pub fn run(self, out: &mut Output) -> Done {
        let tail = parse_tail(&self.tail.join(" "))?;
        let database = Database::without_tables()?;
        if !self.all {
            return print(&database.period(&tail)?, out);
        }
        let mut printed = Ok(());
        let mut flushed_at = Instant::now();
        let proved = database.for_each_period(&tail, |period| {
            printed = print(&period, out);
            if printed.is_ok() && flushed_at.elapsed() >= FLUSH_INTERVAL {
                printed = out.flush();
                flushed_at = Instant::now();
            }
            if printed.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        printed?;
        proved?;
        out.header(COLUMNS)
    }
}

fn print(period: &Period, out: &mut Output) -> Done {
    let tail = if period.tail.is_empty() { "0".to_owned() } else { joined(&period.tail, ",") };
    let last_loss = period.last_loss.map(|rows| joined(rows.iter().chain(&period.tail), ","));
    match (out.format, period.start.zip(period.period), last_loss) {
        (Format::Json, ..) => out.json(period),
        (Format::Csv, _, last_loss) => {
            let cells = [
                tail,
                period.finite.to_string(),
                or_blank(period.start),
                or_blank(period.period),
                joined(&period.offsets, " "),
                or_blank(last_loss),
            ];
            out.csv(&COLUMNS.into_iter().zip(cells).collect::<Vec<_>>())
        }
        (_, Some((start, length)), _) => out.text(format_args!(
            "{tail}: period {length}; from a second row of {start} on, the losing first row is longer by {}",
            joined(&period.offsets, ", ")
        )),
        (_, None, Some(loss)) => out.text(format_args!("{tail}: finite; the last loss is {loss}")),
        (_, None, None) => out.text(format_args!("{tail}: finite; there is no loss")),
    }
}
