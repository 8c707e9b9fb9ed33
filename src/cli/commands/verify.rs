use crate::{
    VerifyOptions,
    cli::{
        Common, Done, Failure, Threads,
        failure::note,
        output::{Format, Output},
        progress::Meter,
    },
    position::printable,
};

/// Check the database's files, and with --deep its values
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  chomp verify\n  chomp verify --deep --sample 1000")]
pub struct Args {
    /// Also re-derive stored values from the rules, and counts, digests and openings from the values
    #[arg(long)]
    deep: bool,
    /// Re-derive only N positions of each table, half of them losses; implies --deep
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    sample: Option<u64>,
    /// Chooses the sample
    #[arg(long, default_value_t = 0, requires = "sample")]
    seed: u64,
    #[command(flatten)]
    threads: Threads,
}

impl Args {
    pub fn run(self, common: &Common, out: &mut Output) -> Done {
        let mut options = VerifyOptions::default().deep(self.deep).threads(self.threads.count());
        if let Some(count) = self.sample {
            options = options.sample(count, self.seed);
        }
        let database = common.database_to_inspect()?;
        let mut meter = Meter::shown();
        let verified = database.verify_with(&options, |progress| meter.update(progress))?;
        drop(meter);
        for problem in &verified.problems {
            note!("error: {}", printable(&out.advice.applied_to(problem)));
        }
        let files = verified.files;
        let wins = verified.checked_wins;
        let losses = verified.checked_losses;
        let problems = verified.problems.len();
        let boards = verified.checked_openings;
        match out.format {
            Format::Json => out.json(&verified)?,
            Format::Csv => out.csv(&[
                ("ok", verified.ok.to_string()),
                ("files", files.to_string()),
                ("checked_wins", wins.to_string()),
                ("checked_losses", losses.to_string()),
                ("problems", problems.to_string()),
                ("checked_openings", boards.to_string()),
                ("unchecked", verified.unchecked.join("; ")),
            ])?,
            Format::Text if !verified.ok => out.text(format_args!(
                "Found {problems} {} in {files} files.",
                if problems == 1 { "problem" } else { "problems" }
            ))?,
            Format::Text if files == 0 => out.text("The database has no tables.")?,
            Format::Text if wins + losses == 0 => out.text(format_args!("All {files} files match their checksums."))?,
            Format::Text => out.text(format_args!(
                "All {files} files are sound; {wins} wins, {losses} losses and the openings of {boards} boards \
                 follow from the rules."
            ))?,
        }
        if out.format == Format::Text {
            for what in &verified.unchecked {
                out.safe_text(format_args!("Not checked: {what}."))?;
            }
        }
        if verified.ok { Ok(()) } else { Err(Failure::Reported(1)) }
    }
}
