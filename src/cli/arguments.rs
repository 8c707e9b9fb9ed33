//! The arguments that several commands share.

use std::{path::PathBuf, time::Duration};

use super::{advice::Advice, failure::note, output::Format};
use crate::{
    Database, Position, Result,
    error::refuse,
    front::{Axes, DefaultDirectory},
    position::{Syntax, printable, spoken},
    solve::{ration::Limits, thread_count},
};

#[derive(clap::Args)]
#[command(next_help_heading = "Options for every command")]
pub struct Common {
    /// The database directory [default: $CHOMP_DB, else `chompdb` in the platform's local data directory]
    #[arg(long, global = true, value_name = "DIR")]
    db: Option<PathBuf>,
    /// How results are printed
    #[arg(long, global = true, value_enum, default_value_t)]
    pub format: Format,
    /// Read and print 2D cells as (column, row)
    #[arg(long, global = true)]
    xy: bool,
}

#[derive(clap::Args)]
pub struct Threads {
    /// Threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    threads: Option<u16>,
}

impl Threads {
    pub fn count(&self) -> usize {
        thread_count(self.threads.map_or(0, usize::from))
    }
}

#[derive(clap::Args)]
pub struct Budgets {
    /// The time budget, such as 90s or 8h
    #[arg(long = "for", value_name = "TIME", value_parser = humantime::parse_duration)]
    time: Option<Duration>,
    /// The most that the database may hold, such as 50G
    #[arg(long, value_name = "SIZE")]
    max_disk: Option<bytesize::ByteSize>,
}

impl Budgets {
    pub fn limits(&self) -> Limits {
        Limits { time: self.time, max_bytes: self.max_disk.map(|size| size.as_u64()) }
    }
}

/// For a flag that names a picture to write. Under another suffix it would pass for another format.
pub fn svg_path(text: &str) -> Result<PathBuf> {
    let path = PathBuf::from(text);
    if path.extension().is_some_and(|suffix| !suffix.eq_ignore_ascii_case("svg")) {
        refuse!("only SVG is written; name the file {}", printable(&path.with_extension("svg").to_string_lossy()));
    }
    Ok(path)
}

impl Common {
    pub fn database(&self) -> Result<Database> {
        self.directory().map_or_else(Database::without_tables, Database::open)
    }

    pub fn directory(&self) -> Option<PathBuf> {
        if self.db.is_some() {
            return self.db.clone();
        }
        let DefaultDirectory { path, warning } = DefaultDirectory::find()?;
        if let Some(warning) = warning {
            note!("note: {}", printable(&warning));
        }
        Some(path)
    }

    pub fn advice(&self) -> Advice {
        Advice::for_database(self.db.as_deref())
    }

    /// For work on the files themselves. A directory that `--db` names must exist, but the usual one may be still to come.
    pub fn database_to_inspect(&self) -> Result<Database> {
        let Some(directory) = self.directory() else { return Database::without_tables() };
        if self.db.is_none() && !directory.exists() {
            note!("note: there is no database at {}", printable(&directory.to_string_lossy()));
            return Database::without_tables();
        }
        Database::open(directory)
    }

    pub fn axes(&self) -> Axes {
        if self.xy { Axes::ColumnRow } else { Axes::RowColumn }
    }

    pub fn syntax(&self) -> Syntax {
        Syntax { is_column_first: self.xy, no_files: false }
    }

    /// The positions that the arguments name. If all are bare integers, they are the rows of one.
    pub fn positions(&self, arguments: &[String]) -> Result<Vec<Position>> {
        let are_integers = arguments.iter().all(|argument| argument.bytes().all(|byte| byte.is_ascii_digit()));
        if are_integers && !arguments.is_empty() {
            return Ok(vec![self.syntax().position(&arguments.join(" "))?]);
        }
        self.separate_positions(arguments)
    }

    /// Each bare integer is a position by itself. The shell splits `5, 3, 2`, `8 x 10` and `Nim 3 4 5`, so those
    /// are rejoined.
    pub fn separate_positions(&self, arguments: &[String]) -> Result<Vec<Position>> {
        let mut texts = Vec::<String>::new();
        let mut continues = false;
        for argument in arguments {
            let is_times = matches!(argument.as_str(), "x" | "X" | "×" | "*");
            let is_integer = argument.bytes().all(|byte| byte.is_ascii_digit());
            let is_spoken =
                |text: &str| spoken::is_unfinished(text) || is_integer && spoken::written_form(text).is_some();
            match texts.last_mut() {
                Some(text) if continues || is_times || is_spoken(text) => *text = format!("{text} {argument}"),
                _ => texts.push(argument.clone()),
            }
            continues = is_times || argument.ends_with([',', ';']);
        }
        texts.iter().map(|text| self.syntax().position(text)).collect()
    }

    pub fn position(&self, arguments: &[String]) -> Result<Position> {
        let mut positions = self.positions(arguments)?;
        if positions.len() != 1 {
            refuse!("this command takes one position; run it once for each");
        }
        Ok(positions.remove(0))
    }
}
