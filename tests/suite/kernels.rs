//! Every kernel on every back end against the naive solvers, with tiles so small that they cross every boundary.

use chompdb::{Database, Detail, Move, Outcome, Position, Source, internals::Setup};

use crate::{
    naive,
    support::{Sandbox, joined, position, rows, solve},
};

/// Runs `check` on a fresh database for each setup.
fn on_every_setup(mut check: impl FnMut(&Database, Setup)) {
    for setup in Setup::all().unwrap() {
        let sandbox = Sandbox::new();
        check(&sandbox.open_with(setup), setup);
    }
}

fn exported(database: &Database, board: &str, detail: Detail) -> Vec<(Position, u64)> {
    database.export(&position(board), detail).unwrap().map(Result::unwrap).collect()
}

fn check_board(database: &Database, values: &hashbrown::HashMap<naive::Rows, u64>, detail: Detail, context: &str) {
    for (index, (lengths, &value)) in values.iter().enumerate() {
        let position = rows(lengths);
        assert_eq!(database.probe(&position).unwrap() == Outcome::Loss, value == 0, "{position} {context}");
        if detail == Detail::Grundy {
            assert_eq!(database.grundy(&position).unwrap(), value, "{position} {context}");
        }
        if index % 53 == 0 {
            let answer = database.query(&position, detail).unwrap();
            let options: Vec<_> =
                naive::bites(*lengths).map(|(cell, left)| (Move::Cell(cell), values[&left])).collect();
            let winning: Vec<_> =
                options.iter().filter(|option| option.1 == 0).map(|option| option.0.clone()).collect();
            assert_eq!((answer.source, answer.winning_moves), (Source::Table, winning), "{position} {context}");
            assert_eq!(answer.move_values, (detail == Detail::Grundy).then_some(options));
        }
    }
}

#[test]
fn every_back_end_that_the_cpu_has_is_tested() {
    let tested: Vec<&str> = Setup::all().unwrap().into_iter().map(Setup::back_end).collect();
    assert!(tested.contains(&"portable"));
    #[cfg(target_arch = "x86_64")]
    for (name, is_there) in
        [("avx2", is_x86_feature_detected!("avx2")), ("avx512", is_x86_feature_detected!("avx512vbmi2"))]
    {
        assert_eq!(tested.contains(&name), is_there, "{name}");
    }
}

#[test]
fn every_back_end_passes_its_self_test() {
    assert!(Setup::all().unwrap().into_iter().all(Setup::passes_self_test));
}

#[test]
fn both_2d_kernels_equal_the_naive_solver() {
    for (height, width) in [(9, 9), (3, 70), (5, 20), (6, 13), (2, 250), (11, 6), (7, 11)] {
        let board = format!("{height}x{width}");
        let values = naive::board(height, width);
        for setup in
            Setup::all().unwrap().into_iter().flat_map(|setup| [setup.use_fibres(false), setup.use_fibres(true)])
        {
            let sandbox = Sandbox::new();
            let database = sandbox.open_with(setup);
            solve(&database, &board, Detail::Outcome);
            check_board(&database, &values, Detail::Outcome, &format!("{setup:?}"));
            let stats = database.stats(&position(&board), Detail::Outcome).unwrap();
            let losses = values.values().filter(|&&value| value == 0).count();
            assert_eq!((stats.positions as usize, stats.p_positions as usize), (values.len(), losses));
            assert_eq!(exported(&database, &board, Detail::Outcome).len(), losses);
        }
    }
}

#[test]
fn grundy_values_equal_the_naive_solver_also_past_255() {
    for (height, width) in [(9, 9), (5, 20), (3, 140)] {
        let board = format!("{height}x{width}");
        let values = naive::board(height, width);
        let most = values.values().copied().max();
        assert_eq!(most > Some(255), width == 140);
        on_every_setup(|database, setup| {
            solve(database, &board, Detail::Grundy);
            check_board(database, &values, Detail::Grundy, &format!("{setup:?}"));
            assert_eq!(database.stats(&position(&board), Detail::Grundy).unwrap().max_grundy, most);
        });
    }
}

#[test]
fn both_grundy_kernels_equal_the_naive_solver_on_few_rows() {
    for (height, width) in [(2, 250), (3, 100), (4, 36), (6, 13)] {
        let board = format!("{height}x{width}");
        let values = naive::board(height, width);
        let mut first = None;
        for setup in
            Setup::all().unwrap().into_iter().flat_map(|setup| [setup.use_fibres(false), setup.use_fibres(true)])
        {
            let sandbox = Sandbox::new();
            let database = sandbox.open_with(setup);
            solve(&database, &board, Detail::Grundy);
            check_board(&database, &values, Detail::Grundy, &format!("{setup:?}"));
            let openings: Vec<_> =
                database.openings(&position(&board), Detail::Grundy).unwrap().map(Result::unwrap).collect();
            let summary = (database.stats(&position(&board), Detail::Grundy).unwrap(), openings);
            assert_eq!(*first.get_or_insert_with(|| summary.clone()), summary, "{setup:?}");
        }
    }
}

