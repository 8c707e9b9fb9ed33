use crate::{
    PruneOptions,
    cli::{
        Common, Done,
        output::{Format, Output},
    },
    units,
};

/// Free disk: delete abandoned work, and tables that others replace
///
/// It never deletes what a kept table builds on. An interrupted solve loses its checkpoints.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  chomp prune --dry-run\n  chomp prune")]
pub struct Args {
    /// Also delete all that these boards do not need
    #[arg(long, value_name = "BOARD", num_args = 1..)]
    keep: Vec<String>,
    /// Only list what would go
    #[arg(long)]
    dry_run: bool,
}

impl Args {
    pub fn run(self, common: &Common, out: &mut Output) -> Done {
        const COLUMNS: [&str; 3] = ["volume", "bytes", "reason"];
        let options = PruneOptions::default().keep(common.positions(&self.keep)?).dry_run(self.dry_run);
        let pruned = common.database_to_inspect()?.prune(&options)?;
        out.header(COLUMNS)?;
        for row in &pruned {
            match out.format {
                Format::Json => out.json(row),
                Format::Csv => out.csv(
                    &COLUMNS
                        .into_iter()
                        .zip([row.volume.clone(), row.bytes.to_string(), row.reason.to_owned()])
                        .collect::<Vec<_>>(),
                ),
                Format::Text => {
                    out.safe_text(format_args!("{}: {}, {}", row.volume, units::bytes(row.bytes as f64), row.reason))
                }
            }?;
        }
        let freed = units::bytes(pruned.iter().map(|row| row.bytes).sum::<u64>() as f64);
        match (out.format, self.dry_run) {
            (Format::Text, true) => out.text(format_args!("This would free {freed}.")),
            (Format::Text, false) => out.text(format_args!("Freed {freed}.")),
            _ => Ok(()),
        }
    }
}
