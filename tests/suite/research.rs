//! Slices, samples, pruning and the referee, against the naive solver.

use std::{collections::BTreeMap, fs};

use chompdb::{Detail, ExportOptions, Outcome, Position, SampleOptions, internals::Setup};
use serde_json::{Value, json};

use crate::{
    naive,
    support::{Sandbox, joined, position, rows, solve},
};

fn cells(position: &Position) -> u64 {
    position.moves().unwrap().len() as u64 + 1
}

#[test]
fn exports_of_2d_positions_select_what_the_naive_solver_does() {
    let values = naive::board(7, 9);
    let mut rng = fastrand::Rng::with_seed(16);
    let mut all: Vec<naive::Rows> = values.keys().copied().collect();
    all.sort();
    let inside = |a: &naive::Rows, b: &naive::Rows| a.iter().zip(b).all(|(a, b)| a <= b);
    for (stored, detail) in
        [(Detail::Outcome, Detail::Outcome), (Detail::Grundy, Detail::Outcome), (Detail::Grundy, Detail::Grundy)]
    {
        let sandbox = Sandbox::new();
        let database = sandbox.open_with(Setup::all().unwrap()[0]);
        solve(&database, "7x9", stored);
        for round in 0..120 {
            let outer = *rng.choice(&all).unwrap();
            let most = if round % 3 == 0 { rng.u64(..40) } else { 99 };
            let part = *rng.choice(&all[..if round % 2 == 0 { 60 } else { all.len() }]).unwrap();
            let options = ExportOptions::default().detail(detail).containing(rows(&part)).max_cells(most);
            let entries = database.export(&rows(&outer), options).unwrap().map(Result::unwrap);
            let mut found: Vec<_> =
                entries.map(|(position, value)| (position.rows().unwrap().collect::<Vec<_>>(), value)).collect();
            found.sort();
            let is_wanted = |own: &&naive::Rows| {
                inside(own, &outer)
                    && inside(&part, own)
                    && own.iter().sum::<u8>() as u64 <= most
                    && (detail == Detail::Grundy || values[*own] == 0)
            };
            let expected = all.iter().filter(is_wanted).map(|own| (rows(own).rows().unwrap().collect(), values[own]));
            assert!(found.into_iter().eq(expected), "{outer:?} {part:?} {most}");
        }
    }
}

#[test]
fn exports_of_other_games_select_by_moves() {
    let sandbox = Sandbox::new();
    let database = sandbox.open();
    solve(&database, "3x3x4", Detail::Grundy);
    for (outer, part, most) in [
        ("3x2x3@2:2:2", "1,1/1", 9),
        ("divisors:720@24", "divisors:6", 11),
        ("4x1x3@3:1:2", "2/1", 6),
        ("divisors:72", "divisors:4", 8),
    ] {
        let outer = position(outer);
        let part = position(part);
        let export = |options: ExportOptions| {
            database.export(&outer, options.detail(Detail::Grundy)).unwrap().map(Result::unwrap).collect::<Vec<_>>()
        };
        let mut expected = export(ExportOptions::default());
        let mut reachable = std::collections::HashSet::new();
        let mut stack = vec![outer.clone()];
        while let Some(next) = stack.pop() {
            stack.extend(
                next.moves()
                    .unwrap()
                    .iter()
                    .map(|choice| next.play(choice).unwrap())
                    .filter(|left| reachable.insert(left.clone())),
            );
        }
        assert!(
            expected.len() == reachable.len() + 1
                && expected.iter().all(|(own, value)| database.grundy(own).unwrap() == *value)
        );
        expected.retain(|(own, _)| {
            cells(own) <= most && part.moves().unwrap().iter().all(|choice| own.play(choice).is_ok())
        });
        assert!(
            !expected.is_empty()
                && export(ExportOptions::default().containing(part.clone()).max_cells(most)) == expected,
            "{outer}"
        );
    }
    sandbox.run("export 3x3x3 --containing 2,2").fails(2, "same game");
    sandbox.run("export 3x3x3 --wide").fails(2, "2D");
    assert_eq!(sandbox.run("export 40,3,2,1^30 --max-cells 3").ok(), "1\n2,1\n");
}

#[test]
fn wide_rows_are_integers_and_read_back() {
    let sandbox = Sandbox::new();
    let exported = sandbox.run("export 5,5,2 --containing 2,2 --wide --format csv").ok();
    assert_eq!(exported, "row1,row2,row3,cells\n3,2,0,5\n2,2,1,5\n4,3,0,7\n5,4,0,9\n4,2,2,8\n5,3,2,10\n");
    assert_eq!(sandbox.feed("query --file -", exported).ok().matches("loss").count(), 6);
    assert_eq!(sandbox.json("export 2x2 --grundy --wide"), json!({"row1": 1, "row2": 0, "cells": 1, "grundy": 0}));
}

