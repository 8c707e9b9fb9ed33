//! Poset and graph files are read as they were meant, or refused, and what is printed about them reads back.

use chompdb::{Database, Detail, Move};
use serde_json::{Value, json};

use crate::{
    naive,
    support::{Sandbox, joined, position},
};

/// The value that taking each element leaves.
fn values(sandbox: &Sandbox, kind: &str, content: &str) -> Value {
    sandbox.write("p", content);
    sandbox.json(&format!("query {kind}:p --grundy"))["move_values"].clone()
}

#[test]
fn other_notations_give_the_poset_that_was_meant() {
    let sandbox = Sandbox::new();
    let diamond = "0 < 1 < 3\n0 < 2 < 3";
    for (written, meant) in [
        ("a<=b\nb <= c", "a < b < c"),
        ("[[0, 1], [0, 2], [1, 3], [2, 3]]", diamond),
        ("[(0, 1), (0, 2), (1, 3), (2, 3)]", diamond),
        ("[\n  [\n    \"0\",\n    \"1\"\n  ],\n  ['0', '2'], [1, 3],\n  [2, 3]\n]", diamond),
        ("[((0, 0), (0, 1)), ((0, 0), (1, 0))]", "(0, 0) < (0, 1)\n(0, 0) < (1, 0)"),
        ("a < b, a < c", "a < b\na < c"),
        ("\"a < b\";\"a < c\"", "a < b\na < c"),
        ("a,<,b\na\t<\tc", "a < b\na < c"),
        ("0,0 < 0,1\n0,0 < 1,0", "\"0,0\" < \"0,1\"\n\"0,0\" < \"1,0\""),
        ("caf\u{e9} < a\ncafe\u{301} < b", "caf\u{e9} < a\ncaf\u{e9} < b"),
        ("New York < USA\n\"Los Angeles\"\nx-ray", "New York < USA\n\"Los Angeles\"\nLos Angeles\n\"x-ray\""),
    ] {
        assert_eq!(values(&sandbox, "poset", written), values(&sandbox, "poset", meant), "{written}");
    }
    sandbox.write("p", "[[0, 1], [0, 2], [1, 3], [2, 3]]");
    assert_eq!(sandbox.json("query poset:p")["winning_moves"], json!(["3"]));
    sandbox.write("p", "a < cafe\u{301}\na < b");
    assert_eq!(sandbox.json("query poset:p@caf\u{e9}")["position"], "poset:p@cafe\u{301}");
}

#[test]
fn a_line_that_could_be_another_game_is_refused() {
    let sandbox = Sandbox::new();
    for (kind, content, line) in [
        ("poset", "a < b\na c", 2),
        ("poset", "a < b\na-c", 2),
        ("poset", "a -- c", 1),
        ("poset", "a -> b\nb -> c", 1),
        ("poset", "(0, 1)\n(0, 2)", 1),
        ("poset", "a < b\n[0, 1]", 2),
        ("poset", "a < b, c", 1),
        ("poset", "a, b < c", 1),
        ("poset", "a < b > c", 1),
        ("poset", "a <- b", 1),
        ("poset", "a < b\nb = c", 2),
        ("poset", "Relations\na < b", 1),
        ("graph", "source,target\na,b", 1),
        ("graph", "a b\na b 0.5", 2),
        ("graph", "a b\nc c", 2),
        ("graph", "a b\nb-c", 2),
        ("graph", "a -> b", 1),
    ] {
        sandbox.write("p", content);
        sandbox.run(&format!("query {kind}:p")).fails(2, &format!("line {line}:"));
    }
    sandbox.write("p", "[[0, 1], [0, 2, 3]]");
    sandbox.run("query poset:p").fails(2, "not a pair");
    sandbox.write("p", "\"a\"\n\"b\"\n\"a@b\"");
    sandbox.run("query poset:p@a@b").fails(2, "double quotes");
}

#[test]
fn a_long_cycle_gets_a_short_error() {
    let sandbox = Sandbox::new();
    sandbox.write("p", joined((0..30_000).map(|n| format!("e{n} < e{}", (n + 1) % 30_000)), "\n"));
    let ran = sandbox.run("query poset:p");
    ran.fails(2, "(29991 more)");
    assert!(ran.err.len() < 300, "{ran:?}");
}

#[test]
fn exports_read_back_whatever_the_names() {
    const PIECES: [&str; 18] =
        ["a", "b", "@", "a@b", " # ", " = 3", "\"", ",", ";", " ", "take", "\\", "é", "\u{1b}", "=", "<", "'", "\t"];
    let sandbox = Sandbox::new();
    let mut rng = fastrand::Rng::with_seed(13);
    for round in 0..24 {
        let file = ["mistake.txt", "p@a", "a#b,"][round % 3];
        let mut names: Vec<String> =
            (0..5).map(|_| joined((0..rng.usize(1..4)).map(|_| *rng.choice(&PIECES).unwrap()), "")).collect();
        if round == 0 {
            names = ["a", "b", "a@b", "x # y"].map(String::from).into();
        }
        let line = |name: &String| format!("root < \"{}\"", name.replace('"', "\"\""));
        sandbox.write(file, joined(names.iter().map(line), "\n"));
        let all = sandbox.run(&format!("export poset:\"{file}\" --grundy --format json")).lines();
        let texts: hashbrown::HashSet<_> = all.iter().map(|row| row["position"].to_string()).collect();
        assert!(all.len() > 1 && texts.len() == all.len(), "{names:?}");
        for format in ["text", "csv", "json"] {
            let exported = sandbox.run(&format!("export poset:\"{file}\" --grundy --format {format}")).ok();
            let again = sandbox.feed("query --file - --grundy --format json", &exported).lines();
            let fields = |row: &Value| [row["position"].clone(), row["grundy"].clone()];
            assert!(all.iter().map(fields).eq(again.iter().map(fields)), "{names:?}\n{exported}\n{again:?}");
        }
    }
}

