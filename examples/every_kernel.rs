//! Solves one board with each kernel, and checks a sample of each table against the rules.
//!
//! `cargo run --example every_kernel -- DIRECTORY`

use std::ops::ControlFlow;

use chompdb::{Database, Detail, SolveOptions, VerifyOptions};

fn main() -> chompdb::Result<()> {
    let directory = std::env::args_os().nth(1).map_or_else(|| std::env::temp_dir().join("chompdb-kernels"), Into::into);
    let database = Database::open(directory)?;
    for detail in [Detail::Outcome, Detail::Grundy] {
        for board in ["3x150", "5x30", "8x10", "10x11", "3x4x4", "subsets:4", "40x41@3:3", "12x12@7:7"] {
            let board = board.parse()?;
            database
                .solve(&board, &SolveOptions::default().detail(detail).shape(true), |_| ControlFlow::Continue(()))?;
            println!("{board}: {} winning openings", database.query(&board, detail)?.winning_moves.len());
        }
    }
    let report = database.verify_with(&VerifyOptions::default().sample(50, 0), |_| ControlFlow::Continue(()))?;
    assert!(report.problems.is_empty(), "{report:?}");
    Ok(())
}
