//! What the library offers besides queries.

use std::{error::Error as _, ops::ControlFlow};

use chompdb::{
    Database, Detail, ErrorKind, Move, Outcome, Position, SolveOptions, Source,
    internals::{cached_bytes, limit_cache},
};

use crate::{
    naive,
    support::{Sandbox, position, rows, solve},
};

#[test]
fn positions_are_built_from_numbers_and_give_them_back() {
    let flat = Position::from_rows([5, 3, 3, 0]).unwrap();
    let solid = Position::from_heights([[3, 2], [2, 0]]).unwrap();
    assert_eq!((&flat, &solid), (&position("5,3,3"), &position("3,2/2")));
    assert!(flat.rows().unwrap().eq([5, 3, 3]) && flat.heights().is_none() && solid.rows().is_none());
    assert_eq!(solid.heights().unwrap().map(Iterator::collect).collect::<Vec<Vec<u32>>>(), [vec![3, 2], vec![2]]);
    assert_eq!((Position::board(&[8, 10]).unwrap().to_string(), solid.sides()), ("8x10".to_owned(), vec![2, 2, 3]));
    let bad = [
        Position::from_rows([2, 3]),
        Position::from_rows([]),
        Position::from_heights([[1], [2]]),
        Position::board(&[3, 0]),
        Position::from_rows([u32::MAX]),
    ];
    assert!(bad.into_iter().all(|made| made.unwrap_err().kind() == ErrorKind::BadInput));
    let distinct: std::collections::HashSet<_> = ["2x3", "3,3", "3x2", "2x2x2@2:2:2", "2,2/2,1"].map(position).into();
    assert_eq!(distinct.len(), 3);
}

#[test]
fn an_error_has_the_system_s_error_as_its_source() {
    let sandbox = Sandbox::new();
    sandbox.write("file", "");
    let opened = Database::open(sandbox.path("file/db"));
    let error = opened
        .and_then(|database| database.solve(&position("3x3"), &SolveOptions::default(), |_| ControlFlow::Continue(())))
        .unwrap_err();
    let expected = std::fs::create_dir_all(sandbox.path("file/db")).unwrap_err();
    assert_eq!(error.source().unwrap().downcast_ref::<std::io::Error>().unwrap().kind(), expected.kind());
    assert!("3,5".parse::<Position>().unwrap_err().source().is_none());
}

#[test]
fn best_moves_lead_one_step_down_in_depth() {
    let database = Database::without_tables().unwrap();
    for text in ["5x7", "40,2,2", "2x3x3", "nim:3,4,5", "tokens:40,take=7,passes=2/1", "tokens:9,take=2,passes=0/2"] {
        let mut left = position(text);
        for depth in (1..=database.depth(&left).unwrap()).rev() {
            let options: Vec<u32> = left
                .moves()
                .unwrap()
                .iter()
                .map(|choice| database.depth(&left.play(choice).unwrap()).unwrap())
                .collect();
            let best = options.iter().filter(|&option| option % 2 == 0).min().or(options.iter().max());
            assert_eq!(
                (best, database.probe(&left).unwrap() == Outcome::Win),
                (Some(&(depth - 1)), depth % 2 == 1),
                "{left}"
            );
            left = left.play(&database.best_move(&left).unwrap().unwrap()).unwrap();
        }
        assert_eq!(database.best_move(&left).unwrap(), None);
    }
}

#[test]
fn sums_of_positions_with_too_many_moves_to_list_follow_the_theorems() {
    let database = Database::without_tables().unwrap();
    let value = |position: &Position| database.grundy(position).unwrap();
    for (large, other, count) in [
        ("3000000,2000001", "1x5", 1),
        ("2x3000000x1", "1x2000000", 1),
        ("2000000,1^1500000", "1x1000", 1),
        ("nim:0,5000000", "2x3", 1),
        ("tokens:9000002,take=2000000", "1x3", 1),
        ("tokens:9000002,take=2000000", "1x1500000", 1),
    ] {
        let parts = [position(large), position(other)];
        let sum = database.sum(&parts).unwrap();
        let in_large: Vec<&Move> =
            sum.winning_moves.iter().filter(|choice| choice.component == 1).map(|choice| &choice.r#move).collect();
        assert!(in_large.iter().all(|choice| value(&parts[0].play(choice).unwrap()) == value(&parts[1])), "{large}");
        assert_eq!(sum.outcome, Outcome::Win);
        assert_eq!(in_large.len(), count, "{large}: {in_large:?}");
    }
}

#[test]
fn values_of_four_bytes_are_stored_and_read() {
    let sandbox = Sandbox::new();
    solve(&sandbox.open(), "1x70000", Detail::Grundy);
    for length in [1, 256, 65_536, 65_537, 70_000] {
        let found = sandbox.open().evaluate(&Position::from_rows([length]).unwrap(), Detail::Grundy).unwrap();
        assert_eq!((found.grundy, found.source), (Some(u64::from(length) - 1), Source::Table));
    }
    assert_eq!(sandbox.open().stats(&position("1x70000"), Detail::Grundy).unwrap().histogram, Some(vec![1; 70_000]));
    assert!(
        sandbox
            .open()
            .export(&position("1x70000"), Detail::Grundy)
            .unwrap()
            .map(|entry| entry.unwrap().1)
            .eq(0..70_000)
    );
}

#[test]
fn answers_do_not_depend_on_the_room_in_the_cache() {
    let values = naive::board(6, 13);
    for detail in [Detail::Outcome, Detail::Grundy] {
        let held = [0, 600, 1 << 30].map(|room| {
            let sandbox = Sandbox::new();
            let mut database = sandbox.open();
            limit_cache(&mut database, room);
            solve(&database, "6x13", detail);
            for (lengths, &value) in values.iter().step_by(7) {
                let found = database.evaluate(&rows(lengths), detail).unwrap();
                assert_eq!(found.source, Source::Table);
                assert_eq!(found.outcome == Outcome::Loss, value == 0);
                assert_eq!(found.grundy, (detail == Detail::Grundy).then_some(value));
            }
            cached_bytes(&database).unwrap()
        });
        assert!(held[0] == 0 && held[1] <= 600 && held[2] > 600, "{held:?}");
    }
}

#[test]
fn divisors_of_numbers_that_are_hard_to_factor_have_the_right_sides() {
    for (number, sides) in [
        (3_215_031_751, &[2, 2, 2][..]),
        (3_825_123_056_546_413_051, &[2, 2, 2]),
        (65_521u64.pow(4), &[5]),
        (4_294_967_291u64.pow(2), &[3]),
        (u64::MAX, &[2; 7]),
        (u64::MAX - 58, &[2]),
        (1, &[]),
    ] {
        assert_eq!(position(&format!("divisors:{number}")).sides(), sides);
    }
}

#[test]
fn the_bundled_values_of_moves_are_those_of_a_table() {
    let sandbox = Sandbox::new();
    solve(&sandbox.open(), "11x19", Detail::Grundy);
    for board in ["10x19", "19x11"].map(position) {
        let bundled = Database::without_tables().unwrap().query(&board, Detail::Grundy).unwrap();
        let stored = sandbox.open().query(&board, Detail::Grundy).unwrap();
        assert_eq!([bundled.source, stored.source], [Source::Bundled, Source::Table]);
        assert!(bundled.move_values.is_some() && bundled.move_values == stored.move_values);
    }
}
