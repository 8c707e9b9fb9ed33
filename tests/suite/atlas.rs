//! The bundled results of surveys, against each other and against the engine.

use std::collections::{BTreeMap, BTreeSet};

use chompdb::{Database, Move, Source};
use serde_json::{Value, json};

use crate::support::{Sandbox, joined, position};

type Bites = BTreeSet<Vec<u32>>;

fn numbers(text: &str, separator: char) -> Vec<u32> {
    text.split(separator).map(|number| number.parse().unwrap()).collect()
}

/// The bites in the first column after the sides, by board.
fn records(kind: &str, dimensions: usize) -> BTreeMap<Vec<u32>, Bites> {
    let text =
        std::fs::read_to_string(format!("{}/data/{kind}_{dimensions}d.csv", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let mut records = BTreeMap::<_, Bites>::new();
    for line in text.lines().skip(1) {
        let fields: Vec<&str> = line.split(',').collect();
        let bites = fields[dimensions].split_whitespace().map(|bite| numbers(bite, ':'));
        records.entry(numbers(&fields[..dimensions].join(","), ',')).or_default().extend(bites);
    }
    records
}

fn is_within(inner: &[u32], outer: &[u32]) -> bool {
    inner.iter().zip(outer).all(|(x, y)| x <= y)
}

/// The hunted files leave out what the theorems on two rows and on hooks give.
fn is_theorem(board: &[u32], bite: &[u32]) -> bool {
    board.len() == 2 && (board[0] <= 2 || bite == [2, 2])
}

fn sorted(cell: &[u32]) -> Vec<u32> {
    let mut cell = cell.to_vec();
    cell.sort_unstable();
    cell
}

#[test]
fn the_surveys_agree_with_the_complete_records_wherever_both_exist() {
    for dimensions in [2, 3] {
        let hunted = records("hunted", dimensions);
        let surveys = records("surveys", dimensions);
        let mut agreeing = 0;
        for (board, complete) in records("openings", dimensions) {
            let found = hunted.get(&board).cloned().unwrap_or_default();
            assert!(found.is_subset(&complete), "{board:?}");
            let around = surveys.iter().filter(|(sides, _)| is_within(&board, sides));
            let fattest: Vec<&Vec<u32>> = around.flat_map(|(_, bites)| bites).collect();
            for bite in complete.iter().filter(|bite| !is_theorem(&board, bite)) {
                let is_decided = fattest.iter().any(|outer| is_within(&sorted(bite), outer));
                assert!(!is_decided || found.contains(bite), "{board:?}");
                agreeing += usize::from(is_decided);
            }
        }
        assert!(agreeing > 10, "{agreeing}");
    }
}

#[test]
fn every_hunted_board_is_answered_either_way_round_without_a_database() {
    let sandbox = Sandbox::new();
    let database: Database = sandbox.open();
    let complete = records("openings", 2);
    for (board, bites) in records("hunted", 2).into_iter().filter(|(board, _)| !complete.contains_key(board)) {
        for is_turned in [false, true] {
            let turned = |cell: &Vec<u32>| if is_turned { vec![cell[1], cell[0]] } else { cell.clone() };
            let answer = database
                .query(&position(&joined(turned(&board), "x")), chompdb::QueryOptions::default().any(true))
                .unwrap();
            let expected: BTreeSet<Move> = bites.iter().map(|bite| Move::Cell(turned(bite))).collect();
            assert_eq!(
                (BTreeSet::from_iter(answer.winning_moves), answer.source),
                (expected, Source::Bundled),
                "{board:?}"
            );
        }
    }
}

#[test]
fn the_cheap_hunted_rows_are_what_the_engine_finds() {
    for (side, bite) in [(300, vec![3, 3]), (45, vec![4, 4]), (70, vec![2, 5]), (6, vec![2, 2, 2])] {
        let sandbox = Sandbox::new();
        let shape = format!("{}@{}", joined(vec![side; bite.len()], "x"), joined(&bite, ":"));
        sandbox.run(&format!("solve {shape} --shape --openings-only")).ok();
        let mut found = BTreeSet::new();
        for row in sandbox.run(&format!("openings {shape} --shape --format json")).lines() {
            let board: Vec<u32> = serde_json::from_value(row["board"].clone()).unwrap();
            let moves: Bites = serde_json::from_value(row["winning_moves"].clone()).unwrap();
            found.extend(moves.into_iter().map(|choice| (board.clone(), choice)));
        }
        // A narrow board lies inside the shape as a whole, and so shows its fatter bites too.
        let is_inside = |choice: &Vec<u32>| is_within(&sorted(choice), &bite);
        found.retain(|(board, choice)| is_inside(choice) && !is_theorem(board, choice));
        let mut bundled = BTreeSet::new();
        for (board, bites) in
            records("hunted", bite.len()).into_iter().filter(|(board, _)| board.iter().all(|&x| x <= side))
        {
            bundled.extend(bites.into_iter().filter(is_inside).map(|choice| (board.clone(), choice)));
        }
        assert!(!found.is_empty() && found == bundled, "{shape}: {:?}", found.symmetric_difference(&bundled));
    }
    Sandbox::new().run("openings 8x10 --shape").fails(2, "leave out --shape");
}

#[test]
fn every_hunted_opening_has_been_derived_twice() {
    let rows_inside = |board| Sandbox::new().run(&format!("openings {board} --any --evidence --format json")).lines();
    let rows = ["3000x3000", "8x8x8"].map(rows_inside).concat();
    let is_hunted = |row: &&Value| row["complete"] == false && row["evidence"].as_str().unwrap().starts_with("bundled");
    let (twice, once): (Vec<_>, Vec<_>) = rows.iter().filter(is_hunted).partition(|row| row["derivations"] == 2);
    assert!(twice.len() > 4800 && once.is_empty(), "{once:?}");
    for (board, derivations) in [([17, 28], 2), ([21, 23], 2), ([22, 23], 1)] {
        assert_eq!(rows.iter().find(|row| row["board"] == json!(board)).unwrap()["derivations"], derivations);
    }
}

#[test]
fn the_far_corner_wins_only_three_boards_of_three_or_more_rows() {
    let won = records("openings", 2).into_iter().filter(|(board, bites)| board[0] >= 3 && bites.contains(board));
    assert!(won.map(|(board, _)| board).eq([[6, 11], [6, 15], [6, 27]]));
}

#[test]
fn one_box_with_three_different_sides_has_four_openings_and_none_has_more() {
    let is_uneven = |board: &[u32]| board.is_sorted_by(|a, b| a < b);
    let most = records("openings", 3).into_iter().filter(|(board, bites)| is_uneven(board) && bites.len() >= 4);
    assert!(most.map(|(board, bites)| (board, bites.len())).eq([(vec![2, 3, 78], 4)]));
}

#[test]
fn a_hunt_repeats_no_bundled_survey() {
    let sandbox = Sandbox::new();
    let rows = sandbox.run("hunt 1000x1001 25x26 26x27 60x40 --format json").lines();
    let moves: Value = rows.iter().map(|row| row["winning_moves"].clone()).collect();
    assert_eq!(moves, json!([[[3, 3]], [[3, 3]], [[3, 10], [4, 4]], [[3, 2]]]));
    assert!(sandbox.files("db").is_empty());
    // A bite that a survey has refuted is a known mistake, and the next step is a fatter one.
    assert_eq!(sandbox.json("query 100x140@4:4 --outcome-only")["source"], "bundled");
    let steps = sandbox.run("hunt 20x110 --dry-run").ok();
    assert!(steps.starts_with("20x110@2:6: "), "{steps}");
}

#[test]
fn a_box_of_four_dimensions_is_bundled() {
    let answer = Sandbox::new().json("query 3x3x3x3");
    assert_eq!((&answer["source"], answer["winning_moves"].as_array().unwrap().len()), (&json!("bundled"), 5));
}

/// Wine has no compiler to run.
#[cfg(unix)]
#[test]
fn the_referee_for_boxes_proves_a_true_list_and_rejects_a_changed_one() {
    use std::process::Command;

    use crate::support::Ran;

    let sandbox = Sandbox::new();
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/box_referee.rs");
    Ran::of(Command::new("rustc").args(["--edition=2024", source, "-o"]).arg(sandbox.path("referee")), &[]).ok();
    let referee = |shape: &str, list: &str| Ran::of(Command::new(sandbox.path("referee")).arg(shape), list.as_bytes());
    for (shape, ending) in [("3x3x3", "openings: (2,2,2)\n"), ("3x3x3@2:2:2", "is a loss.\nwinning openings:\n")] {
        let list = sandbox.run(&format!("export {shape}")).ok();
        assert!(referee(shape, &list).ok().ends_with(ending), "{shape}");
        referee(shape, &format!("{list}2\n")).fails(1, "Rejected");
        for line in list.lines() {
            referee(shape, &joined(list.lines().filter(|other| *other != line), "\n")).fails(1, "Rejected");
        }
    }
    // Uneven shapes, and the most cells.
    for shape in ["2x5x3", "4x3x5@2:2:1", "3x5x6@1:3:4@3:1:2", "2x2x64"] {
        let moves: Bites =
            serde_json::from_value(sandbox.json(&format!("query {shape}"))["winning_moves"].take()).unwrap();
        let openings = joined(moves.iter().map(|bite| format!("({})", joined(bite, ","))), " ");
        let list = sandbox.run(&format!("export {shape}")).ok();
        assert!(referee(shape, &list).ok().ends_with(&format!("openings: {openings}\n")), "{shape}");
    }
    for stranger in ["0", "1,2", "1/2", "4", "1,1,1,1", "1,0,1", "2,2/2,2"] {
        referee("3x3x3@2:2:2", stranger).fails(1, "line 1 is no position");
    }
    referee("3x3x3", "1\n1,0\n").fails(1, "line 2 is listed twice");
    referee("2x2x65", "").fails(2, "at most 256 cells");
    referee("6x6x7", "").fails(1, "over 50000000000 positions");
}
