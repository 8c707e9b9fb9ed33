//! Theorems, searches, sums and the token games, against the rules.

use chompdb::{Database, Detail, ErrorKind, Move, Outcome, Position, Source};
use hashbrown::HashMap;
use serde_json::json;

use crate::{
    naive,
    support::{Sandbox, joined, position, rows},
};

#[test]
fn answers_without_tables_equal_the_naive_solver() {
    let database = Database::without_tables().unwrap();
    let mut sources = std::collections::BTreeSet::new();
    for values in [naive::board(2, 45), naive::board(16, 2), naive::board(6, 7), naive::board(3, 24)] {
        for (lengths, &value) in &values {
            let winning: Vec<_> =
                naive::bites(*lengths).filter(|(_, left)| values[left] == 0).map(|bite| Move::Cell(bite.0)).collect();
            let [plain, full] =
                [Detail::Outcome, Detail::Grundy].map(|detail| database.query(&rows(lengths), detail).unwrap());
            assert_eq!(
                (&plain.winning_moves, &full.winning_moves, full.grundy),
                (&winning, &winning, Some(value)),
                "{lengths:?}"
            );
            sources.insert(plain.source);
        }
    }
    assert!(sources.into_iter().eq([Source::Theorem, Source::Bundled, Source::Search]));
}

#[test]
fn huge_positions_are_answered_or_sent_to_solve() {
    let sandbox = Sandbox::new();
    for (text, moves) in [
        ("1000000000x1000000000", json!([[2, 2]])),
        ("2x1000000000", json!([[2, 1_000_000_000]])),
        ("1000000000,1^999999999", json!([])),
        ("1x1x1000000000", json!([[1, 1, 2]])),
    ] {
        assert_eq!(sandbox.json(&format!("query {text}"))["winning_moves"], moves);
    }
    let thin = sandbox.json("query 40,3,2,1^30");
    assert_eq!((&thin["source"], &thin["outcome"]), (&json!("search"), &json!("win")));
    let bite = joined(thin["winning_moves"][0].as_array().unwrap(), ":");
    assert_eq!(sandbox.json(&format!("query 40,3,2,1^30@{bite}"))["outcome"], "loss");
    for text in ["30x31", "999999999x1000000000", "9x9x9", "subsets:40", "divisors:18401055938125660800"] {
        sandbox.run(&format!("query {text}")).fails(3, &format!("chomp solve {text}"));
    }
}

#[test]
fn divisors_and_subsets_are_boxes_with_other_names() {
    let database = Database::without_tables().unwrap();
    let (poset, cells) = naive::Poset::of_box(&[5, 3, 2]);
    let divisor = |cell: &Vec<u32>| [2u64, 3, 5].iter().zip(cell).map(|(prime, x)| prime.pow(x - 1)).product::<u64>();
    let values = poset.values();
    for (first, left) in poset.options((1 << cells.len()) - 1) {
        let mut winning: Vec<_> = poset
            .options(left)
            .filter(|(_, set)| values[set] == 0)
            .map(|(e, _)| Move::Divisor(divisor(&cells[e])))
            .collect();
        winning.sort();
        assert_eq!(
            database.winning_moves(&position(&format!("divisors:720@{}", divisor(&cells[first])))).unwrap(),
            winning
        );
    }
    let semiprime = 4_294_967_291u64 * 4_294_967_279;
    assert_eq!(
        database.winning_moves(&position(&format!("divisors:{semiprime}"))).unwrap(),
        [Move::Divisor(semiprime)]
    );
}

