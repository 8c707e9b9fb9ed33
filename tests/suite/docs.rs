//! Runs the examples in `--help`, the README and the docs.

use std::{
    fs,
    path::{Path, PathBuf},
};

use crate::support::{Ran, Sandbox};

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
            drop(sandbox.shell(&format!("{line} {}", if command == "serve" { "--help" } else { "" })).ok())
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

/// The text of each block of this language, by page.
fn blocks(language: &str) -> Vec<(PathBuf, Vec<String>)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut pages: Vec<PathBuf> = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path()).collect();
    pages.retain(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages.push(root.join("README.md"));
    let mut all = Vec::new();
    for page in pages {
        let text = fs::read_to_string(&page).unwrap();
        let blocks = text.split("```").skip(1).step_by(2).filter_map(|block| block.strip_prefix(language));
        all.push((page, blocks.filter(|block| block.starts_with('\n')).map(str::to_owned).collect()));
    }
    all
}

#[test]
fn a_gap_stands_for_any_text_and_the_rest_must_be_equal() {
    assert!(matches("a…c…", "abbc") && matches("a", "a"));
    assert!(!matches("a…c", "abcd") && !matches("a…c", "bac") && !matches("", "a"));
}

#[test]
fn the_examples_in_the_docs_print_what_they_show() {
    let mut examples = 0;
    for (page, blocks) in blocks("console") {
        let sandbox = Sandbox::new();
        std::os::unix::fs::symlink(concat!(env!("CARGO_MANIFEST_DIR"), "/examples"), sandbox.path("examples")).unwrap();
        for example in blocks.iter().flat_map(|block| block.split("\n$ ").skip(1)) {
            let (line, expected) = example.split_once('\n').unwrap_or((example, ""));
            let Ran { out, err, status } = sandbox.shell(line);
            let shows_error = expected.lines().any(|line| line.starts_with("error: "));
            assert_eq!(status != Some(0), shows_error, "{page:?}: {line}\n{out}{err}");
            let actual = if shows_error { out + &err } else { out };
            assert!(matches(expected.trim_end(), actual.trim_end()), "{page:?}: {line}\n{actual}");
            examples += 1;
        }
    }
    assert!(examples > 15);
}

/// These hold long jobs, so a solve is only planned, and the other commands are only parsed.
#[test]
fn the_shell_blocks_in_the_docs_are_valid_commands() {
    let sandbox = Sandbox::new();
    let blocks: Vec<String> = blocks("sh").into_iter().flat_map(|(_, blocks)| blocks).collect();
    let mut commands = 0;
    for line in blocks.iter().flat_map(|block| block.lines()).filter(|line| line.starts_with("chomp ")) {
        let command = line.split(['#', '>', '|']).next().unwrap();
        assert_eq!(chompdb::cli::check_arguments(command.split_whitespace()), Ok(()), "{line}");
        if command.starts_with("chomp solve ") {
            assert!(sandbox.shell(&format!("{command} --dry-run")).ok().contains(" positions, needing "), "{line}");
        }
        commands += 1;
    }
    assert!(commands > 5);
    assert!(chompdb::cli::check_arguments(["chomp", "play"]).is_err());
}
