//! Other people's results, and this project's own records.

use std::fs;

use serde_json::json;

use crate::{
    naive,
    support::{Sandbox, joined},
};

/// The winning openings of a stored board, as the CSV files write them.
fn openings(sandbox: &Sandbox, board: &str) -> String {
    let answer = sandbox.json(&format!("query {board}"));
    assert_eq!(answer["source"], "table", "{board}");
    joined(answer["winning_moves"].as_array().unwrap().iter().map(|cell| joined(cell.as_array().unwrap(), ":")), " ")
}

#[test]
fn boards_with_several_openings_are_those_that_padhi_lists() {
    // From jaideepsaipadhi/zeilberger-challenges (MIT). Dabish also found the three openings of 10x42.
    let sandbox = Sandbox::new();
    sandbox.run("solve 10x42 16x16 6x93 --openings-only").ok();
    let several = sandbox.run("openings 10x42 --min-moves 2 --format json").lines();
    let boards = joined(several.iter().map(|row| joined(row["board"].as_array().unwrap(), "x")), " ");
    assert_eq!(boards, "6x13 7x29 7x30 8x10 8x22 8x23 9x10 9x26 10x14 10x29 10x33 10x35 10x42");
    for (board, moves) in
        [("10x42", "5:36 7:30 8:26"), ("6x93", "2:52 3:39"), ("12x13", "10:11 11:9"), ("14x16", "3:12 9:10")]
    {
        assert_eq!(openings(&sandbox, board), moves);
    }
    // Padhi counts the empty board too. The count for 16x16 is from CharCoding/Chomp.
    assert_eq!(sandbox.json("stats 10x42")["p_positions"], 107_342_199);
    assert_eq!(sandbox.json("stats 16x16")["p_positions"], 3_317_972);
    // From Kitatai/chomp-memoized-search (MIT), model-transcribed from its results image.
    for (board, moves) in
        [("3x20", "2:12"), ("4x17", "4:16"), ("7x19", "3:11"), ("9x20", "3:6"), ("11x15", "9:12"), ("15x16", "14:15")]
    {
        assert_eq!(openings(&sandbox, board), moves);
    }
}

#[test]
fn losses_on_long_boards_are_as_irvine_and_garg_count_them() {
    // Three rows: OEIS A029899, by S. A. Irvine (CC BY-SA 4.0). Four rows: gargarnav/chomp-4xn.
    let sandbox = Sandbox::new();
    sandbox.run("solve 4x1000 --openings-only").ok();
    for (board, losses) in [
        ("3x10", 29),
        ("3x64", 775),
        ("3x65", 803),
        ("3x98", 1759),
        ("3x200", 7108),
        ("4x500", 4_316_097),
        ("4x1000", 35_029_679),
    ] {
        assert_eq!(sandbox.json(&format!("stats {board}"))["p_positions"], losses, "{board}");
    }
}

#[test]
fn grundy_values_are_as_in_the_oeis() {
    let sandbox = Sandbox::new();
    sandbox.run("solve 14x14 3x400 --grundy").ok();
    let value = |text: String| sandbox.json(&format!("query {text} --grundy"))["grundy"].as_u64().unwrap();
    // A225366, then A069001, by K. W. Heuer (CC BY-SA 4.0).
    assert!((1..=14).map(|n| value(format!("{n}x{n}"))).eq([0, 2, 5, 6, 6, 13, 20, 13, 20, 19, 23, 41, 33, 29]));
    assert_eq!([10, 85, 140, 255, 400].map(|n| value(format!("3x{n}"))), [21, 178, 302, 551, 863]);
    // A hook is two Nim heaps, and Huddleston and Shurman give the formula for two rows.
    assert_eq!(value("13,1^9".to_owned()), 12 ^ 9);
    assert_eq!(value("390,200".to_owned()), 190 + 601 / 2 - 1);
    assert_eq!(value("391,200".to_owned()), (3 * 191 - 1) / 2 - 1);
}

#[test]
fn boxes_and_subsets_have_the_published_openings() {
    // From calr3/transfinite-chomp-wxwxw (MIT).
    let sandbox = Sandbox::new();
    sandbox.run("solve 3x3x18 4x4x4 subsets:6").ok();
    for (board, moves) in [
        ("2x2x2", "2:2:2"),
        ("3x3x2", "3:3:2"),
        ("3x3x10", "1:3:7 2:2:6 3:1:7"),
        ("3x3x11", "1:2:3 2:1:3 2:3:2 3:2:2"),
        ("3x3x15", "1:2:7 2:1:7 2:3:3 3:2:3"),
        ("3x3x18", "1:2:9 2:1:9"),
        ("4x4x4", "3:4:4 4:3:4 4:4:3"),
    ] {
        assert_eq!(openings(&sandbox, board), moves, "{board}");
    }
    // Brouwer and Christensen: the whole set wins.
    for n in 1..=6 {
        let moves = sandbox.json(&format!("query subsets:{n}"))["winning_moves"].clone();
        assert!(moves.as_array().unwrap().contains(&json!((1..=n).collect::<Vec<_>>())), "{n}");
    }
}

