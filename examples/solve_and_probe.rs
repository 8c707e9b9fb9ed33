//! Solves a board into a directory, then asks about positions inside it from several threads.
//!
//! `cargo run --release --example solve_and_probe -- DIRECTORY`

use std::ops::ControlFlow;

use chompdb::{Database, Position, SolveOptions};

fn main() -> chompdb::Result<()> {
    let directory = std::env::args_os().nth(1).map_or_else(|| std::env::temp_dir().join("chompdb-example"), Into::into);
    let database = Database::open(directory)?;
    let board = "14x16".parse::<Position>()?;
    database.solve(&board, &SolveOptions::default(), |progress| {
        eprintln!("{} of {} positions", progress.done, progress.total);
        ControlFlow::Continue(())
    })?;

    for opening in database.winning_moves(&board)? {
        let left = board.play(&opening)?;
        println!("{opening} wins {board}: it leaves {left}, a {} for the opponent", database.probe(&left)?);
    }

    let database = &database;
    std::thread::scope(|scope| {
        let ask = |text: &'static str| {
            scope.spawn(move || database.probe(&text.parse()?).map(|outcome| println!("{text}: {outcome}")))
        };
        ["16,15,9,9,2", "10,10,10,8^5"]
            .map(ask)
            .into_iter()
            .try_for_each(|thread| thread.join().expect("a probe does not panic"))
    })
}
