//! Two rows of any length over a tail, against the tables.

use std::collections::BTreeMap;

use chompdb::{Database, Detail, Outcome, Position, Source};
use serde_json::json;

use crate::support::{Sandbox, position, solve};

fn stacked(first: u32, second: u32, tail: &[u32]) -> Position {
    Position::from_rows([first, second].iter().chain(tail).copied()).unwrap()
}

#[test]
fn every_pattern_is_what_the_tables_hold_well_past_its_start() {
    for (largest, board, length) in [(&[420][..], "3x1600", 1600), (&[9, 9], "4x500", 500), (&[4, 4, 4], "5x150", 150)]
    {
        let sandbox = Sandbox::new();
        let database = sandbox.open();
        solve(&database, board, Detail::Outcome);
        let mut by_tail = BTreeMap::<Vec<u32>, BTreeMap<u32, u32>>::new();
        for entry in database.export(&stacked(length, length, largest), Detail::Outcome).unwrap() {
            if let [first, second, ref tail @ ..] = entry.unwrap().0.rows().unwrap().collect::<Vec<_>>()[..] {
                by_tail.entry(tail.to_vec()).or_default().insert(second, first);
            }
        }
        for period in database.periods(largest).unwrap() {
            let tail = &period.tail[..];
            let losses = by_tail.remove(tail).unwrap_or_default();
            let Some(start) = period.start else {
                assert_eq!(
                    losses.last_key_value().map(|(&second, &first)| [first, second]),
                    period.last_loss,
                    "{tail:?}"
                );
                continue;
            };
            let expected = |second: u32| {
                second + period.offsets[(second + period.offsets.len() as u32 - start) as usize % period.offsets.len()]
            };
            let reach = length - period.offsets.iter().max().unwrap();
            assert!(
                reach > 2 * start && (start..reach).all(|second| losses[&second] == expected(second)),
                "{period:?}"
            );
            assert!(start == tail[0] || losses[&(start - 1)] != expected(start - 1), "{period:?}");
        }
    }
}

#[test]
fn the_periods_are_the_published_ones() {
    // OEIS A147983.
    let database = Database::without_tables().unwrap();
    let longer = database.periods(&[402]).unwrap().into_iter().filter(|period| period.offsets.len() > 1);
    assert!(longer.map(|period| period.tail[0]).eq([120, 400, 402]));
    assert_eq!([[6, 3], [9, 9]].map(|tail| database.period(&tail).unwrap().period), [Some(8), Some(16)]);
    let sandbox = Sandbox::new();
    assert_eq!(
        (&sandbox.json("period 0")["offsets"], &sandbox.json("period 1")["last_loss"]),
        (&json!([1]), &json!([2, 2]))
    );
    for bad in ["3,5", "3x3x3", "1000000", "300,300,300"] {
        assert_eq!(sandbox.run(&format!("period {bad}")).status, Some(2));
    }
}

#[test]
fn winning_moves_by_periodicity_are_those_of_the_tables() {
    let sandbox = Sandbox::new();
    let bare = Database::without_tables().unwrap();
    let mut rng = fastrand::Rng::with_seed(18);
    let stored = sandbox.open();
    ["3x900", "4x420"].iter().for_each(|board| solve(&stored, board, Detail::Outcome));
    for (tail, longest) in
        [(&[402][..], 900), (&[300], 900), (&[120], 900), (&[1], 900), (&[9, 9], 420), (&[6, 3], 420), (&[20, 7], 420)]
    {
        for round in 0..300 {
            let second = rng.u32(tail[0].max(256)..longest);
            let mut asked =
                stacked(rng.u32(second + 1..=longest).min(second + 1 + rng.u32(..2 * tail[0])), second, tail);
            if round % 2 == 1 {
                asked = Position::from_rows(
                    (0..longest).map(|column| asked.rows().unwrap().filter(|&length| length > column).count() as u32),
                )
                .unwrap();
            }
            let answer = bare.query(&asked, Detail::Outcome).unwrap();
            assert_eq!(
                (answer.source, answer.winning_moves),
                (Source::Theorem, stored.winning_moves(&asked).unwrap()),
                "{asked}"
            );
        }
    }
}

#[test]
fn rows_of_a_billion_are_answered_and_played() {
    let database = Database::without_tables().unwrap();
    assert_eq!(database.probe(&position("1000000,999998,2")).unwrap(), Outcome::Loss);
    for text in ["1000000000,999999000,1000", "1000000000,1000000000,5,3,1", "4^3,3^2,2^999999000,1^500"] {
        let answer = database.query(&position(text), Detail::Outcome).unwrap();
        assert_eq!((answer.source, answer.outcome), (Source::Theorem, Outcome::Win), "{text}");
        assert!(
            answer
                .winning_moves
                .iter()
                .all(|choice| database.probe(&answer.position.play(choice).unwrap()).unwrap() == Outcome::Loss)
        );
    }
    assert!(
        Sandbox::new().feed("play 1000000,999998,2", "2 500001\nquit\n").ok().contains("The engine plays (1,500003)")
    );
}

#[test]
fn the_rows_up_to_the_limit_are_printed_as_they_are_proved() {
    use std::{io::BufRead, process::Stdio};

    let sandbox = Sandbox::new();
    let mut command = sandbox.command("period 50000 --all --format csv");
    let mut running = crate::support::Running(crate::support::start(command.stdout(Stdio::piped())));
    let mut rows = std::io::BufReader::new(running.0.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert!(rows.nth(120).unwrap().starts_with("120,false,170,2,") && !running.has_ended());
    sandbox.run("period 60000").fails(2, "up to 50000");
}
