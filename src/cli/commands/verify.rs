use crate::{
    Verification, VerifyOptions,
    cli::{
        Common, Done, Failure, Threads,
        failure::note,
        output::{Format, Output},
        progress::Meter,
    },
    position::printable,
    units::{counted, duration},
};

/// Check the database's files, and with --deep its values
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  chomp verify\n  chomp verify --deep --sample 1000")]
pub struct Args {
    /// Also re-derive stored values from the rules, and counts, digests and openings from the values.
    /// Tables with only a summary are solved again under $TMPDIR
    #[arg(long)]
    deep: bool,
    /// Re-derive only N positions of each table, half of them losses, and solve again for a minute at most; implies --deep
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
        let announce = meter.announcer();
        let mut has_forecast = false;
        let verified = database.verify_with(&options, |progress| {
            if let Some(forecast) = progress.forecast.filter(|_| !has_forecast) {
                let time = duration(forecast.as_secs_f64());
                announce(&format!("solving the tables that have only a summary again, which should take about {time}"));
                has_forecast = true;
            }
            meter.update(progress)
        })?;
        drop(meter);
        for problem in &verified.problems {
            note!("error: {}", printable(&out.advice.applied_to(problem)));
        }
        match out.format {
            Format::Json => out.json(&verified)?,
            Format::Csv => out.csv(&[
                ("ok", verified.ok.to_string()),
                ("files", verified.files.to_string()),
                ("checked_wins", verified.checked_wins.to_string()),
                ("checked_losses", verified.checked_losses.to_string()),
                ("problems", verified.problems.len().to_string()),
                ("checked_openings", verified.checked_openings.to_string()),
                ("unchecked", verified.unchecked.join("; ")),
                ("solved_again", verified.solved_again.len().to_string()),
            ])?,
            Format::Text => out.text(verdict(&verified))?,
        }
        if out.format == Format::Text {
            for what in &verified.unchecked {
                out.safe_text(format_args!("Not checked: {what}."))?;
            }
        }
        if verified.ok { Ok(()) } else { Err(Failure::Reported(1)) }
    }
}

/// The summary line.
fn verdict(verified: &Verification) -> String {
    let Verification { files, checked_wins: wins, checked_losses: losses, checked_openings: boards, .. } = *verified;
    if !verified.ok {
        return format!("Found {} in {files} files.", counted(verified.problems.len(), "problem", "problems"));
    }
    if files == 0 {
        return "The database has no tables.".to_owned();
    }
    let mut findings = Vec::new();
    if wins + losses > 0 {
        findings
            .push(format!("{wins} wins, {losses} losses and the openings of {boards} boards follow from the rules"));
    }
    if !verified.solved_again.is_empty() {
        let solves = counted(verified.solved_again.len(), "new solve agrees", "new solves agree");
        let by_others = verified.solved_again.iter().filter(|solve| solve.by_another_kernel).count();
        findings.push(format!("{solves} with the summaries, {by_others} by another kernel"));
    }
    let opening = match verified.unchecked.len() {
        0 if findings.is_empty() => format!("All {files} files match their checksums"),
        0 => format!("All {files} files are sound"),
        count => {
            format!("The check of {files} files is incomplete, with {} not checked", counted(count, "item", "items"))
        }
    };
    findings.insert(0, opening);
    findings.join("; ") + "."
}
