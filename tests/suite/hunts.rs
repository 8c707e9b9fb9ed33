//! Hunts for one opening, and answers that know only some of the winning moves. The hunted boards lie past the atlas.

use std::ops::ControlFlow;

use chompdb::{ErrorKind, HuntEvent, HuntOptions};
use serde_json::{Value, json};

use crate::support::{Sandbox, position, wait_until};

fn has_move(row: &Value, choice: &Value) -> bool {
    row["winning_moves"].as_array().unwrap().contains(choice)
}

#[test]
fn a_hunt_finds_the_known_openings_and_repeats_nothing() {
    let sandbox = Sandbox::new();
    let known = [("31x101", [2, 6]), ("106x32", [6, 2]), ("26x103", [2, 7]), ("2002x3003", [2, 3])];
    for (board, bite) in known {
        let row = sandbox.json(&format!("hunt {board}"));
        assert!(has_move(&row, &json!(bite)) && row["complete"] == false, "{row}");
        let answer = sandbox.json(&format!("query {board} --any"));
        assert_eq!([&answer["source"], &answer["winning_moves"]], [&json!("table"), &row["winning_moves"]]);
    }
    sandbox.run("query 31x101").fails(3, "--any for the winning moves that are known, row first: (2,6)");
    let before = sandbox.files("db");
    sandbox.run("hunt 101x31 32x106 3003x2002 8x10 1x1 2x99 50x50").ok();
    assert!(sandbox.files("db") == before && !sandbox.path("db/scratch").exists());
    assert_eq!(
        sandbox.json("hunt 10x8"),
        json!({"board": [10, 8], "winning_moves": [[6, 5], [9, 4]], "complete": true})
    );
    assert_eq!(sandbox.json("verify --deep")["ok"], true);
}

