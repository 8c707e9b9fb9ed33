//! Positions, batches and poset files as people type and save them.

use std::process::Stdio;

use chompdb::{ErrorKind, Position};
use serde_json::json;

use crate::support::{Ran, Sandbox, joined, position, start};

#[test]
fn every_way_to_type_a_position_means_the_same() {
    for (plain, others) in [
        ("8x10", &["8X10", "8×10", "8*10", "8 x 10", "10^8"][..]),
        ("5,3,2", &["(5, 3, 2)", "[5,3,2]", "5 3 2", "5;3;2", "5\t3\t2", "5,3,2,0,0", "3x5@2:4@3:3"]),
        ("5,5,3", &["5^2,3"]),
        ("2,2/2,1", &["2x2x2@2:2:2"]),
        ("divisors:720@12", &["divisors of 720@12", "The Divisors of 720 @12", "divisors(720)@12"]),
        ("nim:3,4,5", &["Nim 3,4,5", "Nim(3,4,5)", "nim with [3, 4, 5]"]),
        ("tokens:31,take=3", &["Baskin Robbins 31", "baskin-robbins-31", "tokens 31, take=3"]),
    ] {
        others.iter().for_each(|other| assert_eq!(position(other), position(plain), "{other}"));
    }
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.json("query 5 3 2")["position"], "5,3,2");
    assert_eq!(sandbox.json("query 8 x 10 --xy")["winning_moves"], json!([[6, 5], [9, 4]]));
    assert_eq!(sandbox.json("query 3x5@4:2 --xy")["position"], "5,3,3");
}

#[test]
fn bad_positions_are_refused_with_the_reason() {
    for (text, reason) in [
        ("2,3,5", "5,3,2"),
        ("0x4", "empty board"),
        ("1000000001x2", "limit"),
        ("99999999999999999999999", "limit"),
        ("5,,3", "missing"),
        ("-3", "whole number"),
        ("1,2/3", "longer"),
        ("2/3", "taller"),
        ("3x3@1:1", "loses the game"),
        ("3x3@4:1", "not a move"),
        ("divisors:12@5", "not a move"),
        ("tokens:5", "take"),
        ("nim:0,0", "no stones"),
        ("chess:1", "no game"),
    ] {
        let error = text.parse::<Position>().unwrap_err();
        assert!(error.kind() == ErrorKind::BadInput && error.to_string().contains(reason), "{text}: {error}");
    }
}

/// The same lines as editors and spreadsheets save them.
fn savings(lines: &[&str]) -> Vec<Vec<u8>> {
    let utf16 = |to_bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{}", lines.join("\r\n")).encode_utf16().flat_map(to_bytes).collect()
    };
    let each = |dress: fn(&&str) -> String| joined(lines.iter().map(dress), "\n").into_bytes();
    vec![
        format!("\u{feff}{}", lines.join("\r\n")).into_bytes(),
        lines.join("\r").into_bytes(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        each(|line| format!("\n# a comment\n  {line}  # another")),
        each(|line| format!("\"{line}\",,")),
    ]
}

#[test]
fn a_batch_reads_the_same_however_it_was_saved() {
    let sandbox = Sandbox::new();
    let lines = ["5,3,2", "4x5", "nim:1,2", "2,1/1"];
    let ask = |input: &[u8]| sandbox.feed("query --file - --format json", input);
    let clean = ask(lines.join("\n").as_bytes()).ok();
    assert_eq!(clean.lines().count(), lines.len());
    savings(&lines).iter().for_each(|saved| assert_eq!(ask(saved).ok(), clean));
    for header in ["position", "Homework for week 3"] {
        let ran = ask(format!("{header}\n{}", lines.join("\n")).as_bytes());
        assert!(ran.err.contains("skipped line 1") && ran.ok() == clean);
    }
}