#[test]
fn the_fibre_kernel_has_the_recorded_digests_on_seven_and_eight_rows() {
    for board in ["7x66", "8x30"] {
        let sandbox = Sandbox::new();
        let bundled = Database::without_tables().unwrap();
        let database = sandbox.open_with(Setup::all().unwrap().pop().unwrap().use_fibres(true));
        solve(&database, board, Detail::Outcome);
        let facts = |database: &Database| {
            let openings =
                database.openings(&position(board), Detail::Outcome).unwrap().map(|row| row.unwrap().winning_moves);
            (database.stats(&position(board), Detail::Outcome).unwrap().digest, openings.collect::<Vec<_>>())
        };
        assert_eq!(facts(&database), facts(&bundled));
    }
}

#[test]
fn a_database_grown_in_steps_equals_the_naive_solver() {
    let boards = [naive::board(8, 11), naive::board(3, 70)];
    for detail in [Detail::Outcome, Detail::Grundy] {
        let sandbox = Sandbox::new();
        let steps = ["2x3", "4x4", "3x9", "7x7", "6x10", "3x30", "8x11", "3x69", "3x70"];
        for (step, board) in steps.into_iter().enumerate() {
            solve(&sandbox.open_with(Setup::all().unwrap()[0].use_fibres(step % 2 == 0)), board, detail);
        }
        boards.iter().for_each(|values| check_board(&sandbox.open(), values, detail, "after growing"));
    }
}

#[test]
fn value_zero_is_a_loss_on_all_of_14x14() {
    let [wins, values] = [Detail::Outcome, Detail::Grundy].map(|detail| {
        let sandbox = Sandbox::new();
        solve(&sandbox.open(), "14x14", detail);
        (exported(&sandbox.open(), "14x14", Detail::Outcome), sandbox.json("stats 14x14")["digest"].clone())
    });
    assert!(wins == values && wins.0.len() == 256_366);
}

#[test]
fn the_fibre_and_the_grid_kernel_agree_on_6x93() {
    let [grid, strip] = [false, true].map(|use_fibres| {
        let sandbox = Sandbox::new();
        solve(&sandbox.open_with(Setup::all().unwrap().pop().unwrap().use_fibres(use_fibres)), "6x93", Detail::Outcome);
        sandbox.run("verify --deep --sample 3000").ok();
        (sandbox.json("stats 6x93"), sandbox.run("openings 6x93").ok())
    });
    assert_eq!(grid, strip);
}

/// Checks every position of the first setup's tables, and that the other setups' tables hold the same.
fn check_poset(board: &str, poset: &naive::Poset, moves: &[Move]) {
    let values = poset.values();
    let whole = position(board);
    for detail in [Detail::Outcome, Detail::Grundy] {
        let mut first = None;
        on_every_setup(|database, setup| {
            solve(database, board, detail);
            let content = (exported(database, board, detail), database.stats(&whole, detail).unwrap());
            if let Some(first) = &first {
                return assert!(*first == content, "{board} {setup:?}");
            }
            let losses = values.values().filter(|&&value| value == 0).count();
            assert_eq!(
                (content.1.positions as usize, content.1.p_positions as usize),
                (values.len(), losses),
                "{board}"
            );
            let expected = values.iter().filter(|(_, value)| detail == Detail::Grundy || **value == 0);
            let play =
                |set: u128| poset.bites_to(set).iter().fold(whole.clone(), |left, &e| left.play(&moves[e]).unwrap());
            let plain = |position: &Position| position.moves().unwrap();
            let stored: hashbrown::HashMap<_, _> =
                content.0.iter().map(|(position, value)| (fingerprint(&plain(position)), *value)).collect();
            assert_eq!(stored.len(), expected.clone().count(), "{board}");
            for (&set, value) in expected {
                let mut left: Vec<Move> = poset.options(set).map(|(element, _)| moves[element].clone()).collect();
                left.sort();
                assert_eq!(stored.get(&fingerprint(&left)), Some(value), "{}", play(set));
            }
            for (&set, &value) in values.iter().step_by(1 + values.len() / 2000) {
                let answer = database.query(&play(set), detail).unwrap();
                let mut winning: Vec<_> =
                    poset.options(set).filter(|(_, left)| values[left] == 0).map(|(e, _)| moves[e].clone()).collect();
                winning.sort();
                assert_eq!((answer.source, answer.winning_moves), (Source::Table, winning), "{}", answer.position);
                assert_eq!(answer.grundy, (detail == Detail::Grundy).then_some(value));
            }
            first = Some(content);
        });
    }
}

fn fingerprint(moves: &[Move]) -> u64 {
    use std::hash::BuildHasher;
    std::hash::BuildHasherDefault::<std::hash::DefaultHasher>::default().hash_one(moves)
}

