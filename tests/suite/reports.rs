//! Checks say what they checked, and hints and reports say what is true.

use chompdb::{ErrorKind, VerifyOptions};
use serde_json::{Value, json};

use crate::support::{Sandbox, joined, wait_until};

#[test]
fn each_pass_of_a_check_counts_its_own_work_to_the_end() {
    let sandbox = Sandbox::new();
    sandbox.run("solve 3x4 --grundy").ok();
    let positions = 4 + 10 + 20;
    for (options, last_pass) in [
        (VerifyOptions::default(), "checksums"),
        (VerifyOptions::default().sample(2, 0), "summaries"),
        (VerifyOptions::default().deep(true), "summaries"),
    ] {
        let mut last = None;
        let note = |progress: &chompdb::Progress| {
            last = Some((progress.pass, progress.done, progress.total));
            std::ops::ControlFlow::Continue(())
        };
        assert!(sandbox.open().verify_with(&options, note).unwrap().ok);
        assert_eq!(last, Some((Some(last_pass), positions, positions)));
    }
}

#[test]
fn a_directory_that_does_not_exist_is_not_sound() {
    let sandbox = Sandbox::new();
    for command in ["verify", "verify --deep", "prune", "solve --repair"] {
        sandbox.run(&format!("{command} --db typo")).fails(2, "no database at typo");
    }
    assert!(sandbox.run("verify").err.contains("no database at") && !sandbox.path("typo").exists());
    let verify = || sandbox.open().verify_with(&Default::default(), |_| std::ops::ControlFlow::Continue(()));
    assert_eq!(verify().unwrap_err().kind(), ErrorKind::BadInput);
    sandbox.run("solve 3x4").ok();
    assert!(verify().unwrap().ok);
    sandbox.write("db/wins-w02.0-4.0.blocks", "garbage in place of a table");
    let [error] = &verify().unwrap().problems[..] else { panic!("one file is damaged") };
    assert!(error.contains("wins-w02.0-4.0.blocks is damaged"));
}

#[test]
fn a_hint_quotes_the_cost_of_the_command_that_it_gives() {
    let sandbox = Sandbox::new();
    for question in
        ["stats 3x49999", "openings 27x28", "query 24,24,23^20", "export 21x21", "query 19x20 --grundy", "stats 6x6x7"]
    {
        let ran = sandbox.run(question);
        let (command, rest) = ran.err.split_once("`chomp ").and_then(|(_, rest)| rest.split_once('`')).expect(&ran.err);
        let planned = sandbox.run(&format!("{command} --dry-run")).ok();
        assert!(rest.contains(planned.trim().split_once(": ").unwrap().1), "{ran:?} against {planned}");
    }
    sandbox.run("stats 3x49999").fails(3, "`chomp solve 3x49999 --openings-only`");
}

#[test]
fn a_hopeless_game_gets_the_real_reason_and_no_advice_to_run_it() {
    let sandbox = Sandbox::new();
    sandbox.run("solve subsets:7").fails(1, "too tangled");
    for text in ["subsets:7", "subsets:40", "9x9x9", "999999999x1000000000"] {
        let error = sandbox.open().probe(&text.parse().unwrap()).unwrap_err();
        let message = error.to_string();
        assert!(
            error.solve_command().is_none() && !message.contains("run `") && !message.contains("years"),
            "{message}"
        );
    }
}

#[test]
fn a_dry_run_counts_what_an_interrupted_run_has_done() {
    let sandbox = Sandbox::new();
    let disk = || sandbox.json("solve 4x5x7 --dry-run")["estimated_disk_bytes"].as_u64().unwrap();
    let whole = disk();
    let running = sandbox.spawn("solve 4x5x7 --threads 1");
    wait_until(|| sandbox.has_checkpoint());
    drop(running);
    let done_bytes = sandbox.json("info")["bytes"].as_u64().unwrap();
    assert!((whole - disk()).abs_diff(done_bytes) <= 1);
}

#[test]
fn growing_can_be_foreseen_and_tells_new_boards_from_bundled_ones() {
    let sandbox = Sandbox::new();
    let foreseen = sandbox.run("solve --grow 2d --max-disk 1M --dry-run --format json").lines();
    let bytes: u64 = foreseen.iter().map(|row| row["estimated_disk_bytes"].as_u64().unwrap()).sum();
    assert!((500_000..=1_000_000).contains(&bytes) && !sandbox.path("db").exists(), "{bytes}");
    let report = sandbox.run("solve --grow 2d --max-disk 1M").ok();
    assert!(report.contains("; 0 go beyond the bundled records") && !report.contains("new"), "{report}");
    let added = Sandbox::new().run("solve --grow 2d --grundy --min-side 4 --max-disk 4M --format json").lines();
    assert!(added.len() > 50 && added.iter().all(|row| row["new"] == (row["board"][1].as_u64().unwrap() > 19)));
}

