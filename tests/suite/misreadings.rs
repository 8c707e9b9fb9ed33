//! Inputs that could be answered as another game, or that could get past a limit.

use serde_json::json;

use crate::support::{Ran, Sandbox, joined};

fn ask(kind: &str, content: &str) -> Ran {
    let sandbox = Sandbox::new();
    sandbox.write("p", content);
    sandbox.run(&format!("query {kind}:p --grundy"))
}

const TRIANGLE: &str = "a b\nb c\nc a";
const NUMBERED_TRIANGLE: &str = "0 1\n1 2\n2 0";
const DIAMOND: &str = "a < b < d\na < c < d";

#[test]
fn a_heading_is_refused_until_it_is_a_comment_or_confirmed() {
    for (kind, heading, body, value) in [
        ("graph", "src,dst", TRIANGLE, 0),
        ("graph", "id1,id2", NUMBERED_TRIANGLE, 0),
        ("graph", "u v", NUMBERED_TRIANGLE, 0),
        ("graph", "My triangle", TRIANGLE, 0),
        ("graph", "Friends network", "Ann Bob\nBob Cy\nCy Ann", 0),
        ("graph", "Triangle", TRIANGLE, 0),
        ("graph", "Figure 1", NUMBERED_TRIANGLE, 0),
        ("graph", "4 3", NUMBERED_TRIANGLE, 0),
        ("graph", "3", NUMBERED_TRIANGLE, 0),
        ("poset", "Diamond", DIAMOND, 2),
        ("poset", "Diamond", "bottom < left < top\nbottom < right < top", 2),
    ] {
        ask(kind, &format!("{heading}\n{body}")).fails(2, "line 1: ");
        assert!(
            ask(kind, &format!("# {heading}\n{body}")).ok().contains(&format!("Grundy value: {value}\n")),
            "{heading}"
        );
        ask(kind, &format!("{heading}\n{heading}\n{body}")).ok();
    }
}

#[test]
fn a_first_line_like_the_others_is_part_of_the_game() {
    for (kind, content, read) in [
        ("graph", TRIANGLE, "3 vertices, 3 edges"),
        ("graph", "a b\nc d\nd e", "5 vertices, 3 edges"),
        ("graph", "1 2\n2 3\n3 1", "3 vertices, 3 edges"),
        ("graph", "hub a\na b", "3 vertices, 2 edges"),
        ("graph", "node1 node2\nnode3 node4", "4 vertices, 2 edges"),
        ("graph", "Ann Bob\nCy Di", "4 vertices, 2 edges"),
        ("graph", "0 1\n1 0", "2 vertices, 1 edge"),
        ("poset", DIAMOND, "4 elements, 4 covering relations"),
        ("poset", "x\na < b", "3 elements, 1 covering relation"),
        ("poset", "a < Acme Inc.\n\"1. FC\" < a", "3 elements, 2 covering relations"),
        ("poset", "[[0, 0], [0, 1], [1, 1], [2, 2]]", "3 elements, 1 covering relation"),
    ] {
        assert!(ask(kind, content).ok().contains(&format!("read: {read}\n")), "{content}");
    }
}

#[test]
fn other_formats_and_prose_are_refused_by_name() {
    for (kind, content, cause) in [
        ("graph", "graph {\na -- b\nb -- c\n}", "DOT"),
        ("poset", "digraph G {\n}", "DOT"),
        ("graph", "graph [\nnode [\nid 0\n]\n]", "GML"),
        ("graph", "011\n101\n110", "matrix"),
        ("graph", "0 1 1\n1 0 1\n1 1 0", "matrix"),
        ("graph", "a 2\nb {}\nc {}\nb 1\nc {}\nc 0", "adjacency list"),
        ("graph", "```\na b\n```", "code fences"),
        ("poset", "```text\na < b\n```", "code fences"),
        ("graph", "Bw\nBW", "graph6:"),
        ("graph", "a b\nb,#N/A", "spreadsheet"),
        ("graph", "a b\nb c.", "sentence"),
        ("poset", "1. a < b\n2. a < c", "list"),
        ("poset", "- a < b", "list"),
        ("poset", "a < b.\nb < c", "sentence"),
        ("poset", "a < New York.\nNew York < c", "without its `.`"),
    ] {
        ask(kind, content).fails(2, cause);
    }
}