#[test]
fn a_bad_line_is_reported_in_its_place_and_never_taken_for_a_header() {
    for typo in ["8y10", "5,3,x", "divisor:12", "3,5", "nim 3,x", "divisors of 72o"] {
        let ran = Sandbox::new().feed("query --file - --format json", format!("{typo}\n2x2\n"));
        let lines = ran.lines();
        assert_eq!(
            (ran.status, &lines[0]["line"], &lines[1]["outcome"]),
            (Some(2), &json!(1), &json!("win")),
            "{typo}"
        );
    }
}

#[test]
fn what_the_program_writes_can_be_read_back() {
    let sandbox = Sandbox::new();
    sandbox.write("p", "a < b, c < d\na < =e\n");
    for (board, format) in ["4x5", "2x2x3", "2x2x2x2", "divisors:60", "subsets:3", "poset:p"]
        .iter()
        .flat_map(|board| ["text", "csv", "json"].map(|format| (board, format)))
    {
        let all = sandbox.run(&format!("export {board} --grundy --format json")).lines();
        let read = sandbox.feed(
            "query --file - --grundy --format csv",
            sandbox.run(&format!("export {board} --grundy --format {format}")).ok(),
        );
        let again = sandbox.feed("query --file - --grundy --format json", read.ok()).lines();
        assert!(all.iter().map(|row| &row["grundy"]).eq(again.iter().map(|row| &row["grundy"])), "{board} {format}");
    }
}

#[test]
fn a_long_batch_streams_in_order_and_in_little_memory() {
    let sandbox = Sandbox::new();
    let length = |line: usize| 2 + line * 7919 % 1000;
    let input = joined((0..1_000_000).map(|line| format!("{},2", length(line))), "\n");
    let out = Ran::of(&mut sandbox.limited("-d 30000", "query --file - --format csv"), input.as_bytes()).ok();
    assert_eq!(
        out.lines()
            .skip(1)
            .enumerate()
            .filter(|(line, text)| text.starts_with(&format!("\"{},2\"", length(*line))))
            .count(),
        1_000_000
    );
}

#[test]
fn a_poset_file_reads_the_same_however_it_was_saved() {
    let sandbox = Sandbox::new();
    let lines = ["毒 < α < γ", "毒 < β", "β < γ", "毒 < γ"];
    for saved in savings(&lines) {
        sandbox.write("p", saved);
        assert_eq!(sandbox.json("query poset:p")["winning_moves"], json!(["γ"]));
    }
    sandbox.write("p", "\"a\"\n\"b\"\n");
    assert_eq!(sandbox.json("query poset:p")["outcome"], "loss", "a hidden poison lies below both");
}

#[test]
fn doubtful_poset_files_are_refused_with_the_line_or_the_members() {
    let sandbox = Sandbox::new();
    let antichain = joined((0..200).map(|n| format!("\"e{n}\"")), "\n");
    for (content, status, message) in [
        ("x < a\na < b < c\nc < a", 2, "a < b < c < a"),
        ("My poset\na < b", 2, "line 1"),
        ("a < b\nb <", 2, "line 2"),
        ("", 2, "no elements"),
        (&antichain, 1, "at least"),
    ] {
        sandbox.write("p", content);
        sandbox.run("solve poset:p").fails(status, message);
    }
    sandbox.run("query poset:absent").fails(2, "absent");
}

#[test]
fn names_stay_text_in_csv_svg_and_the_terminal() {
    let sandbox = Sandbox::new();
    sandbox.write("p", "root < \"=cmd|<b>&\u{1b}[31m\"\n");
    assert!(sandbox.run("query poset:p --format csv").ok().contains(",'=cmd"));
    assert!(sandbox.run("plot poset:p").ok().contains("&lt;b&gt;&amp;"));
    for command in ["query", "explain", "plot", "play"] {
        assert!(!sandbox.run(&format!("{command} poset:p")).ok().contains('\u{1b}'), "{command}");
    }
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let sandbox = Sandbox::new();
    let mut child = start(sandbox.command("export 12x12").stdout(Stdio::piped()).stderr(Stdio::piped()));
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}
