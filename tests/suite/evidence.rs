//! Every answer can show what it rests on.

use serde_json::{Value, json};

use crate::{naive, support::Sandbox};

fn bites(sandbox: &Sandbox, board: &str) -> Vec<Value> {
    let ran = sandbox.run(&format!("bites {board} --format json"));
    assert_eq!(ran.status, Some(0), "{ran:?}");
    ran.lines()
}

fn row_of(rows: &[Value], field: &str, wanted: Value) -> Value {
    rows.iter().find(|row| row[field] == wanted).unwrap_or_else(|| panic!("no {wanted}")).clone()
}

#[test]
fn the_bites_of_a_known_board_are_those_of_the_rules() {
    let sandbox = Sandbox::new();
    for (rows, columns) in [(1, 1), (1, 5), (5, 1), (2, 6), (6, 6), (8, 10), (10, 8)] {
        let values = naive::board(rows, columns);
        let full = std::array::from_fn(|row| if row < rows { columns } else { 0 });
        let expected = naive::bites(full)
            .map(|(bite, left)| json!([bite, if values[&left] == 0 { "winning" } else { "refuted" }]));
        let listed = bites(&sandbox, &format!("{rows}x{columns}"));
        assert!(listed.iter().map(|row| json!([row["bite"], row["status"]])).eq(expected), "{rows}x{columns}");
        assert!(listed.iter().all(|row| row["evidence"].is_string() && row["estimated_seconds"].is_null()));
    }
    for board in ["4x3x2", "3x1x4", "divisors:360"] {
        let winning = bites(&sandbox, board).into_iter().filter(|row| row["status"] == "winning");
        let winning: Value = winning.map(|row| row["bite"].clone()).collect();
        assert_eq!(winning, sandbox.json(&format!("query {board}"))["winning_moves"], "{board}");
    }
    sandbox.run("bites 5,3,2").fails(2, "not a full board");
    sandbox.run("bites 4000x4000").fails(2, "smaller board");
}

#[test]
fn an_open_board_shows_what_is_refuted_and_what_the_rest_costs() {
    let sandbox = Sandbox::new();
    let bite = |rows: &[Value], cell: [u32; 2]| row_of(rows, "bite", json!(cell));
    let before = bites(&sandbox, "19x201");
    assert_eq!(bite(&before, [1, 9])["evidence"], "theorem on full boards");
    assert!(bite(&before, [3, 4])["evidence"].as_str().unwrap().starts_with("bundled survey "));
    let [thin, fat] = [[2, 6], [9, 40]].map(|cell| bite(&before, cell));
    assert!(thin["status"] == "open" && thin["evidence"].is_null());
    assert!(thin["estimated_seconds"].as_f64() < fat["estimated_seconds"].as_f64());
    sandbox.run("solve 19x201@2:6 --shape --openings-only").ok();
    let after = bites(&sandbox, "201x19");
    assert_eq!(bite(&after, [6, 2])["evidence"], "stored survey 19x201@2:6");
    assert_eq!(bite(&after, [2, 6])["status"], "open");
    assert_eq!(bite(&bites(&sandbox, "30x31"), [20, 20])["evidence"], "winning bite (3,3)");

    let count = |status: &str| bites(&sandbox, "500x601").iter().filter(|row| row["status"] == status).count();
    let tally = format!("0 winning, {} refuted, {} open", count("refuted"), count("open"));
    for command in ["bites", "explain", "plot"] {
        assert!(sandbox.run(&format!("{command} 500x601")).ok().contains(&tally), "{command}");
    }
    let explained = sandbox.json("explain 500x601");
    assert_eq!([&explained["outcome"], &explained["complete"]], [&json!("win"), &json!(false)]);
    assert!(sandbox.run("plot 8x8x8").ok().contains("layer 8"));
}