#[test]
fn counts_by_cells_and_by_length_add_up() {
    let sandbox = Sandbox::new();
    sandbox.run("solve 3x3x4").ok();
    for board in ["6x6", "8x5", "1x4", "2x3x3", "3x4", "subsets:4"] {
        let mut expected = BTreeMap::<u64, [u64; 2]>::new();
        for (own, value) in chompdb::Database::without_tables()
            .unwrap()
            .export(&position(board), Detail::Grundy)
            .unwrap()
            .map(Result::unwrap)
        {
            let [positions, losses] = expected.entry(cells(&own)).or_default();
            (*positions, *losses) = (*positions + 1, *losses + u64::from(value == 0));
        }
        let expected = expected
            .iter()
            .map(|(cells, [positions, losses])| json!({"cells": cells, "positions": positions, "p_positions": losses}));
        assert!(expected.eq(sandbox.run(&format!("stats {board} --by cells --format json")).lines()), "{board}");
    }
    for (rows, columns, flag) in [(5, 8, ""), (8, 5, ""), (6, 6, "--openings-only"), (4, 7, "--grundy")] {
        let sandbox = Sandbox::new();
        sandbox.run(&format!("solve {rows}x{columns} {flag}")).ok();
        let each = (1..=columns).map(|length| sandbox.json(&format!("stats {rows}x{length}")));
        assert!(each.eq(sandbox.run(&format!("stats {rows}x{columns} --by length --format json")).lines()));
    }
    // OEIS A029899, by S. A. Irvine (CC BY-SA 4.0), and Padhi's count.
    let by_length = |board| sandbox.run(&format!("stats {board} --by length --format json")).lines();
    assert_eq!([10, 200].map(|length| by_length("3x400")[length - 1]["p_positions"].clone()), [29, 7108]);
    assert_eq!(by_length("10x42")[41]["p_positions"], 107_342_199);
}

#[test]
fn samples_are_uniform_and_the_same_from_any_tables() {
    for (board, enclosing) in [("4x4", "6x7"), ("5x3", "2x3x5"), ("2x2x3", "3x3x4")] {
        let bare = Sandbox::new();
        let tiny = Sandbox::new();
        let other = Sandbox::new();
        solve(&tiny.open_with(Setup::all().unwrap()[0]), board, Detail::Outcome);
        solve(&other.open(), enclosing, Detail::Grundy);
        let database = bare.open();
        let board = position(board);
        let stats = database.stats(&board, Detail::Outcome).unwrap();
        for balanced in [false, true] {
            let options = SampleOptions::new(20_000, 3).balanced(balanced);
            let draw = |sandbox: &Sandbox| {
                sandbox.open().sample(&board, &options).unwrap().map(Result::unwrap).collect::<Vec<_>>()
            };
            let drawn = draw(&bare);
            let mut counts = hashbrown::HashMap::<Position, f64>::new();
            assert!(drawn == draw(&tiny) && drawn == draw(&other), "{board}");
            drawn.iter().for_each(|own| *counts.entry(own.clone()).or_default() += 1.0);
            assert_eq!(counts.len() as u128, stats.positions);
            for (own, count) in &counts {
                let all = stats.positions as f64;
                let losses = stats.p_positions as f64;
                let rivals = if database.probe(own).unwrap() == Outcome::Loss { losses } else { all - losses };
                let expected = if balanced { 10_000.0 / rivals } else { 20_000.0 / all };
                assert!((count - expected).abs() < 5.0 * expected.sqrt(), "{own}: {count} for {expected}");
            }
        }
    }
}

#[test]
fn sampled_rows_are_those_of_query_on_any_number_of_threads() {
    let sandbox = Sandbox::new();
    sandbox.run("solve 9x11").ok();
    let run = |flags: &str| sandbox.run(&format!("sample 9x11 --count 2000 --balanced --format json {flags}")).ok();
    let sample = run("--seed 5 --threads 1");
    assert!(sample == run("--seed 5 --threads 4") && sample != run("--seed 6"));
    assert!(
        sample.matches("loss").count() == 1000 && sample == sandbox.feed("query --file - --format json", &sample).ok()
    );
    assert_eq!(sample, sandbox.feed("query --file - --format json", run("--seed 5 --wide")).ok());
    sandbox.run("sample 9x11 --count 3 --balanced").fails(2, "even");
    sandbox.run("sample 1x1 --count 2 --balanced").fails(2, "no wins");
    sandbox.run("sample 30x31").fails(3, "chomp solve 30x31");
}