#[test]
fn the_codes_of_nauty_are_read_in_files_positions_and_batches() {
    let sandbox = Sandbox::new();
    for code in ["Bw", ":BcN", ">>graph6<<Bw"] {
        assert!(ask("graph", code).ok().contains("Grundy value: 0\nread: 3 vertices, 3 edges"), "{code}");
    }
    // The examples in the definition of the two formats.
    for (code, edges) in [("DQc", "0--2 0--4 1--3 3--4"), (":Fa@x^", "0--1 0--2 1--2 5--6")] {
        let answer = sandbox.json(&format!("query graph6:{code} --grundy"));
        let moves = answer["move_values"].as_array().unwrap().iter().map(|entry| entry["move"].as_str().unwrap());
        assert_eq!(joined(moves.filter(|name| name.contains("--")), " "), edges);
    }
    let exported = sandbox.run("export graph6::Fa@x^ --grundy").ok();
    assert_eq!(sandbox.feed("query --file - --format json", &exported).lines().len(), exported.lines().count());
    let complete = sandbox.feed("query --file - --grundy --format json", "graph6:@\ngraph6:A_\ngraph6:Bw\ngraph6:D~{");
    assert_eq!(complete.lines().iter().map(|row| row["grundy"].clone()).collect::<Vec<_>>(), [1, 2, 0, 2]);
    for bad in ["Bww", "?", "B1"] {
        sandbox.run(&format!("query graph6:{bad}")).fails(2, "no graph6");
    }
    assert!(
        chompdb::Position::parse_untrusted("graph6::~@??").is_err()
            && "graph6::~@??".parse::<chompdb::Position>().is_ok()
    );
}

#[test]
fn a_bad_row_keeps_its_place_in_a_batch() {
    for input in [
        "position\n#N/A\n3,2",
        "position\n#VALUE!\n3,2",
        "position,note\n#N/A,x\n\"3,2\",y",
        "row1,row2\n#REF!\n3,2",
        "1\n{\"row1\":5,\"row3\":2}\n3,2",
    ] {
        let ran = Sandbox::new().feed("query --file - --format json", input);
        let rows = ran.lines();
        assert_eq!(
            (ran.status, &rows[rows.len() - 2]["line"], &rows[rows.len() - 1]["position"]),
            (Some(2), &json!(2), &json!("3,2"))
        );
    }
    let from_zero = Sandbox::new().feed("query --file - --format json", r#"{"row0":5,"row1":3,"row2":2}"#);
    assert_eq!(from_zero.lines()[0]["position"], "5,3,2");
}

#[test]
fn wide_exports_read_back_in_every_format() {
    let sandbox = Sandbox::new();
    for job in ["1x4 --grundy", "3x4", "3x4 --grundy"] {
        let expected = sandbox.run(&format!("export {job} --format json")).lines();
        for format in ["text", "csv", "json"] {
            let exported = sandbox.run(&format!("export {job} --wide --format {format}")).ok();
            let read = sandbox.feed("query --file - --format json", exported).lines();
            assert!(
                read.iter().map(|row| &row["position"]).eq(expected.iter().map(|row| &row["position"])),
                "{job} {format}"
            );
        }
    }
}

#[test]
fn nothing_is_pruned_on_the_strength_of_a_damaged_table() {
    let sandbox = Sandbox::new();
    sandbox.run("solve 3x3x3").ok();
    sandbox.run("solve 3x3x4").ok();
    let name = "db/wins-box-3x3x4.0-1.0.blocks";
    let mut content = std::fs::read(sandbox.path(name)).unwrap();
    *content.last_mut().unwrap() ^= 1;
    sandbox.write(name, content);
    let before = sandbox.files("db");
    for command in ["prune", "prune --keep 3x3x4"] {
        sandbox.run(command).fails(1, "nothing was deleted");
    }
    assert!(sandbox.files("db") == before);
}

#[test]
fn large_inputs_are_answered_or_refused_within_their_limits() {
    let sandbox = Sandbox::new();
    let limited = |limit: &str, command: &str| Ran::of(&mut sandbox.limited(limit, command), &[]);
    sandbox.write("edges", joined((0..5001).map(|n| format!("a{n} b{n}")), "\n"));
    assert_eq!(sandbox.json("query graph:edges --grundy")["grundy"], 2);
    #[cfg(target_os = "linux")]
    limited("-d 50000", "period 30,30,30,30,30").fails(1, "raise the limit");
    std::fs::File::create(sandbox.path("huge")).unwrap().set_len(272_000_000).unwrap();
    limited("-d 50000", "query poset:huge").fails(2, "256 MiB");
    let header = joined((1..=10_000).map(|row| format!("row{row}")), ",");
    let ran = sandbox.feed("query --file - --format json", format!("{header}\n{}", "3,2\n".repeat(100)));
    assert_eq!(ran.lines().len(), 100);
}

#[test]
fn the_repair_of_a_graph_names_its_own_kind_of_file() {
    let sandbox = Sandbox::new();
    sandbox.write("g", TRIANGLE);
    sandbox.run("solve graph:g").ok();
    let part = sandbox.files("db").into_keys().find(|path| path.extension().unwrap() == "blocks").unwrap();
    std::fs::remove_file(part).unwrap();
    sandbox.run("solve --repair").fails(1, "`chomp solve --repair graph:FILE`");
    sandbox.run("solve --repair graph:g").ok();
    sandbox.run("verify --deep").ok();
}
