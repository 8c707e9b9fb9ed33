//! The rules of Windows: its paths, and files that others hold open.

use std::{fs, os::windows::fs::OpenOptionsExt};

use chompdb::Detail;

use crate::support::{Ran, Sandbox, position};

/// As an editor or a backup program opens a file: others may only read it.
fn hold(sandbox: &Sandbox, name: &str) -> fs::File {
    const SHARE_READ: u32 = 1;
    fs::OpenOptions::new().read(true).share_mode(SHARE_READ).open(sandbox.path(name)).unwrap()
}

#[test]
fn a_path_with_a_drive_is_a_path_in_a_position_and_in_a_batch() {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.path("new games")).unwrap();
    sandbox.write(r"new games\tiara.txt", "a < b < d\r\na < c < d\r\n");
    let path = sandbox.path(r"new games\tiara.txt").display().to_string();
    assert_eq!(&path[1..3], r":\");
    let lines = format!("poset:{path}\r\nposet:\"{path}\"\r\nposet:{path}@d\r\n");
    let batch = sandbox.feed("query --file - --format json", &lines).lines();
    assert!(batch.iter().map(|row| &row["outcome"]).eq(["win", "win", "loss"]), "{batch:?}");
    for (line, row) in lines.lines().zip(&batch) {
        assert_eq!(Ran::of(sandbox.command("query --format json").arg(line), &[]).lines()[0], *row);
    }
}

#[test]
fn pruning_says_what_it_cannot_delete_yet_and_leaves_a_whole_database() {
    for file in ["index", "0.blocks"] {
        let sandbox = Sandbox::new();
        sandbox.run("solve 6x7").ok();
        let held = hold(&sandbox, &format!("db/wins-w05.0-7.{file}"));
        let ran = sandbox.run("prune --keep 2x3");
        ran.fails(1, "close the program that has it open");
        ran.fails(1, "the database is whole");
        sandbox.run("verify --deep").ok();
        assert_eq!(sandbox.json("query 7,5,3,2")["source"], "table");
        drop(held);
        sandbox.run("prune --keep 2x3").ok();
        assert_eq!(sandbox.files("db").len(), 4);
    }
}

#[test]
fn a_reader_stops_neither_a_repair_nor_a_later_solve() {
    let sandbox = Sandbox::new();
    sandbox.run("solve 6x9").ok();
    let reader = sandbox.open();
    let ask = || reader.query(&position("9,8,7,5,3"), Detail::Outcome).unwrap().winning_moves;
    let moves = ask();
    sandbox.write("db/wins-w05.0-9.index", "garbage in place of a table");
    sandbox.run("solve --repair").ok();
    assert_eq!(ask(), moves);

    // The reader's files may have to wait, but their names are free.
    let pruned = sandbox.run("prune --keep 2x3");
    assert!(pruned.status == Some(0) || pruned.err.contains("prune again"), "{pruned:?}");
    sandbox.run("solve 6x9").ok();
    assert_eq!(ask(), moves);
    drop(reader);
    sandbox.run("prune").ok();
    assert!(sandbox.json("verify --deep")["ok"] == true && sandbox.files("db").len() == 12);
}

#[test]
fn a_file_that_cannot_be_replaced_yet_costs_no_work() {
    let sandbox = Sandbox::new();
    sandbox.run("solve 6x9").ok();
    sandbox.write("db/wins-w05.0-9.0.blocks", "garbage in place of a table");
    let held = hold(&sandbox, "db/wins-w05.0-9.0.blocks");
    sandbox.run("solve --repair").fails(1, "close the program that has it open");
    drop(held);
    assert_eq!(sandbox.json("solve 6x9")["computed_positions"], 0);
    sandbox.run("verify --deep").ok();
}