#[test]
fn known_openings_are_those_of_the_tables_and_the_records() {
    let sandbox = Sandbox::new();
    sandbox.run("solve 3x25 2x2x2x2 --grundy --openings-only").ok();
    let boards = |flags: &str| {
        sandbox
            .run(&format!("openings --known {flags} --format json"))
            .lines()
            .iter()
            .map(|row| row["board"].clone())
            .collect::<Vec<Value>>()
    };
    let all = sandbox.run("openings --known --format csv").ok();
    let valued = boards("--grundy");
    let several = all.lines().filter(|line| line.contains(' ')).map(|line| line.split(',').next().unwrap().to_owned());
    assert!(several.eq(boards("--min-moves 2").iter().map(|sides| joined(sides.as_array().unwrap(), "x"))));
    assert!(
        ["\n3x100000,", "\n23x23,", "\n2x25,", "\n5x6x6,", "\n2x2x2x2,"]
            .iter()
            .all(|board| all.matches(board).count() == 1)
    );
    assert!(
        [json!([3, 25]), json!([18, 18]), json!([2, 2, 2, 2])].iter().all(|board| valued.contains(board))
            && !valued.contains(&json!([4, 25]))
    );
}

#[test]
fn pruning_deletes_what_is_replaced_and_keeps_what_others_build_on() {
    let sandbox = Sandbox::new();
    for job in ["2x3x3", "3x6 --openings-only", "3x8", "5x7", "3x12", "3x3x4", "2x20 --grundy", "2x2x2 --grundy"] {
        sandbox.run(&format!("solve {job}")).ok();
    }
    fs::create_dir(sandbox.path("db/unfinished")).unwrap();
    sandbox.write("db/unfinished/wins-w06.0-7.0.blocks", "abandoned");
    let questions = ["stats 3x12", "stats 5x7", "stats 2x3x3", "openings 3x6", "query 2x2x2", "stats 2x20"];
    let before = sandbox.files("db");
    let answers = questions.map(|question| sandbox.run(question).ok());
    let prune = |flags: &str| {
        joined(
            sandbox
                .run(&format!("prune {flags} --format json"))
                .lines()
                .iter()
                .map(|row| row["volume"].as_str().unwrap().to_owned()),
            " ",
        )
    };
    let planned = prune("--dry-run");
    sandbox.run("prune --keep 9x9").fails(2, "not stored");
    assert!(sandbox.files("db") == before);
    assert_eq!(
        planned,
        "wins-w06.0-7 openings-wins-w03.0-6 openings-wins-w02.0-6 openings-wins-w01.0-6 wins-box-2x3x3.0-1"
    );
    assert!(prune("") == planned && questions.map(|question| sandbox.run(question).ok()) == answers);
    prune("--keep 4x6 2x2x2");
    let names: Vec<String> = sandbox
        .files("db")
        .keys()
        .filter_map(|path| Some(path.file_name()?.to_str()?.strip_suffix(".index")?.to_owned()))
        .collect();
    assert_eq!(
        names.join(" "),
        "grundy-box-2x2x2.0-1 grundy-w01.0-20 grundy-w02.0-20 wins-w01.0-8 wins-w02.0-8 wins-w03.0-8 wins-w04.0-7"
    );
    assert!(sandbox.json("verify --deep")["ok"] == true && !sandbox.path("db/unfinished").exists());
}

#[test]
fn pruning_waits_for_no_writer_and_survives_being_killed() {
    let sandbox = Sandbox::new();
    let mut rng = fastrand::Rng::with_seed(17);
    let running = sandbox.spawn("solve 5x6x6 --threads 1");
    crate::support::wait_until(|| sandbox.has_checkpoint());
    sandbox.run("prune").fails(1, "locked by another writer");
    drop(running);
    sandbox.run("prune").ok();
    let mut kills_in_time = 0;
    for round in 0..8 {
        sandbox.run("solve 8x9").ok();
        sandbox.run("solve 9x10").ok();
        sandbox.run("solve 10x11").ok();
        let whole = sandbox.files("db").len();
        let mut running = sandbox.spawn("prune --keep 2x3");
        let first_to_go = sandbox.path("db/wins-w10.0-11.index");
        while first_to_go.exists() && !running.has_ended() {
            std::thread::yield_now();
        }
        std::thread::sleep(std::time::Duration::from_micros(rng.u64(..=round * 1000)));
        drop(running);
        let left = sandbox.files("db").into_keys().filter(|path| path.extension().unwrap() != "lock").count();
        kills_in_time += u32::from((5..whole).contains(&left));
        sandbox.run("verify").ok();
        assert_eq!(sandbox.json("query 3,2")["source"], "table");
    }
    assert!(kills_in_time > 0, "every prune had ended before its kill");
}

