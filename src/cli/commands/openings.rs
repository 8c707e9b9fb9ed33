use serde::Serialize;

use crate::{
    Detail, Evidence, Opening, OpeningsOptions,
    cli::{
        Common, Done,
        failure::note,
        output::{Format, Output, moves_cell, or_blank},
    },
    position::joined,
};

/// The winning first moves of every full board inside a board
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  chomp openings 6x8
  chomp openings 10x14 --min-moves 2
  chomp openings 25x26 --any --evidence
  chomp openings --new
  chomp openings --known --min-moves 3
  chomp openings 3x3x4 --grundy --format csv")]
pub struct Args {
    /// A board or box, such as 10x14 or 3x3x5
    #[arg(value_name = "BOARD", required_unless_present_any = ["known", "new"], conflicts_with = "known")]
    board: Vec<String>,
    /// List every board that the tables or the bundled records hold
    #[arg(long)]
    known: bool,
    /// Also list boards of which only some openings are known, and leave out those with none
    #[arg(long)]
    any: bool,
    /// BOARD is a solved shape: list only what it shows, the openings that leave a position inside it
    #[arg(long, conflicts_with_all = ["known", "grundy"])]
    shape: bool,
    /// List only the boards of which the database knows an opening that no bundled record or theorem gives
    #[arg(long, conflicts_with_all = ["shape", "grundy"])]
    new: bool,
    /// Add the theorem, survey or table behind each row, its digest, and the checks that it has passed
    #[arg(long)]
    evidence: bool,
    /// Give Grundy values too
    #[arg(long)]
    grundy: bool,
    /// List only boards with at least this many winning moves
    #[arg(long, value_name = "K", default_value_t = 0)]
    min_moves: usize,
}

pub const COLUMNS: [&str; 5] = ["board", "outcome", "winning_moves", "grundy", "source"];
const EVIDENCE_COLUMNS: [&str; 4] = ["evidence", "digest", "derivations", "checks"];

impl Args {
    pub fn run(self, common: &Common, out: &mut Output) -> Done {
        let database = common.database()?;
        let detail = Detail::grundy_if(self.grundy);
        let options = OpeningsOptions::from(detail).any(self.any).shape(self.shape).min_moves(self.min_moves);
        let options = options.only_new(self.new).evidence(self.evidence);
        let mut openings = if self.board.is_empty() {
            database.known_openings(options)?
        } else {
            database.openings(&common.position(&self.board)?, options)?
        };
        let complete = (self.any || self.shape || self.new).then_some("complete");
        out.header(COLUMNS.into_iter().chain(complete).chain(EVIDENCE_COLUMNS.into_iter().filter(|_| self.evidence)))?;
        for opening in &mut openings {
            print(opening?, None, out)?;
        }
        let left_out = openings.left_out();
        if left_out > 0 {
            out.flush()?;
            let lacking = if self.grundy { "Grundy value" } else { "opening" };
            note!("note: left out {left_out} of the boards, since no {lacking} of theirs is known");
        }
        Ok(())
    }
}

/// `new` says whether the board is beyond the bundled records, where that is of interest.
pub fn print(mut opening: Opening, new: Option<bool>, out: &mut Output) -> Done {
    #[derive(Serialize)]
    struct Row<'a> {
        #[serde(flatten)]
        opening: &'a Opening,
        #[serde(skip_serializing_if = "Option::is_none")]
        new: Option<bool>,
    }
    opening.winning_moves = out.all_as_shown(&opening.winning_moves);
    let Opening { board, outcome, winning_moves, grundy, source, complete, evidence } = &opening;
    match out.format {
        Format::Json => out.json(&Row { opening: &opening, new }),
        Format::Csv => {
            let cells = [
                joined(board, "x"),
                outcome.to_string(),
                moves_cell(winning_moves),
                or_blank(*grundy),
                source.to_string(),
            ];
            let mut row: Vec<_> = COLUMNS.into_iter().zip(cells).collect();
            row.extend(complete.map(|complete| ("complete", complete.to_string())));
            row.extend(new.map(|new| ("new", new.to_string())));
            if let Some(Evidence { evidence, digest, derivations, checks }) = evidence.as_deref() {
                let cells = [evidence.clone(), or_blank(digest.as_ref()), derivations.to_string(), checks.join("; ")];
                row.extend(EVIDENCE_COLUMNS.into_iter().zip(cells));
            }
            out.csv(&row)
        }
        Format::Text => {
            let grundy = or_blank(grundy.map(|grundy| format!("Grundy {grundy:<4} ")));
            let news = match (new, complete) {
                (Some(true), _) => "  new",
                (_, Some(false)) => ", and perhaps others",
                _ => "",
            };
            let moves = joined(winning_moves, " ");
            let evidence = or_blank(evidence.as_deref().map(describe));
            out.text(format!("{:<9} {outcome:<4} {grundy}{moves}{news}{evidence}", joined(board, "x")).trim_end())
        }
    }
}

fn describe(Evidence { evidence, digest, derivations, checks }: &Evidence) -> String {
    let digest = or_blank(digest.as_ref().map(|digest| format!(", digest {digest}")));
    let times = if *derivations > 1 { "twice" } else { "once" };
    let checks = or_blank((!checks.is_empty()).then(|| format!("; passed: {}", checks.join(", "))));
    format!("  [{evidence}{digest}; derived {times}{checks}]")
}