#[test]
fn a_row_names_its_survey_or_table_with_the_digest_that_stats_gives() {
    let sandbox = Sandbox::new();
    sandbox.run("solve 5x7").ok();
    sandbox.run("solve 150x160@3:3 2x3x4 --shape --openings-only").ok();
    let rows = sandbox.run("openings 152x160 --any --evidence --format json").lines();
    for (board, evidence, solved) in [
        ([4, 6], "stored table 4x6", "4x6"),
        ([8, 10], "bundled table 8x10", "8x10"),
        ([25, 26], "stored survey 150x160@3:3", "150x160@3:3"),
    ] {
        let row = row_of(&rows, "board", json!(board));
        assert_eq!(
            [&row["evidence"], &row["digest"]],
            [&json!(evidence), &sandbox.json(&format!("stats {solved}"))["digest"]]
        );
    }
    assert_eq!(row_of(&rows, "board", json!([50, 50]))["evidence"], "theorem on squares");
    assert_eq!(row_of(&rows, "board", json!([25, 26]))["checks"], json!(["checksum", "referee"]));
    let bundled = Sandbox::new().run("openings 1000x1001 --any --evidence --format json").lines();
    let row = row_of(&bundled, "board", json!([1000, 1001]));
    assert_eq!([&row["evidence"], &row["derivations"]], [&json!("bundled survey 3000x3000@3:3"), &json!(2)]);
    assert!(
        bundled.iter().all(|row| row["digest"].is_string() != row["evidence"].as_str().unwrap().starts_with("theorem"))
    );
    let in_box = sandbox.run("openings 2x3x4 --evidence --format csv").ok();
    assert!(in_box.starts_with("board,outcome,winning_moves,grundy,source,evidence,digest,derivations,checks\n"));
    assert!(in_box.lines().last().unwrap().contains(",stored table 2x3x4,"), "{in_box}");
}

#[test]
fn the_new_openings_are_those_of_every_run_that_nothing_bundled_gives() {
    let sandbox = Sandbox::new();
    sandbox.run("solve 8x10 40x41@3:3 2x500 --shape --openings-only").ok();
    assert_eq!(sandbox.run("openings --new").ok(), "");
    for board in ["2002x3003", "2004x3006"] {
        sandbox.run(&format!("hunt {board}")).ok();
    }
    let new = sandbox.run("openings --new --evidence --format json").lines();
    let boards: Value = new.iter().map(|row| row["board"].clone()).collect();
    assert_eq!(boards, json!([[2001, 3001], [2002, 3003], [2003, 3004], [2004, 3006]]));
    assert!(new.iter().all(|row| row["complete"] == false && row["derivations"] == 1));
    assert_eq!(sandbox.run("openings 2002x3003 --new --format json").lines().len(), 2);
}

#[test]
fn a_win_without_a_known_move_is_said_to_be_one() {
    let sandbox = Sandbox::new();
    for flag in ["--any", ""] {
        sandbox.run(&format!("query 24x25@7:7 {flag}")).fails(3, "it is a win for the player to move");
    }
    assert!(!sandbox.run("query 200x200@9:9 --any").err.contains("it is a win"));
}

#[test]
fn the_whole_atlas_is_drawn_with_a_colour_for_each_ray() {
    let chart = Sandbox::new().run("plot 3000x3000 --openings").ok();
    assert!(chart.len() < 1 << 20 && chart.matches("<path").count() >= 8 && chart.contains(">3000<"));
}

#[test]
fn the_edition_has_the_checksum_of_the_data_files_and_can_be_cited() {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut files: Vec<_> = std::fs::read_dir(root.join("data")).unwrap().map(|entry| entry.unwrap().path()).collect();
    files.retain(|path| !path.ends_with("checks.csv"));
    files.sort();
    let bytes: Vec<u8> = files.iter().flat_map(|path| std::fs::read(path).unwrap()).collect();
    let checksum = format!("{:08x}", crc32fast::hash(&bytes));
    let sandbox = Sandbox::new();
    let info = sandbox.json("info");
    assert_eq!(info["data_checksum"], checksum);
    let edition = format!("edition {}, checksum {checksum}", info["data_edition"]);
    assert!(["--version", "-V", "info"].iter().all(|command| sandbox.run(command).ok().contains(&edition)));
    let citation = std::fs::read_to_string(root.join("CITATION.cff")).unwrap();
    assert!(citation.lines().any(|line| line == concat!("version: ", env!("CARGO_PKG_VERSION"))));
}