#[test]
fn every_opening_of_a_hunt_inside_a_board_leaves_a_loss() {
    let sandbox = Sandbox::new();
    let mut steps = 0;
    let options = HuntOptions::default().inside(true).max_disk(Some(20_000_000));
    let stop_after_some_steps = |event| {
        steps += u32::from(matches!(event, HuntEvent::Step(_)));
        if steps > 80 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let hunted = sandbox.open().hunt(&[position("40x140")], &options, stop_after_some_steps).unwrap();
    assert!(hunted.steps >= 80 && hunted.boards.len() >= 10, "{hunted:?}");
    assert_eq!(hunted.shortfall.unwrap().kind(), ErrorKind::Interrupted);
    let rows: Vec<Value> = hunted.boards.iter().map(|board| json!(board)).collect();
    assert!(rows.iter().any(|row| row["board"] == json!([31, 101])));
    for row in &rows {
        for choice in row["winning_moves"].as_array().unwrap() {
            let left = format!("{}x{}@{}:{}", row["board"][0], row["board"][1], choice[0], choice[1]);
            let solved = Sandbox::new().json(&format!("solve {left} --shape --openings-only"));
            assert_eq!(solved["outcome"], "loss", "{left}");
        }
    }
    let listed = sandbox.run("openings 40x140 --any --format json");
    let known = sandbox.run("openings --known --any --min-moves 1 --format json").lines();
    assert!(listed.status == Some(0) && listed.err.contains("left out"), "{}", listed.err);
    for listing in [listed.lines(), known] {
        for hunted in &rows {
            let row = listing.iter().find(|row| row["board"] == hunted["board"]).unwrap();
            assert_eq!([&row["winning_moves"], &row["complete"]], [&hunted["winning_moves"], &hunted["complete"]]);
        }
    }
    sandbox.run("openings 40x140").fails(3, "chomp solve 40x140 --openings-only");
    let chart = sandbox.run("plot 40x140 --openings").ok();
    assert!(
        ["8x10: (4,9) (5,6)<", "31x101: (2,6), and perhaps others<", ": open<"].iter().all(|mark| chart.contains(mark))
    );
}

#[test]
fn a_hunt_of_a_small_box_ends_with_what_a_search_finds() {
    let sandbox = Sandbox::new();
    for board in ["2x2x2x9", "2x10x2x2", "11x2x2x2"] {
        let all = sandbox.json(&format!("query {board} --db none"));
        let hunted = sandbox.json(&format!("hunt {board}"));
        let moves = hunted["winning_moves"].as_array().unwrap();
        assert!(!moves.is_empty() && moves.iter().all(|choice| has_move(&all, choice)), "{hunted}");
        assert!(hunted["complete"] == false || hunted["winning_moves"] == all["winning_moves"], "{hunted}");
    }
}

#[test]
fn a_budget_that_is_too_small_names_the_remedy() {
    let sandbox = Sandbox::new();
    sandbox.run("hunt 4000x4001 --for 1ms").fails(3, "--for");
    sandbox.run("hunt 100x101 --inside --max-disk 1").fails(3, "--max-disk");
    sandbox.run("hunt 5,3,2").fails(2, "not a full board");
    sandbox.run("hunt nim:3").fails(2, "chomp query");
    assert!(sandbox.json("hunt 4000x4001 --dry-run")["estimated_seconds"].is_number());
    sandbox.run("hunt 1000x1000x1000").fails(3, "more than 32768 cells");
    assert!(!sandbox.run("query 1000x1000x1000").err.contains("hunt"));
    assert!(sandbox.files("db").is_empty());
    let ran = sandbox.run("hunt 40x140 --inside --max-disk 30K");
    assert!(ran.ok().contains("raise --max-disk") && sandbox.json("info")["bytes"].as_u64() <= Some(30_000));
    #[cfg(unix)]
    crate::support::Ran::of(&mut sandbox.limited("-f 1", "hunt 2002x3003"), &[]).fails(1, "make room");
}

#[test]
fn an_interrupted_hunt_goes_on_from_what_it_has_learnt() {
    let sandbox = Sandbox::new();
    let running = sandbox.spawn("hunt 23x101 --threads 1");
    wait_until(|| {
        sandbox.files("db").keys().any(|path| path.extension().is_some_and(|extension| extension == "index"))
    });
    drop(running);
    assert!(has_move(&sandbox.json("hunt 23x101"), &json!([2, 8])));
    assert!(!sandbox.path("db/scratch").exists());
}

#[test]
fn a_partial_answer_is_given_only_on_request() {
    let sandbox = Sandbox::new();
    sandbox.run("query 31x101 --db mine").fails(3, "`chomp hunt 31x101 --db mine`");
    let answer = sandbox.json("query 31x101 --any");
    assert_eq!(
        [&answer["winning_moves"], &answer["complete"], &answer["source"]],
        [&json!([[2, 6]]), &json!(false), &json!("search")]
    );
    assert_eq!(sandbox.json("query 8x10 --any")["complete"], true);
    assert!(sandbox.json("query 8x10").get("complete").is_none());
    assert!(sandbox.run("query 30x31 --any --format csv").ok().ends_with(",bundled,false\n"));
    sandbox.run("query 30x31").fails(3, "--any for the winning moves that are known, row first: (3,3)");
    sandbox.run("query 5000x7001 --any").fails(3, "run `chomp hunt 5000x7001`");
    let shape = if cfg!(windows) { r#""200^3,3^197""# } else { "200^3,3^197" };
    sandbox.run("query 200x200@4:4 --db mine").fails(3, &format!("run `chomp solve {shape} --shape --db mine`"));
}

#[test]
fn a_complete_record_decides_the_positions_one_bite_away() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.json("query 10x42@5:36")["outcome"], "loss");
    assert_eq!(sandbox.json("query 42x10@36:5")["outcome"], "loss");
    assert_eq!(sandbox.json("query 10x42@5:35 --outcome-only")["outcome"], "win");
    assert!(has_move(&sandbox.json("query 10x42@6:37 --any"), &json!([5, 36])));
    sandbox.run("query 10x42@5:35").fails(3, "chomp solve");
}

#[test]
fn teaching_uses_partial_knowledge_and_says_so() {
    let sandbox = Sandbox::new();
    let game = sandbox.feed("play 30x31 --first engine", "2 2\nquit\n").ok();
    assert!(
        game.contains("perhaps not every one") && game.contains("plays (3,3)") && game.matches(" plays ").count() == 2
    );
    assert!(sandbox.feed("play 6x6x6 --first engine", "1 1 4\nquit\n").ok().contains("plays (2,2,2)"));
    let text = sandbox.run("explain 8x10").ok();
    assert!(text.contains("steals (5,6)") && text.contains("Play (5,6)."), "{text}");
    let explained = sandbox.json("explain 30x31");
    assert_eq!(
        [&explained["move"], &explained["complete"], &explained["replies_are_complete"]],
        [&json!([3, 3]), &json!(false), &json!(true)]
    );
    for command in ["explain 30x31", "plot 30x31"] {
        assert!(sandbox.run(command).ok().contains("others may win too"), "{command}");
    }
}