#[cfg(unix)]
#[test]
fn growing_names_the_board_that_it_leaves_unfinished() {
    let sandbox = Sandbox::new();
    let mut child = sandbox
        .with_ctrl_c("default", "solve --grow 3d --min-side 5 --threads 1")
        .stdout(std::process::Stdio::piped())
        .spawn()
        .unwrap();
    wait_until(|| sandbox.has_checkpoint());
    crate::support::signal("INT", child.id());
    let report = std::io::read_to_string(child.stdout.take().unwrap()).unwrap();
    assert!(!child.wait().unwrap().success() && report.contains("is unfinished; `chomp solve 5x5x"), "{report}");
}

#[test]
fn info_gives_the_boards_that_are_covered_and_each_table() {
    let sandbox = Sandbox::new();
    sandbox.write("diamond.txt", "a < b < d\na < c < d");
    for job in ["2x10 --openings-only", "2x200", "4x100 --openings-only", "poset:diamond.txt", "5x5 --grundy"] {
        sandbox.run(&format!("solve {job}")).ok();
    }
    let info = sandbox.json("info");
    let describe =
        |board: &Value| format!("{} {} {}", board["name"].as_str().unwrap(), board["grundy"], board["openings_only"]);
    assert_eq!(
        joined(info["boards"].as_array().unwrap().iter().map(describe), ", "),
        "2x200 false false, 3x3 false false, poset:diamond.txt false false, 5x5 true false, 4x100 false true"
    );
    let sizes = info["tables"].as_array().unwrap().iter().map(|table| table["bytes"].as_u64().unwrap());
    assert_eq!(info["bytes"], sizes.sum::<u64>());
}

#[test]
fn solving_never_makes_an_answer_poorer() {
    let sandbox = Sandbox::new();
    let questions =
        ["2x3 --grundy", "3x4 --grundy", "3x30 --grundy", "2x3x3 --grundy", "3x4", "3,3,1", "3x3 --outcome-only"];
    let ask = || questions.map(|question| sandbox.json(&format!("query {question}")));
    let mut before = ask();
    for job in ["3x4 --grundy --openings-only", "3x30 2x3x3 --grundy --openings-only", "2x3x3 --grundy", "5x6"] {
        sandbox.run(&format!("solve {job}")).ok();
        let after = ask();
        for (old, new) in before.iter().zip(&after) {
            let is_kept = |field| old[field].is_null() || old[field] == new[field];
            assert!(
                ["outcome", "winning_moves", "grundy", "move_values"].into_iter().all(is_kept),
                "{job}: {old} {new}"
            );
        }
        before = after;
    }
}

#[test]
fn depth_reaches_a_million_positions() {
    let sandbox = Sandbox::new();
    for (text, depth) in [
        // The loser nibbles, and the winner's one reply restores the shape.
        ("2x1400", Some(2799)),
        ("1000,1^999", Some(1998)),
        ("1x1000000", Some(1)),
        ("nim:999,999", Some(1996)),
        ("tokens:1000000,take=999", Some(1999)),
        ("3x100", None),
        ("11x11", Some(21)),
        ("3x179", None),
        ("3x3x8", None),
    ] {
        let found = sandbox.json(&format!("query {text} --depth"))["depth"].clone();
        assert!(
            depth.map_or(found.as_u64().is_some_and(|depth| depth % 2 == 1), |depth| found == json!(depth)),
            "{text}: {found}"
        );
    }
}

#[test]
fn the_model_times_its_tiles_and_counts_the_serial_part() {
    let model = Sandbox::new().json("bench --model 14x15");
    let figure = |name: &str| model[name].as_f64().unwrap();
    assert!(figure("timed_tile_seconds") > 0.0 && figure("serial_seconds") > 0.0, "{model}");
    assert_eq!(figure("timed_tile_seconds"), figure("tile_seconds"));
    let work = figure("serial_seconds") + figure("tile_seconds");
    assert!(figure("one_thread_seconds") <= work && figure("critical_path_seconds") < figure("tile_seconds"));
    assert!((figure("serial_share") - figure("serial_seconds") / work).abs() < 1e-9, "{model}");
    // No tile waits for a core, so only the serial part and the critical path are left.
    let expected = figure("one_thread_seconds") / (figure("serial_seconds") + figure("critical_path_seconds"));
    assert!((figure("speed_up_on_4096_cores") - expected).abs() < 0.06, "{model}");
    assert!(Sandbox::new().json("bench --model 4x4x4 --grundy")["bytes_read"].as_f64().unwrap() > 0.0);
    Sandbox::new().run("bench --model 30x30").fails(2, "too large to model");
}
