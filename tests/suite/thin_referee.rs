//! The referee for thin bites, against the naive solver.

use std::process::Command;

use crate::{
    naive,
    support::{Ran, Sandbox},
};

const SOURCE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/thin_referee.rs");

fn built(sandbox: &Sandbox) -> impl Fn(&str) -> Ran {
    let program = sandbox.path("referee");
    Ran::of(Command::new("rustc").args(["-O", SOURCE, "-o"]).arg(&program), &[]).ok();
    move |arguments| Ran::of(Command::new(&program).args(arguments.split_whitespace()), &[])
}

#[test]
fn it_lists_the_boards_that_the_rules_give_and_refuses_a_false_claim() {
    let sandbox = Sandbox::new();
    let referee = built(&sandbox);
    // The last board is wider than a word of the referee's sets.
    for (rows, columns) in [(8, 9), (11, 6), (3, 70)] {
        let values = naive::board(rows, columns);
        for (row, column) in (2..=rows.min(7)).flat_map(|row| (2..=columns.min(7)).map(move |column| (row, column))) {
            let left = |height: usize, width: u8| -> naive::Rows {
                std::array::from_fn(|at| {
                    if at >= height {
                        0
                    } else if at + 1 < row {
                        width
                    } else {
                        column - 1
                    }
                })
            };
            let boards = (row..=rows).flat_map(|height| (column..=columns).map(move |width| (height, width)));
            let won = boards.filter(|&(height, width)| values[&left(height, width)] == 0);
            let expected: String = won.map(|(height, width)| format!("{height}x{width}\n")).collect();
            let is_inside = |own: &naive::Rows| own.iter().zip(left(rows, columns)).all(|(&own, most)| own <= most);
            let losses = values.iter().filter(|&(own, &value)| value == 0 && own[0] > 0 && is_inside(own)).count();
            let ran = referee(&format!("{rows}x{columns}@{row}:{column}"));
            assert!(ran.err.starts_with(&format!("{losses} losses")), "{losses} {ran:?}");
            assert_eq!(ran.ok(), expected, "{rows}x{columns}@{row}:{column}");
        }
    }
    assert!(referee("200x201@3:3 25x26 30x31").ok().contains("\n26x25\n"));
    referee("30x30@4:4 26x27 26x28").fails(1, "does not win 26x28");
    referee("30x30@4:4 68x69").fails(2, "not inside");
    referee("100000x100000@9:9").fails(2, "more memory");
    for bad in ["", "30x30", "30x30@1:4", "3x3@4:4", "0x0@2:2", "30x30@4:4 board"] {
        referee(bad).fails(2, "usage");
    }
    assert!(std::fs::read_to_string(SOURCE).unwrap().lines().count() < 200);
}
