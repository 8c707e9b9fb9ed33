//! Runs the examples in `--help`, the README and the docs.

use std::{fs, path::Path};

use crate::support::{CHOMP, Ran, Sandbox};

fn shell(sandbox: &Sandbox, line: &str) -> Ran {
    let path = format!("{}:{}", Path::new(CHOMP).parent().unwrap().display(), std::env::var("PATH").unwrap());
    Ran::of(sandbox.program("sh").env("PATH", path).env("CHECKOUT", env!("CARGO_MANIFEST_DIR")).args(["-c", line]), &[])
}

#[test]
fn every_command_has_examples_that_work() {
    let sandbox = Sandbox::new();
    let overview = sandbox.run("--help").ok();
    let listed = overview.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let commands = listed.filter(|line| !line.starts_with("   ")).filter_map(|line| line.split_whitespace().next());
    for command in commands.filter(|command| *command != "help").chain([""]) {
        let help = sandbox.run(&format!("{command} --help")).ok();
        let examples: Vec<&str> = help.lines().filter(|line| line.starts_with("  chomp ")).collect();
        assert!(!examples.is_empty(), "{command}");
        // The server's own tests run it; here it would never end.
        examples.iter().for_each(|line| {
            drop(shell(&sandbox, &format!("{line} {}", if command == "serve" { "--help" } else { "" })).ok())
        });
    }
}

/// In `expected`, `…` stands for any text.
fn matches(expected: &str, actual: &str) -> bool {
    match expected.split_once('…') {
        None => expected == actual,
        Some((start, rest)) => actual.strip_prefix(start).is_some_and(|tail| {
            tail.char_indices().map(|(at, _)| at).chain([tail.len()]).any(|at| matches(rest, &tail[at..]))
        }),
    }
}

/// `console` blocks must print what they show. `sh` blocks hold long jobs, so only their flags are checked.
#[test]
fn the_examples_in_the_docs_print_what_they_show() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let pages =
        fs::read_dir(root.join("docs")).unwrap().flatten().map(|entry| entry.path()).chain([root.join("README.md")]);
    let mut examples = 0;
    for page in pages.filter(|path| path.extension().is_some_and(|extension| extension == "md")) {
        let sandbox = Sandbox::new();
        let text = fs::read_to_string(&page).unwrap();
        for block in text.split("```").skip(1).step_by(2) {
            for example in block.strip_prefix("console").unwrap_or_default().split("\n$ ").skip(1) {
                let (line, expected) = example.split_once('\n').unwrap_or((example, ""));
                let Ran { out, err, status } = shell(&sandbox, line);
                let actual = if status == Some(0) { out } else { out + &err };
                assert!(matches(expected.trim_end(), actual.trim_end()), "{page:?}: {line}\n{actual}");
                examples += 1;
            }
            for line in block.strip_prefix("sh\n").unwrap_or_default().lines().filter(|line| line.starts_with("chomp "))
            {
                shell(&sandbox, &format!("{} --help", line.split(['#', '>']).next().unwrap())).ok();
            }
        }
    }
    assert!(examples > 15);
}
