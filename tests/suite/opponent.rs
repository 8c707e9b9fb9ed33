//! The moves that the engine chooses, and what the terminal teaches.

use chompdb::{Database, Move, Outcome, Position};
use serde_json::json;

use crate::support::{Ran, Sandbox, position};

#[test]
fn a_query_gives_the_move_that_the_engine_would_play() {
    let sandbox = Sandbox::new();
    for (text, best) in
        [("4x5", json!([3, 3])), ("1", json!(null)), ("2,1", json!([1, 2])), ("tokens:6,take=3", json!(1))]
    {
        assert_eq!(sandbox.json(&format!("query {text} --best-move"))["best_move"], best, "{text}");
    }
    assert_eq!(sandbox.json("query 2x3 --best-move --xy --outcome-only")["best_move"], json!([3, 2]));
    let batch = sandbox.feed("query --file - --best-move --format csv", "2x3\n1\n").ok();
    assert!(batch.contains(",error,best_move\n2x3,win,2:3,,theorem,,2:3\n"), "{batch}");
    assert!(sandbox.run("query 5,3,2 --best-move").ok().contains("best move: ("));
}

#[test]
fn a_defence_without_depth_has_one_answer_and_leaves_a_long_game() {
    let database = Database::without_tables().unwrap();
    let cells = |position: &Position| position.moves().unwrap().len();
    for text in ["12x13@10:11", "13x16@5:6", "30x31@3:3"] {
        let lost = position(text);
        assert!(database.probe(&lost).unwrap() == Outcome::Loss);
        let after_reply = |choice: &Move| {
            let left = lost.play(choice).unwrap();
            let replies = database.winning_moves(&left).unwrap();
            (replies.len() == 1).then(|| cells(&left.play(&replies[0]).unwrap()))
        };
        let longest = lost.moves().unwrap().iter().filter_map(after_reply).max();
        let chosen = after_reply(&database.best_move(&lost).unwrap().unwrap());
        assert!(database.depth(&lost).is_some() || chosen == longest, "{text}: {chosen:?} {longest:?}");
    }
    assert!(database.depth(&position("12x13@10:11")).is_none());
}

