//! What `chomp bench` solves.

use clap::Parser;

use crate::{
    Detail, Position, Result, SolveOptions,
    error::refuse,
    position::{Board, excerpt},
    theory::bundled,
};

pub struct Job {
    pub name: &'static str,
    /// As `chomp solve` would be given it.
    pub text: String,
    pub position: Position,
    pub options: SolveOptions,
    /// Where they are known beforehand.
    pub losses: Option<u64>,
}

/// The flags of `solve` that a job may have.
#[derive(clap::Args, Clone, Copy)]
pub struct JobFlags {
    /// Solve each job for Grundy values
    #[arg(long)]
    grundy: bool,
    /// Keep only the openings of each job
    #[arg(long)]
    openings_only: bool,
}

#[derive(Parser)]
#[command(no_binary_name = true)]
struct WrittenFlags {
    #[command(flatten)]
    own: JobFlags,
}

impl JobFlags {
    pub fn ensure_unset(self) -> Result<()> {
        if self.grundy || self.openings_only {
            refuse!("--grundy and --openings-only are for jobs of your own; name one, such as 16x16");
        }
        Ok(())
    }
}

impl Job {
    /// From a position with any flags of its own, such as `16x16 --grundy`.
    pub fn parse(text: &str, common: JobFlags) -> Result<Job> {
        let (position, flags) = text.split_at(text.find(" --").unwrap_or(text.len()));
        let position: Position = position.parse()?;
        let Ok(WrittenFlags { own }) = WrittenFlags::try_parse_from(flags.split_whitespace()) else {
            refuse!("`{}` is no job; write one like \"16x16 --grundy\"", excerpt(text));
        };
        let mut text = position.brief();
        let grundy = own.grundy || common.grundy;
        let openings_only = own.openings_only || common.openings_only;
        for (is_set, flag) in [(grundy, " --grundy"), (openings_only, " --openings-only")] {
            text += if is_set { flag } else { "" };
        }
        let options =
            SolveOptions::default().detail(Detail::grundy_if(grundy)).openings_only(openings_only).shape(true);
        let losses = bundled::counts(&Board::inside(&position)?).map(|counts| counts.losses);
        Ok(Job { name: "job", text, position, options, losses })
    }
}

/// The standard jobs, and how much is asked of the first one's table.
pub struct Suite {
    /// The losses are as in `data/`, or for an L as two different programs count them.
    solves: [(&'static str, &'static str, Detail, u64); 6],
    pub probes: usize,
    pub baseline_side: u32,
}

pub const FULL: Suite = Suite {
    solves: [
        ("win/loss", "10x42", Detail::Outcome, 107_342_199),
        ("long board", "4x2000", Detail::Outcome, 283_521_146),
        ("grundy", "16x16", Detail::Grundy, 3_317_972),
        ("long grundy", "3x1000", Detail::Grundy, 172_786),
        ("box", "5x5x6", Detail::Outcome, 91_825_068),
        ("thin L", "100x100@4:4", Detail::Outcome, 148_394_844),
    ],
    probes: 1_000_000,
    baseline_side: 14,
};

pub const QUICK: Suite = Suite {
    solves: [
        ("win/loss", "16x16", Detail::Outcome, 3_317_972),
        ("long board", "4x500", Detail::Outcome, 4_316_097),
        ("grundy", "12x12", Detail::Grundy, 26_838),
        ("long grundy", "3x200", Detail::Grundy, 7108),
        ("box", "4x4x6", Detail::Outcome, 462_550),
        ("thin L", "40x40@4:4", Detail::Outcome, 1_237_686),
    ],
    probes: 50_000,
    baseline_side: 11,
};

impl Suite {
    pub fn jobs(&self) -> Result<Vec<Job>> {
        let mut jobs = Vec::new();
        for (name, board, detail, losses) in self.solves {
            let options = SolveOptions::default().detail(detail).shape(true);
            jobs.push(Job { name, text: board.to_owned(), position: board.parse()?, options, losses: Some(losses) });
        }
        Ok(jobs)
    }
}