#[test]
fn sums_list_every_winning_move() {
    let sandbox = Sandbox::new();
    let values = naive::board(4, 6);
    let mut rng = fastrand::Rng::with_seed(6);
    let mut all: Vec<naive::Rows> = values.keys().copied().collect();
    all.sort();
    for _ in 0..40 {
        let parts: Vec<naive::Rows> = (0..rng.usize(2..5)).map(|_| *rng.choice(&all).unwrap()).collect();
        let total = parts.iter().fold(0, |total, part| total ^ values[part]);
        let mut winning = Vec::new();
        for (component, part) in (1..).zip(&parts) {
            let wins = naive::bites(*part).filter(|(_, left)| total ^ values[part] ^ values[left] == 0);
            winning.extend(wins.map(|(cell, _)| json!({"component": component, "move": cell})));
        }
        let answer = sandbox.json(&format!("query --sum {}", joined(parts.iter().map(|part| rows(part)), " ")));
        assert_eq!((&answer["grundy"], &answer["winning_moves"]), (&json!(total), &json!(winning)), "{parts:?}");
    }
}

/// Whether the mover wins, and in how many moves, from nothing but the moves.
fn induce(position: &Position, known: &mut HashMap<String, (bool, u32)>) -> (bool, u32) {
    if let Some(&verdict) = known.get(&position.to_string()) {
        return verdict;
    }
    let options: Vec<_> =
        position.moves().unwrap().iter().map(|choice| induce(&position.play(choice).unwrap(), known)).collect();
    let verdict = match options.iter().filter(|option| !option.0).map(|option| option.1).min() {
        Some(fastest) => (true, fastest + 1),
        None => (false, options.iter().map(|option| option.1 + 1).max().unwrap_or(0)),
    };
    known.insert(position.to_string(), verdict);
    verdict
}

#[test]
fn the_theorems_on_token_games_equal_the_induction() {
    let database = Database::without_tables().unwrap();
    let mut known = HashMap::new();
    let mut games: Vec<String> =
        ["nim:40,50,26", "nim:41,50,27", "nim:1,400", "nim:1,1,500", "nim:700"].map(String::from).into();
    games.push(format!("nim:{}", joined([1; 9], ",")));
    games.extend((1..=64).map(|n| format!("nim:{},{},{}", n % 4, n / 4 % 4, 1 + n / 16)));
    for (count, own, other) in
        [1, 2, 5, 6, 7, 600, 601].into_iter().flat_map(|count| (0..9).map(move |n| (count, n % 3, n / 3)))
    {
        games.extend([1, 2, 99].map(|take| format!("tokens:{count},take={take},passes={own}/{other}")));
    }
    let mut sources = std::collections::BTreeSet::new();
    let check = || {
        for game in games.iter().map(|text| position(text)) {
            let winning: Vec<Move> = game
                .moves()
                .unwrap()
                .into_iter()
                .filter(|choice| !induce(&game.play(choice).unwrap(), &mut known).0)
                .collect();
            let answer = database.query(&game, Detail::Outcome).unwrap();
            assert_eq!(answer.winning_moves, winning, "{game}");
            sources.insert((game.to_string().starts_with("nim"), answer.source));
        }
    };
    std::thread::scope(|scope| {
        std::thread::Builder::new().stack_size(64 << 20).spawn_scoped(scope, check).unwrap().join().unwrap()
    });
    assert_eq!(sources.len(), 4, "both games are answered by theorem and by search");
}

#[test]
fn a_won_state_does_not_make_every_choice_a_win() {
    let database = Database::without_tables().unwrap();
    let moves = |text| database.winning_moves(&position(text)).unwrap();
    assert_eq!(moves("tokens:5,take=2,passes=1/0"), [Move::Take(1), Move::Take(2)]);
    assert_eq!(moves("tokens:1,take=2,passes=1/0"), [Move::Pass]);
    assert_eq!(moves("tokens:31,take=3"), [Move::Take(2)]);
    assert_eq!(database.probe(&position("tokens:4000000000001,take=3")).unwrap(), Outcome::Loss);
    assert_eq!(database.grundy(&position("tokens:5,take=2,passes=1/0")).unwrap_err().kind(), ErrorKind::BadInput);
}