#[test]
fn boxes_equal_the_naive_solver() {
    for sides in
        [&[4, 4, 4][..], &[4, 2, 3], &[3, 3, 5], &[3, 3, 7], &[2, 2, 25], &[3, 4, 4], &[2, 2, 2, 3], &[2, 2, 2, 2, 2]]
    {
        let (poset, cells) = naive::Poset::of_box(sides);
        check_poset(&joined(sides, "x"), &poset, &cells.into_iter().map(Move::Cell).collect::<Vec<_>>());
    }
}

#[test]
fn seeded_random_posets_equal_the_naive_solver() {
    let sandbox = Sandbox::new();
    let mut rng = fastrand::Rng::with_seed(5);
    for _ in 0..25 {
        let len = rng.usize(2..26);
        let mut above: Vec<u32> = (0..len).map(|element| 1 << element).collect();
        let mut lines: Vec<String> = (0..len).map(|element| format!("poison < é{element}")).collect();
        for (a, b) in (0..len).rev().flat_map(|a| (a + 1..len).map(move |b| (a, b))).filter(|_| rng.f32() < 0.18) {
            above[a] |= above[b];
            lines.push(format!("é{a} < é{b}"));
        }
        rng.shuffle(&mut lines);
        sandbox.write("random", lines.join("\n"));
        let moves: Vec<Move> = (0..len).map(|element| Move::Element(format!("é{element}"))).collect();
        let poset = naive::Poset::new(len, |a, b| above[a] >> b & 1 == 1);
        check_poset(&format!("poset:{}", sandbox.path("random").display()), &poset, &moves);
    }
}

#[test]
fn the_poset_kernel_agrees_with_the_2d_kernel_on_12x12() {
    let sandbox = Sandbox::new();
    let chain = |cell: fn(u32, u32) -> String| (1..=12).map(move |a| joined((1..=12).map(|b| cell(a, b)), " < "));
    sandbox.write("grid", joined(chain(|a, b| format!("{a}:{b}")).chain(chain(|a, b| format!("{b}:{a}"))), "\n"));
    sandbox.run("solve poset:grid 12x12").ok();
    let as_rows = sandbox
        .feed("query --file - --format json", sandbox.run("export poset:grid").ok().replace("poset:grid", "12x12"));
    assert!(as_rows.lines().iter().all(|answer| answer["outcome"] == "loss"));
    assert_eq!(as_rows.lines().len(), sandbox.json("stats 12x12")["p_positions"]);
    sandbox.run("solve poset:grid 12x12 --grundy").ok();
    assert_eq!(sandbox.json("stats poset:grid")["histogram"], sandbox.json("stats 12x12")["histogram"]);
}

#[test]
fn the_digest_depends_only_on_the_losses() {
    for (board, enclosing) in [
        ("5x7", ["7x5", "9x9", "7x12 --grundy", "5x200 --openings-only", "2x5x7"]),
        ("2x3x4", ["4x2x3", "4x4x4", "3x3x4 --grundy", "2x3x4 --openings-only", "2x2x3x4"]),
    ] {
        let digests = enclosing.map(|solved| {
            let sandbox = Sandbox::new();
            sandbox.run(&format!("solve {solved}")).ok();
            let stats = sandbox.json(&format!("stats {board}"));
            assert_eq!(stats["source"], "table");
            (stats["digest"].clone(), stats["p_positions"].clone())
        });
        assert!(digests.iter().all(|digest| *digest == digests[0]), "{digests:?}");
    }
}

#[test]
fn the_cuts_for_many_threads_give_the_same_tables() {
    for (board, detail) in [
        ("9x10", Detail::Outcome),
        ("3x2200", Detail::Outcome),
        ("4x200", Detail::Outcome),
        ("7x9", Detail::Grundy),
        ("3x150", Detail::Grundy),
        ("14x15@4:4", Detail::Outcome),
    ] {
        let board = position(board);
        let is_long = board.sides()[1] > 100;
        let setup = Setup::all().unwrap()[0].use_fibres(is_long);
        let [coarse, finer, finest] = [1, 16, 64].map(|threads| {
            let sandbox = Sandbox::new();
            let database = sandbox.open_with(setup.cut_for(threads));
            let options = chompdb::SolveOptions::default().detail(detail).shape(true).threads(threads);
            database.solve(&board, &options, |_| std::ops::ControlFlow::Continue(())).unwrap();
            (database.stats(&board, detail).unwrap(), plans(&sandbox))
        });
        assert!(coarse.0 == finer.0 && coarse.0 == finest.0, "{board}");
        assert_ne!(coarse.1, finest.1, "{board} has only one cut");
    }
}

/// What each index says of the tiling of its volume.
fn plans(sandbox: &Sandbox) -> Vec<Vec<u8>> {
    let indexes = sandbox.files("db").into_iter().filter(|(path, _)| path.extension().unwrap() == "index");
    indexes.map(|(_, bytes)| bytes[24..32].to_vec()).collect()
}
