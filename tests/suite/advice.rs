//! The command that an error suggests makes the refused one succeed.

use chompdb::{Detail, ErrorKind};

use crate::{
    questions::{KINDS, ask, fill, open, random_position, random_sides},
    support::Sandbox,
};

/// Without the quotes that a shell needs.
fn arguments(command: &str) -> String {
    command.strip_prefix("chomp ").unwrap().replace(['\'', '"'], "")
}

#[test]
fn every_suggested_solve_supplies_the_answer() {
    let mut followed = [0; KINDS];
    for seed in 0..12 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let sandbox = Sandbox::new();
        fill(&open(&sandbox), &mut rng);
        for kind in (0..KINDS).cycle().take(3 * KINDS) {
            let outer = random_sides(&mut rng);
            let asked = random_position(&mut rng, &outer);
            let detail = Detail::grundy_if(rng.bool());
            let Err(error) = ask(&open(&sandbox), kind, &asked, detail) else { continue };
            if error.kind() == ErrorKind::BadInput {
                continue;
            }
            sandbox.run(&arguments(error.solve_command().unwrap_or_else(|| panic!("{error}")))).ok();
            let again = ask(&open(&sandbox), kind, &asked, detail);
            assert!(again.is_ok(), "seed {seed}: question {kind} on {asked}, after {error}: {again:?}");
            followed[kind] += 1;
        }
    }
    assert!(followed.iter().sum::<u32>() > 30, "{followed:?}");
}

#[test]
fn a_suggested_command_names_the_database_that_was_named() {
    let sandbox = Sandbox::new();
    let follow = |refused: &str, status| {
        let ran = sandbox.run(refused);
        assert_eq!(ran.status, Some(status), "{ran:?}");
        let (_, advice) = ran.err.split_once("run `").unwrap();
        sandbox.run(&arguments(advice.split_once('`').unwrap().0)).ok();
        sandbox.run(refused).ok();
    };
    follow("openings 8x10@3:3 --shape --db mine", 3);
    sandbox.run("solve 5x6 --db mine").ok();
    for refused in ["export 5x6 --db mine", "verify --db mine"] {
        sandbox.write("mine/wins-w03.0-6.0.blocks", "garbage in place of a table");
        follow(refused, 1);
    }
    assert!(!sandbox.path("db").exists());
}

#[test]
fn a_picture_is_not_written_under_the_suffix_of_another_format() {
    let sandbox = Sandbox::new();
    for command in ["plot 4x5 -o x.pdf", "bench 4x5 --svg x.pdf"] {
        sandbox.run(command).fails(2, "x.svg");
    }
    sandbox.run("plot 4x5 -o x.SVG").ok();
    assert!(!sandbox.path("x.pdf").exists());
}