#[test]
fn the_scatter_has_a_point_for_each_loss_of_a_third_row() {
    let sandbox = Sandbox::new();
    let losses = sandbox.run("export 200,200,40 --containing 40,40,40").ok().lines().count();
    for arguments in ["3x200 --third-row 40", "200,200,40"] {
        assert_eq!(sandbox.run(&format!("plot {arguments} --losses")).ok().matches("<circle").count(), losses);
    }
    assert!(sandbox.run("plot 3x200 --losses").ok().contains("The 7108 losses"));
    sandbox.run("plot 4x20 --losses").fails(2, "three rows");
}

/// Wine has no compiler to run.
#[cfg(unix)]
#[test]
fn the_referee_proves_a_true_list_and_rejects_any_change_of_one_line() {
    use std::process::Command;

    use crate::support::Ran;
    let sandbox = Sandbox::new();
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/referee.rs");
    assert!(fs::read_to_string(source).unwrap().lines().count() < 200);
    Ran::of(Command::new("rustc").arg(source).arg("-o").arg(sandbox.path("referee")), &[]).ok();
    let referee = |board: &str, list: &str| Ran::of(Command::new(sandbox.path("referee")).arg(board), list.as_bytes());
    for (board, openings) in
        [("8x10", " (4,9) (5,6)"), ("10x8", " (6,5) (9,4)"), ("7x7", " (2,2)"), ("1x5", " (1,2)"), ("1x1", "")]
    {
        assert!(
            referee(board, &sandbox.run(&format!("export {board}")).ok())
                .ok()
                .ends_with(&format!("openings:{openings}\n"))
        );
    }
    for (shape, ending) in [("25x26@3:3", "is a loss.\nwinning openings:\n"), ("6,6,3,1", "openings: (1,3)\n")] {
        let list = sandbox.run(&format!("export {shape}")).ok();
        assert!(referee(shape, &list).ok().ends_with(ending), "{shape}");
        referee(shape, &joined(list.lines().skip(1), "\n")).fails(1, "Rejected");
    }
    let list = sandbox.run("export 4x5").ok();
    let others = naive::board(4, 5)
        .keys()
        .map(|own| rows(own).to_string())
        .chain(["", "6", "1,2", "1,1,1,1,1", "x"].map(String::from))
        .collect::<Vec<_>>();
    others.iter().for_each(|other| referee("4x5", &format!("{list}{other}\n")).fails(1, "Rejected"));
    for (index, line) in list.lines().enumerate() {
        let rest = joined(list.lines().filter(|other| *other != line), "\n");
        referee("4x5", &rest).fails(1, "Rejected");
        others
            .iter()
            .skip(index)
            .step_by(17)
            .filter(|other| *other != line)
            .for_each(|other| referee("4x5", &format!("{rest}\n{other}\n")).fails(1, "Rejected"));
    }
}

#[test]
fn an_export_of_few_cells_solves_only_those() {
    let database = chompdb::Database::without_tables().unwrap();
    // OEIS A000041 counts the partitions, and A000219 the plane partitions.
    for (board, cells, count) in [("40x40", 40, 37_338), ("1000000000x1000000000", 30, 5604), ("20x20x20", 15, 6879)] {
        let rows = database.stats_by_cells(&position(board), Some(cells)).unwrap();
        assert_eq!((rows.len() as u64, rows[rows.len() - 1].positions), (cells, count), "{board}");
    }
    for (board, small, part, most) in [
        ("30x30", "7x9", "3,2", 26),
        ("9x9x9", "3x3x4", "2/1", 14),
        ("subsets:9", "subsets:9@5@6@7@8@9", "subsets:9", 9),
    ] {
        for detail in [Detail::Outcome, Detail::Grundy] {
            let small = position(small);
            let export = |outer: &Position, options: ExportOptions| -> std::collections::HashSet<_> {
                database.export(outer, options.detail(detail).max_cells(most)).unwrap().map(Result::unwrap).collect()
            };
            let moves = small.moves().unwrap();
            let is_small = |own: &Position| own.moves().unwrap().iter().all(|choice| moves.contains(choice));
            let mut few = export(&position(board), ExportOptions::default());
            few.retain(|(own, _)| is_small(own));
            assert!(few.len() > 10 && few == export(&small, ExportOptions::default()), "{board}");
            let containing = ExportOptions::default().containing(position(part));
            let mut few = export(&position(board), containing.clone());
            few.retain(|(own, _)| is_small(own));
            assert!(few == export(&small, containing), "{board}");
        }
    }
    assert_eq!(database.export(&position("19,1^14"), Detail::Grundy).unwrap().count(), 285);
}
