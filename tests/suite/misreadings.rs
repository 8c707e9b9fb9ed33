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
        ("graph", "#\n# A path\n#\na b\n#\nb c\n#", "3 vertices, 2 edges"),
        ("graph", "(0, 0) (0, 1)\n(0, 1) (1, -1)\n(0, 0)", "3 vertices, 2 edges"),
        ("graph", "C++ O'Hara\nO'Hara a@b.c\nv[1] 🍎", "5 vertices, 3 edges"),
        ("graph", ";a;b\n;c", "3 vertices, 1 edge"),
        ("poset", DIAMOND, "4 elements, 4 covering relations"),
        ("poset", "x\na < b", "3 elements, 1 covering relation"),
        ("poset", "a < Acme Inc.\n\"1. FC\" < a", "3 elements, 2 covering relations"),
        ("poset", "[[0, 0], [0, 1], [1, 1], [2, 2]]", "3 elements, 1 covering relation"),
    ] {
        assert!(ask(kind, content).ok().contains(&format!("read: {read}\n")), "{content}");
    }
}

#[test]
fn what_the_grammar_does_not_accept_is_refused() {
    for content in [
        "&BP_",
        ";BcN",
        ":BcN\n;Bo",
        "Bw\n;Bo\n;Bo",
        "Bw\nBW\nBw",
        "Bw\nBw",
        "1 one\n2 two\n3 three\n#\n1 2\n2 3",
        "1 0\n2 1\n3 2\n#\n1 3",
        "1 one\n2 two\n#",
        "graph {\na -- b\nb -- c\n}",
        "graph{a--b}",
        "digraph {a -> b}",
        "digraph G {\n}",
        "graph [\nnode [\nid 0\n]\n]",
        "<?xml version=\"1.0\"?>\n<graphml>\n</graphml>",
        "*Vertices 2\n1 a\n2 b",
        "p edge 2 1\ne 1 2",
        "011\n101\n110",
        "0 1 1\n1 0 1\n1 1 0",
        "a 2\nb {}\nc {}\nb 1\nc {}\nc 0",
        "a 1\nb {'weight':1}\nb 0",
        "a b\n% sym",
        "a b\n// comment",
        "```\na b\n```",
        "```text\na < b\n```",
        "a\nb",
        "\"a\"\nb",
        "1-2",
    ] {
        for kind in ["graph", "poset"] {
            let ran = ask(kind, content);
            assert_eq!(ran.status, Some(2), "{kind}: {content:?}: {ran:?}");
        }
    }
}

#[test]
fn a_lone_name_is_plain_or_quoted() {
    for (name, is_plain) in [
        ("x_1.b-z", true),
        ("東京", true),
        ("cafe\u{301}", true),
        ("हिन्दी", true),
        ("_x", false),
        ("x'", false),
        ("(x)", false),
    ] {
        for (kind, relation) in [("graph", "a b"), ("poset", "a < b")] {
            let quoted = ask(kind, &format!("{relation}\n\"{name}\"")).ok();
            let bare = ask(kind, &format!("{relation}\n{name}"));
            if is_plain { assert_eq!(bare.ok(), quoted) } else { bare.fails(2, "line 2: ") }
        }
    }
    for content in ["\"Bw\"\n\"BW\"", "\"New York\"\n\"New Jersey\"", "\"a,b\"\n\"b,c\"\n\"b,c\""] {
        assert!(ask("graph", content).ok().contains("read: 2 vertices, 0 edges"), "{content}");
    }
}

#[test]
fn a_suffix_that_names_another_format_is_refused_by_that_name() {
    let sandbox = Sandbox::new();
    for (position, cause) in
        [("graph:g.tgf", "TGF"), ("graph:g.D6", "digraph6"), ("poset:g.dot", "DOT"), ("poset:g.g6", "`graph:`")]
    {
        sandbox.write(&position[6..], "a");
        sandbox.run(&format!("query {position}")).fails(2, cause);
    }
}

#[test]
fn a_path_ends_at_the_first_at_sign_whichever_files_exist() {
    let sandbox = Sandbox::new();
    sandbox.write("a@b", "x < y");
    sandbox.run("query poset:a@b").fails(2, "put double quotes round the path");
    sandbox.write("a", DIAMOND);
    assert_eq!(sandbox.json("query poset:a@b")["winning_moves"], json!(["c"]));
    assert_eq!(sandbox.json("query poset:\"a@b\"")["winning_moves"], json!(["y"]));
    sandbox.write("a", "x < z");
    sandbox.run("query poset:a@b").fails(2, "not a move");
}

#[test]
fn prose_and_doubtful_lists_are_refused_with_their_cause() {
    for (kind, content, cause) in [
        ("graph", "Bw\nBW", "graph6:"),
        ("poset", "Bw", "graph6"),
        ("graph", "\"a,b\"\n\"a,c\"", "vertices or edges"),
        ("graph", "\"a b\"\n\"b c\"", "vertices or edges"),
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
    let begins_as_a_list = format!("[[{}", "?".repeat(62));
    assert!(ask("graph", &begins_as_a_list).ok().contains("read: 28 vertices, 3 edges"));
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