#[test]
fn depth_is_the_fastest_win_or_the_longest_defence() {
    let sandbox = Sandbox::new();
    let mut known = HashMap::new();
    for text in ["1", "2x2", "4x5", "5,4", "2x2x3", "nim:3,4,5", "tokens:9,take=3,passes=1/1", "divisors:60"] {
        assert_eq!(
            sandbox.json(&format!("query {text} --depth"))["depth"],
            induce(&position(text), &mut known).1,
            "{text}"
        );
    }
    assert!(sandbox.json("query 30x30 --depth")["depth"].is_null());
}

#[test]
fn the_engine_wins_a_won_game_whatever_is_typed() {
    let sandbox = Sandbox::new();
    let mut rng = fastrand::Rng::with_seed(7);
    for (game, numbers) in [("4x6", 2), ("2x3x3", 3), ("nim:3,4,5", 2), ("tokens:31,take=3", 1), ("divisors:60", 1)] {
        let line = |_| joined((0..numbers).map(|_| rng.u32(1..7)), " ");
        let typed = format!("nonsense\n{}\n", joined((0..5000).map(line), "\n"));
        let transcript = sandbox.feed(&format!("play {game} --first engine"), typed).ok();
        assert!(
            transcript.contains("That is not a move here") && transcript.ends_with("The engine wins.\n"),
            "{transcript}"
        );
    }
}

#[test]
fn play_gives_hints_takes_moves_back_and_seats_two_people() {
    let sandbox = Sandbox::new();
    let transcript = sandbox.feed("play 2x2", "undo\n1 2\n").ok();
    assert!(transcript.contains("no move to take back") && transcript.ends_with("The engine wins.\n"), "{transcript}");
    let transcript = sandbox.feed("play 2x3", "1 3\nundo\nhint\nquit\n").ok();
    assert!(transcript.contains("Hint: (2,3) wins."), "{transcript}");
    assert!(sandbox.feed("play 1x3 --opponent human --xy", "2 1\n").ok().ends_with("Player 1 wins.\n"));
}

#[test]
fn explain_steals_a_strategy_and_answers_every_reply() {
    let sandbox = Sandbox::new();
    let values = naive::board(4, 5);
    let explanation = sandbox.json("explain 4x5");
    assert_eq!(
        explanation["strategy_stealing"],
        json!({"corner": [4, 5], "corner_wins": false, "refutations": [[3, 3]]})
    );
    let after = |rows, cell: &serde_json::Value| naive::bites(rows).find(|bite| json!(bite.0) == *cell).unwrap().1;
    let lost = after(std::array::from_fn(|row| if row < 4 { 5 } else { 0 }), &explanation["move"]);
    let replies = explanation["replies"].as_array().unwrap();
    assert_eq!(replies.len(), naive::bites(lost).count());
    assert!(replies.iter().all(|pair| values[&after(after(lost, &pair["reply"]), &pair["answer"])] == 0));
    assert_eq!(sandbox.json("explain 2x7")["strategy_stealing"]["corner_wins"], true);
}

#[test]
fn explain_uses_the_words_of_each_game() {
    let sandbox = Sandbox::new();
    let explain = |position: &str| sandbox.run(&format!("explain {position}")).ok();
    for (position, words) in [("divisors:12", "the greatest divisor, 12"), ("subsets:3", "the whole set")] {
        assert!(explain(position).contains(words) && !explain(position).contains("corner"), "{position}");
    }
    let without_passes = explain("tokens:250,take=3");
    assert!(!without_passes.contains("passes") && without_passes.contains("stops at 100 tokens"));
    assert!(explain("tokens:9,take=2,passes=7/1").contains("stops at 5 passes"));
    for (spoken, spelling) in [("divisors of 720", "divisors:720"), ("Nim 3,4,5", "nim:3,4,5")] {
        assert_eq!(spoken.parse::<chompdb::Position>().unwrap(), spelling.parse().unwrap());
    }
}
