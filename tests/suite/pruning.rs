//! Whatever was answered before `prune` is answered the same after it.

use chompdb::{Detail, ErrorKind, PruneOptions};
use itertools::iproduct;

use crate::{
    questions::{KINDS, ask, fill, open, random_position, random_sides},
    support::{Sandbox, joined, position},
};

#[test]
fn random_databases_answer_the_same_after_pruning() {
    let [mut compared, mut deleted] = [0, 0];
    for seed in 0..40 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let sandbox = Sandbox::new();
        let solved = fill(&open(&sandbox), &mut rng);
        let kept: Vec<Vec<u32>> = (0..seed % 3).map(|_| rng.choice(&solved).unwrap().sides()).collect();
        let mut asked = Vec::new();
        for _ in 0..25 {
            let outer = rng.choice(&kept).cloned().unwrap_or_else(|| random_sides(&mut rng));
            asked.push(random_position(&mut rng, &outer));
        }
        asked.extend(solved.iter().filter(|own| kept.is_empty() || kept.contains(&own.sides())).cloned());
        let questions: Vec<_> = iproduct!(0..KINDS, &asked, [Detail::Outcome, Detail::Grundy]).collect();
        let answers = || {
            let database = open(&sandbox);
            questions.iter().map(|&(kind, asked, detail)| ask(&database, kind, asked, detail)).collect::<Vec<_>>()
        };
        let before = answers();
        let boards = kept.iter().map(|sides| position(&joined(sides, "x")));
        match open(&sandbox).prune(&PruneOptions::default().keep(boards)) {
            Ok(pruned) => deleted += pruned.len(),
            Err(error) => assert!(error.kind() == ErrorKind::BadInput && !kept.is_empty(), "{error}"),
        }
        for ((before, after), (kind, asked, detail)) in before.into_iter().zip(answers()).zip(&questions) {
            let Ok(before) = before else { continue };
            assert_eq!(after.ok(), Some(before), "seed {seed}: question {kind} on {asked}, {detail:?}");
            compared += 1;
        }
        assert_eq!(sandbox.json("verify")["ok"], true);
    }
    assert!(compared > 5000 && deleted > 100, "{compared} answers, {deleted} volumes");
}

#[test]
fn a_survey_stays_if_it_tells_of_a_board_inside_a_kept_one() {
    let sandbox = Sandbox::new();
    for shape in ["27x200@2:6", "200x200@2:3", "300x300@2:2"] {
        sandbox.run(&format!("solve {shape} --shape --openings-only")).ok();
    }
    let listed = sandbox.run("openings 200x200 --any").ok();
    assert!(sandbox.run("prune --keep 200x200").ok().starts_with("openings-wins-shape-300x300"));
    assert!(listed.contains("27x89") && sandbox.run("openings 200x200 --any").ok() == listed);
    sandbox.run("prune --keep 250x250").ok();
    assert_eq!(sandbox.json("info")["tables"].as_array().unwrap().len(), 2);
}

#[test]
fn the_openings_of_a_shape_come_from_any_table_around_it() {
    let listed = |jobs: &[&str]| {
        let sandbox = Sandbox::new();
        for job in jobs {
            sandbox.run(job).ok();
        }
        sandbox.run("openings 8x10@3:3 --shape").ok()
    };
    let own = listed(&["solve 8x10@3:3 --shape"]);
    assert!(own.contains("4x5       win  (3,3)") && !own.contains("8x10"), "{own}");
    assert_eq!(listed(&["solve 8x10@3:3 --shape", "solve 8x10", "prune"]), own);
    assert_eq!(listed(&["solve 9x12@3:4 --shape"]), own);
}
