//! Batch files are read as they were meant, or refused.

use crate::support::{Ran, Sandbox, joined, start};

fn ask(flags: &str, input: &str) -> Ran {
    Sandbox::new().feed(&format!("query --file - --format json {flags}"), input)
}

#[track_caller]
fn positions(flags: &str, input: &str) -> String {
    let ran = ask(flags, input);
    assert_eq!(ran.status, Some(0), "{input:?}: {ran:?}");
    joined(ran.lines().iter().map(|row| row["position"].as_str().unwrap().to_owned()), " ")
}

#[test]
fn columns_are_chosen_by_the_header() {
    for (input, expected) in [
        ("name\tposition\tscore\n\t8x10\t7", "8x10"),
        ("id,position\n#1,8x10\n# a comment, with a comma\n\n,\n#2,\"5,3\"", "8x10 5,3"),
        ("position,note\n#3x3,left out\n4x5,hello, world", "4x5"),
        ("#,position\n1,8x10", "8x10"),
        (",position\n0,\"3,2\"\n1,3", "3,2 3"),
        ("columns,rows\n4,3", "3x4"),
        ("id,rows,columns\n8,4,4", "4x4"),
        ("Width;Height\n5;4", "4x5"),
        ("rows cols\n4  3", "4x3"),
        ("# rows,cols\n4,3", "4x3"),
        ("note,position\n\"first line\n2x2,3x3\n\nlast line\",4x5\nplain,2x3", "4x5 2x3"),
        ("position,note\n4x5,\"a \"\"quote\"\"\r\n3x3\"\r\n", "4x5"),
        ("a,b,c\n3,2,0", "3,2"),
        ("divisors of 720\nBaskin-Robbins 31", "divisors:720 tokens:31,take=3"),
        ("\"Divisors of 12\",\n3,2", "divisors:12 3,2"),
        ("cells,row2,row1,row3,grundy\n5,2,3,,0", "3,2"),
        ("board,outcome,positions\n4x5,win,125", "4x5"),
        ("position,grundy\n3,2", "3"),
        ("Position,,\n5,3,2", "5,3,2"),
        ("2026 class list\nExported on 2026-01-31 10:00, by the office\n\nid;position\n7;5,3,2", "5,3,2"),
        ("tokens:5,take = 2\ntokens:5,take=2 = 1", "tokens:5,take=2 tokens:5,take=2"),
    ] {
        assert_eq!(positions("", input), expected, "{input:?}");
    }
}

#[test]
fn what_could_mean_two_things_is_refused_with_the_remedy() {
    for (input, remedy) in [
        ("a,b,c,is_p\n2,2,1,1", "--columns"),
        ("a,b,c,d,n\n3,2,0,0,3", "--columns"),
        ("m,n\n4,3", "--columns"),
        ("a,b\n10,8", "--columns a,b"),
        ("P;Q\n10;8", "--columns p,q"),
        ("a b c is_p\n2 2 1 1", "--columns"),
        ("id,shape\n7,", "--columns"),
        ("board,rows,cols\n1,4,5", "--columns"),
        ("rows,cols,layers\n3,3,3", "--columns"),
        ("position,position\n3,2", "--columns"),
        ("position,note\n3,2,first", "quotes"),
        ("position,note\n3,2,", "quotes"),
        ("id,position\n1,nim:3,4,5", "quotes"),
        ("note,position\n\"never closed,4x5\nnext,3x3", "never closed"),
        ("rows,cols\n4,3,2", "whole number"),
        ("row1,row2,row3\n3,,1", "missing"),
        ("board 8x10\n", "whole number"),
    ] {
        let ran = ask("", input);
        assert!(ran.status == Some(2) && !ran.out.contains("outcome"), "{input:?}: {ran:?}");
        assert!(ran.out.contains(remedy) || ran.err.contains(remedy), "{input:?}: {ran:?}");
    }
}

#[test]
fn columns_can_be_named() {
    assert_eq!(positions("--columns a,b,c", "a,b,c,is_p\n2,2,1,1"), "2,2,1");
    assert_eq!(positions("--columns a,b,c,d", "A title\na,b,c,d,n\n3,2,0,0,3"), "3,2");
    assert_eq!(positions("--columns Shape", "position\tshape\n1\t5,3"), "5,3");
    assert_eq!(positions("--columns a,b", "a,b\n10,8"), "10,8");
    assert_eq!(positions("--columns 1,2", "0,1,2\n9,4,4"), "4,4");
    assert_eq!(positions("--columns width,height", "width,height,depth\n5,4,9"), "4x5");
    ask("--columns a,z", "a,b\n3,2").fails(2, "no header has the columns `a,z`");
    ask("--columns a", "").fails(2, "no header");
}

#[test]
fn every_thread_count_and_both_kinds_keep_the_order_of_the_lines() {
    let sandbox = Sandbox::new();
    let mut rng = fastrand::Rng::with_seed(12);
    sandbox.run("solve 7x9 3x3x3").ok();
    sandbox.run("solve 3x5 --grundy").ok();
    let line = |_| match rng.u32(..400) {
        0 => "3,5".to_owned(),
        1 => format!("{},9,4", rng.u32(10..30)),
        2..20 => format!("3x3x3@{}:{}:2", rng.u32(1..4), rng.u32(1..4)),
        _ => joined(
            (0..rng.usize(1..8)).scan(9, |most, _| {
                Some(*{
                    *most = rng.u32(1..=*most);
                    most
                })
            }),
            ",",
        ),
    };
    sandbox.write("batch", joined((0..20_000).map(line), "\n"));
    let run = |flags: &str| sandbox.run(&format!("query --file batch --format json {flags}"));
    let alone = run("--threads 1");
    let brief = run("--outcome-only --threads 3").lines();
    assert!(alone.status == Some(2) && alone.out == run("--threads 5").out);
    let mut rows = alone.lines();
    rows.iter_mut().filter(|row| row.get("error").is_none()).for_each(|row| row["winning_moves"] = ().into());
    assert!(rows.len() == 20_000 && rows == brief);
}

#[test]
fn a_pipe_gets_each_answer_before_it_sends_the_next_line() {
    use std::{
        io::{BufRead, BufReader, Write},
        process::Stdio,
    };
    let sandbox = Sandbox::new();
    let mut child = start(sandbox.command("query --file -").stdin(Stdio::piped()).stdout(Stdio::piped()));
    let mut input = child.stdin.take().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for (line, answer) in [("3,2\n", "3,2: loss"), ("4x5\n\n# a pause\n", "4x5: win"), ("2,1\r\n3", "2,1: loss")] {
        input.write_all(line.as_bytes()).unwrap();
        assert!(answers.next().unwrap().unwrap().starts_with(answer));
    }
    drop(input);
    assert!(child.wait().unwrap().success());
}