fn graph_value(sandbox: &Sandbox, vertices: usize, edges: &[(usize, usize)]) -> u64 {
    let lines =
        (0..vertices).map(|vertex| format!("\"v{vertex}\"")).chain(edges.iter().map(|(a, b)| format!("v{a} v{b}")));
    sandbox.write("g", joined(lines, "\n"));
    Database::without_tables().unwrap().grundy(&position(&format!("graph:{}", sandbox.path("g").display()))).unwrap()
}

#[test]
fn graphs_have_the_values_that_khandhawit_and_ye_prove() {
    let sandbox = Sandbox::new();
    let mut rng = fastrand::Rng::with_seed(14);
    let path = |n: usize| (1..n).map(|vertex| (vertex - 1, vertex)).collect::<Vec<_>>();
    let mut bipartite = vec![(1, Vec::new()), (40, Vec::new()), (30, path(30)), (40, path(40)), (41, path(41))];
    bipartite.push((40, [path(40), vec![(39, 0)]].concat()));
    bipartite.extend(
        (3..11).map(|n| {
            (n, (0..n / 2).flat_map(|a| (n / 2..n).map(move |b| (a, b))).filter(|_| rng.f32() < 0.4).collect())
        }),
    );
    for (vertices, edges) in bipartite {
        assert_eq!(graph_value(&sandbox, vertices, &edges) as usize, vertices % 2 + 2 * (edges.len() % 2), "{edges:?}");
    }
    for n in 1..=6 {
        let edges: Vec<_> = (0..n).flat_map(|a| (0..a).map(move |b| (a, b))).collect();
        assert_eq!(graph_value(&sandbox, n, &edges) as usize, n % 3);
    }
}

#[test]
fn a_graph_reads_the_same_in_its_usual_forms() {
    let sandbox = Sandbox::new();
    let plain = values(&sandbox, "graph", "a b\nb c\nd");
    for written in ["# edges\na,b\r\n\"b\",\"c\"\r\nd,", "a -- b\nb--c\nd", "a b {}\nb a {}\nb\tc\nd"] {
        assert_eq!(values(&sandbox, "graph", written), plain, "{written}");
    }
    assert_eq!(sandbox.json("query graph:p@c--b")["position"], "graph:p@b--c");
    assert_eq!(values(&sandbox, "graph", "[(0, 1), (1, 2)]"), values(&sandbox, "graph", "0 1\n1 2"));
}

#[test]
fn a_poset_that_falls_apart_has_the_xor_of_its_parts() {
    let sandbox = Sandbox::new();
    let mut rng = fastrand::Rng::with_seed(15);
    let mut lines = Vec::new();
    let mut total = 0;
    let mut after = Vec::new();
    for part in 0..9 {
        let mut above: Vec<u32> = (0..10).map(|element| 1 << element).collect();
        lines.extend((0..10).map(|element| format!("p{part}e{element}")));
        for (a, b) in (0..10).rev().flat_map(|a| (a + 1..10).map(move |b| (a, b))).filter(|_| rng.f32() < 0.3) {
            above[a] |= above[b];
            lines.push(format!("p{part}e{a} < p{part}e{b}"));
        }
        let poset = naive::Poset::new(10, |a, b| above[a] >> b & 1 == 1);
        let values = poset.values();
        total ^= values[&1023];
        after.extend(
            poset
                .options(1023)
                .map(|(element, left)| (Move::Element(format!("p{part}e{element}")), values[&left] ^ values[&1023])),
        );
    }
    // Two equal grids cancel. They are too large for the search by parts alone, so the kernels take one at a time.
    for (grid, a) in ["g", "h"].into_iter().flat_map(|grid| (1..=9).map(move |a| (grid, a))) {
        lines.extend([
            joined((1..=9).map(|b| format!("{grid}{a}{b}")), " < "),
            joined((1..=9).map(|b| format!("{grid}{b}{a}")), " < "),
        ]);
    }
    after.iter_mut().for_each(|(_, value)| *value ^= total);
    after.sort();
    for count in [lines.len() - 36, lines.len()] {
        sandbox.write("p", lines[..count].join("\n"));
        let whole = position(&format!("poset:{}", sandbox.path("p").display()));
        let answer = Database::without_tables().unwrap().query(&whole, Detail::Grundy).unwrap();
        assert_eq!(answer.grundy, Some(total));
        assert!(answer.move_values.unwrap().ends_with(&after));
    }
}
