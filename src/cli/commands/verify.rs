use crate::{
    cli::{
        Common, Done, Failure,
        output::{Format, Output, note},
        progress::Meter,
    },
    position::printable,
    verify::Depth,
};

/// Check the database's files, and with --deep its values
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  chomp verify\n  chomp verify --deep --sample 1000")]
pub struct Args {
    /// Also re-derive stored values from the rules, by code that shares nothing with the kernels
    #[arg(long)]
    deep: bool,
    /// Re-derive only N positions of each table, half of them losses; implies --deep
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    sample: Option<u64>,
    /// Chooses the sample
    #[arg(long, default_value_t = 0, requires = "sample")]
    seed: u64,
    /// Threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    threads: Option<u16>,
}

impl Args {
    pub fn run(self, common: &Common, out: &mut Output) -> Done {
        let depth = match self.sample {
            Some(count) => Depth::Sample { count, seed: self.seed },
            None if self.deep => Depth::EveryPosition,
            None => Depth::Checksums,
        };
        let (database, mut meter) = (common.database()?, Meter::new(true));
        let verified =
            database.verify_to(depth, self.threads.map_or(0, usize::from), &mut |progress| meter.update(progress))?;
        drop(meter);
        verified.problems.iter().for_each(|problem| note!("error: {}", printable(problem)));
        let (files, wins, losses, problems) =
            (verified.files, verified.checked_wins, verified.checked_losses, verified.problems.len());
        match out.format {
            Format::Json => out.json(&verified)?,
            Format::Csv => out.csv(&[
                ("ok", verified.ok.to_string()),
                ("files", files.to_string()),
                ("checked_wins", wins.to_string()),
                ("checked_losses", losses.to_string()),
                ("problems", problems.to_string()),
            ])?,
            Format::Text if !verified.ok => out.text(format_args!(
                "Found {problems} {} in {files} files.",
                if problems == 1 { "problem" } else { "problems" }
            ))?,
            Format::Text if files == 0 => out.text("The database has no tables.")?,
            Format::Text if wins + losses == 0 => out.text(format_args!("All {files} files are sound."))?,
            Format::Text => out.text(format_args!(
                "All {files} files are sound; {wins} wins and {losses} losses follow from the rules."
            ))?,
        }
        if verified.ok { Ok(()) } else { Err(Failure::Reported(1)) }
    }
}