#[test]
fn position_counts_follow_macmahon_s_formula() {
    for sides in [[2, 3, 4], [3, 3, 5], [2, 2, 9]] {
        let counted = naive::Poset::of_box(&sides).0.values().len();
        let solved = Sandbox::new().json(&format!("solve {}", joined(sides, "x")));
        assert_eq!([&solved["positions"], &solved["computed_positions"]], [counted; 2]);
    }
    assert_eq!(Sandbox::new().json("solve 6x6x6 --dry-run")["positions"], 1_478_619_421_135u64);
}

#[test]
fn a_fresh_installation_answers_from_the_bundled_records() {
    let sandbox = Sandbox::new();
    for question in [
        "query 22x23",
        "query 23x22",
        "query 19x19 --grundy",
        "query 4000x3 --grundy",
        "query 100000x3",
        "query 6x5x6",
        "stats 6x6x6",
        "stats 23x23",
        "stats 24x24",
        "query 24x19",
        "query 171x7",
        "query 8x114",
        "query 9x84",
        "query 27x19",
        "query 20x26",
        "query 25x21",
        "query 18x30",
        "query 8x4x6",
    ] {
        assert_eq!(sandbox.json(question)["source"], "bundled", "{question}");
    }
    assert_eq!(sandbox.json("query 42x10")["winning_moves"], json!([[26, 8], [30, 7], [36, 5]]));
    let move_values = |board| sandbox.json(&format!("query {board} --grundy"))["move_values"].as_array().map(Vec::len);
    assert_eq!(["4x7", "3x2x4", "17x18"].map(move_values), [Some(27), Some(23), None]);
    assert_eq!(["3x100", "10x19", "3x1000"].map(move_values), [Some(299), Some(189), None]);
    // OEIS A069001, by K. W. Heuer (CC BY-SA 4.0).
    for (board, value) in [("3x1000", 2159), ("3x2000", 4323), ("3x2522", 5447)] {
        assert_eq!(sandbox.json(&format!("query {board} --grundy"))["grundy"], value);
    }
    // Garg's count.
    assert_eq!(sandbox.json("stats 4x3000")["p_positions"], 961_619_972);
    let solved = sandbox.json("solve 8x10");
    assert_eq!((&solved["source"], &solved["computed_positions"]), (&json!("table"), &json!(43757)));
}

#[test]
fn the_cheap_bundled_rows_are_what_the_engine_computes() {
    let solved = Sandbox::new();
    let fresh = Sandbox::new();
    let jobs = [
        "15x17",
        "9x30",
        "7x45",
        "6x70",
        "5x150",
        "4x500",
        "3x3000",
        "3x3x20",
        "4x5x5",
        "3x4x9",
        "12x13 --grundy",
        "3x200 --grundy",
        "4x4x4 --grundy",
    ];
    for job in jobs {
        solved.run(&format!("solve {job}")).ok();
        let ask = |sandbox: &Sandbox| sandbox.run(&format!("openings {job} --format csv")).ok();
        let computed = ask(&solved);
        let bundled = ask(&fresh);
        assert!(!computed.contains("bundled") && !bundled.contains("search"), "{job}");
        let moves = |text: String| {
            joined(
                text.lines().map(|line| joined(line.split(',').take(if job.contains("grundy") { 4 } else { 3 }), ",")),
                "\n",
            )
        };
        assert_eq!(moves(computed), moves(bundled), "{job}");
    }
    let counts = ["2d", "3d"]
        .map(|kind| fs::read_to_string(format!("{}/data/counts_{kind}.csv", env!("CARGO_MANIFEST_DIR"))).unwrap());
    for line in counts.iter().flat_map(|file| file.lines().skip(1)) {
        let fields: Vec<&str> = line.split(',').collect();
        let (sides, [positions, losses, digest]) = fields.split_last_chunk().unwrap();
        if positions.len() < 7 {
            let board = sides.join("x");
            solved.run(&format!("solve {board}")).ok();
            let stats = solved.json(&format!("stats {board}"));
            assert_eq!(
                joined([&stats["positions"], &stats["p_positions"], &stats["digest"]], ","),
                format!("{positions},{losses},\"{digest}\"")
            );
        }
    }
}
