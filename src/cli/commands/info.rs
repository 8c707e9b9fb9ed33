use crate::{
    cli::{
        Common, Done,
        output::{Format, Output, or_blank},
    },
    units::bytes,
};

/// What the database covers, its tables with their sizes, and its format version
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  chomp info\n  chomp info --db tables --format json")]
pub struct Args {}

impl Args {
    pub fn run(self, common: &Common, out: &mut Output) -> Done {
        const COLUMNS: [&str; 7] =
            ["board", "grundy", "openings_only", "database_bytes", "format_version", "data_edition", "data_checksum"];
        let info = common.database()?.info()?;
        match out.format {
            Format::Json => out.json(&info),
            Format::Csv => {
                out.header(COLUMNS)?;
                for board in &info.boards {
                    let cells: [&dyn ToString; 7] = [
                        &board.name,
                        &board.grundy,
                        &board.openings_only,
                        &info.bytes,
                        &info.format_version,
                        &info.data_edition,
                        &info.data_checksum,
                    ];
                    out.csv(&COLUMNS.into_iter().zip(cells.map(ToString::to_string)).collect::<Vec<_>>())?;
                }
                Ok(())
            }
            Format::Text => {
                out.safe_text(format_args!("database: {}", or_blank(info.directory)))?;
                out.text(format_args!(
                    "format version: {}\nsize: {} in {} files",
                    info.format_version,
                    bytes(info.bytes as f64),
                    info.files
                ))?;
                out.text(format_args!("bundled data: edition {}, checksum {}", info.data_edition, info.data_checksum))?;
                if info.boards.is_empty() {
                    out.text("covers nothing yet; try `chomp solve 18x18`")?;
                }
                for board in &info.boards {
                    let content = if board.grundy { "Grundy values" } else { "win/loss" };
                    out.safe_text(format_args!(
                        "covers {}: {content}{}",
                        board.name,
                        if board.openings_only { ", openings only" } else { "" }
                    ))?;
                }
                for table in &info.tables {
                    out.safe_text(format_args!(
                        "table {}: {}, {}",
                        table.name,
                        table.holds,
                        bytes(table.bytes as f64)
                    ))?;
                }
                for volume in &info.unfinished {
                    out.safe_text(format_args!("unfinished: {volume}"))?;
                }
                Ok(())
            }
        }
    }
}