#[test]
fn beyond_its_reach_the_engine_moves_to_a_proved_loss_or_says_that_it_guesses() {
    let database = Database::without_tables().unwrap();
    // A square less its far corner is too large to decide, but its hook is a loss.
    let proved = database.choose_move(&position("300x300@200:250@250:200")).unwrap();
    assert_eq!((proved.r#move, proved.is_guess), (Some(Move::Cell(vec![2, 2])), false));
    for text in ["500x601@400:400", "9x9x9@8:8:8"] {
        let guess = database.choose_move(&position(text)).unwrap();
        let left = position(text).play(&guess.r#move.unwrap()).unwrap();
        assert!(left.moves().unwrap().len() > 20, "{left}");
        assert_eq!(database.probe(&left).unwrap() == Outcome::Win, guess.is_guess, "{left}");
    }
    let game = Sandbox::new().feed("play 500x601", "400 400\n1 2\nquit\n").ok();
    assert!(game.contains("too large for the engine") && game.matches("That is a guess").count() == 1, "{game}");
    assert!(game.ends_with("The engine wins.\n"), "{game}");
}

#[test]
fn play_opens_with_the_rules_and_gives_the_reason_against_a_move() {
    let sandbox = Sandbox::new();
    sandbox.write("order", "a < b\na < c\n");
    for (game, rule, typed, reason) in [
        ("Baskin Robbins 31", "last token loses", "5", "the limit is 3"),
        ("Baskin Robbins 31", "1 to 3 tokens", "pass", "no pass"),
        ("tokens:2,take=3", "last token loses", "3", "has only 2"),
        ("Nim 3 4 5", "last stone loses", "9 from heap 2", "heap 2 has 4"),
        ("nim:3,4", "one heap", "3 1", "has 2 heaps"),
        ("3x4", "poison P loses", "5 1", "outside the 3x4"),
        ("3x4@2:2", "poison P loses", "3 3", "earlier move"),
        ("the divisors of 12", "name 1 loses", "5", "divides 12"),
        ("subsets:3", "empty set loses", "4", "{1,2,3}"),
        ("poset:order", "name a loses", "z", "nothing is called z"),
        ("graph6:Bw", "no move left loses", "7", "nothing is called 7"),
    ] {
        let transcript = sandbox.feed(&format!("play {game}"), format!("{typed}\nhelp\nquit\n")).ok();
        assert!(
            transcript.lines().next().unwrap().contains(rule) && transcript.matches(rule).count() == 2,
            "{transcript}"
        );
        assert!(transcript.contains(reason) && !transcript.contains("or pass"), "{transcript}");
    }
    assert!(sandbox.feed("play tokens:9,take=3,passes=1/1", "").ok().contains("from 1 to 3, or pass"));
    for typed in ["128 from heap 3", "Take 128 from Heap 3", "(3,128)"] {
        let transcript = sandbox.feed("play nim:1,2,131 --opponent human", format!("hint\n{typed}\n")).ok();
        assert!(transcript.contains("128 from heap 3") && transcript.contains("heap 3: ||| (3)"), "{transcript}");
    }
}

#[test]
fn explain_states_the_rule_of_a_counting_game() {
    let sandbox = Sandbox::new();
    let explain = |position: &str| sandbox.run(&format!("explain {position}")).ok();
    let nim = explain("nim:3,4,5");
    assert!(
        ["3 xor 4 xor 5 = 2", "odd number of heaps", "(heap,stones)"].iter().all(|words| nim.contains(words)),
        "{nim}"
    );
    assert!(explain("tokens:31,take=3").contains("1 modulo 4"));
    for count in 1..=6 {
        for passes in ["1/0", "2/0", "1/1", "1/2", "0/1"] {
            let game = format!("tokens:{count},take=2,passes={passes}");
            let answer = sandbox.json(&format!("query {game}"));
            let pass_wins = answer["winning_moves"].as_array().unwrap().contains(&json!("pass"));
            assert_eq!(
                explain(&game).contains("throws the win away"),
                answer["outcome"] == "win" && !pass_wins,
                "{game}"
            );
        }
    }
}

#[test]
fn a_box_is_drawn_by_layers_and_a_poset_with_its_order() {
    let sandbox = Sandbox::new();
    let drawn = sandbox.run("query 2,2/2,1").ok();
    assert!(
        drawn
            .contains("  2  # #       2  #\n  1  P #       1  # #\n     1 2          1 2\n     layer 1      layer 2\n"),
        "{drawn}"
    );
    assert!(sandbox.run("query 2x2x30").ok().contains("The poison is (1,1,1)"));
    let order = sandbox.run("query divisors:12").ok();
    assert!(order.contains("  * 12 is above 4, 6\n    4 is above 2\n") && order.contains("  P 1\n"), "{order}");
    let losses = sandbox.run("export divisors:12").ok();
    assert!(losses.contains("# left: 1 2 3\n") && losses.contains("# left: 1 2 3 4 6\n"), "{losses}");
    for flags in ["", "--grundy", "--format csv", "--format json --grundy"] {
        let exported = sandbox.run(&format!("export subsets:3 --containing subsets:3@1@2@3 {flags}")).ok();
        let read_back = sandbox.feed("query --file -", &exported).ok();
        assert_eq!(read_back.lines().count(), exported.lines().count() - usize::from(flags.contains("csv")));
    }
}

#[test]
fn a_spoken_name_is_read_alike_however_it_is_typed() {
    let sandbox = Sandbox::new();
    for (spoken, written) in [
        ("Baskin Robbins 31", "tokens:31,take=3"),
        ("BASKIN–ROBBINS (31)", "tokens:31,take=3"),
        ("BaskinRobbins31", "tokens:31,take=3"),
        ("the divisors of 720", "divisors:720"),
        ("Divisors-of-720", "divisors:720"),
        ("Nim(3,4,5)", "nim:3,4,5"),
        ("nim 3 4 5", "nim:3,4,5"),
        ("Nim [3, 4, 5]", "nim:3,4,5"),
        ("subsets of 4", "subsets:4"),
    ] {
        let expected = sandbox.run(&format!("query {written} --format json")).ok();
        let quoted = Ran::of(sandbox.command("query --format json").arg(spoken), &[]);
        let in_batch = sandbox.feed("query --file - --format json", spoken);
        for ran in [quoted, in_batch, sandbox.run(&format!("query {spoken} --format json"))] {
            assert_eq!(ran.ok(), expected, "{spoken}");
        }
    }
    assert_eq!(sandbox.run("query divisors of 12 2x3 --format json").lines().len(), 2);
}
