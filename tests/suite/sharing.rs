//! The route of a hunt: what a dry run plans, and how machines share it. The boards lie past the atlas.

use std::{collections::BTreeSet, fs, path::Path};

use serde_json::Value;

use crate::support::{Sandbox, wait_until};

/// Each with its forecast.
fn planned(sandbox: &Sandbox, arguments: &str) -> Vec<(String, f64)> {
    let rows = sandbox.run(&format!("hunt {arguments} --dry-run --threads 1 --format json")).lines();
    rows.iter()
        .map(|row| (row["step"].as_str().unwrap().to_owned(), row["estimated_seconds"].as_f64().unwrap()))
        .collect()
}

fn total(steps: &[(String, f64)]) -> f64 {
    steps.iter().map(|(_, seconds)| seconds).sum()
}

fn new_boards(sandbox: &Sandbox, database: &str) -> BTreeSet<String> {
    let rows = sandbox.run(&format!("openings --new --db {database} --format json")).lines();
    rows.iter().map(|row: &Value| row["board"].to_string()).collect()
}

fn copy_into(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        if entry.path().is_dir() {
            copy_into(&entry.path(), &to.join(entry.file_name()));
        } else {
            fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
        }
    }
}

#[test]
fn a_dry_run_plans_the_whole_budget_in_one_spelling_and_says_how_far_that_reaches() {
    let sandbox = Sandbox::new();
    let steps = planned(&sandbox, "20x200 --inside --for 20s");
    assert!(steps.len() > 20 && (16.0..=20.0).contains(&total(&steps)), "{steps:?}");
    let text = sandbox.run("hunt 20x200 --inside --for 20s --dry-run --threads 1").ok();
    assert!(text.lines().zip(&steps).all(|(line, (step, _))| line.starts_with(&format!("{step}: "))), "{text}");
    assert!(
        text.contains(&format!("these {} steps take about", steps.len())) && text.contains("open boards"),
        "{text}"
    );
    let csv = sandbox.run("hunt 20x200 --inside --for 1s --dry-run --threads 1 --format csv").ok();
    assert!(csv.lines().next().unwrap().ends_with(",fits,step") && csv.contains(&format!(",true,{}\n", steps[0].0)));
    assert!(!sandbox.path("db").exists());
}

#[test]
fn a_hunt_stays_within_twice_the_whole_solve_even_if_it_is_resumed() {
    let sandbox = Sandbox::new();
    let whole = |board: &str| {
        sandbox.json(&format!("solve {board} --openings-only --dry-run --threads 1"))["estimated_seconds"]
            .as_f64()
            .unwrap()
    };
    for (board, flag) in [("2x5x36", ""), ("2x5x36", "--inside"), ("7x230", ""), ("2x2x3x14", "")] {
        let steps = planned(&sandbox, &format!("{board} {flag}"));
        assert!(steps.last().unwrap().0 == board && total(&steps) <= 2.0 * whole(board), "{steps:?}");
    }
    let steps = planned(&sandbox, "2x2x2x25");
    let [shapes @ .., _] = &steps[..] else { panic!("there is a step") };
    assert!(shapes.len() > 2, "{steps:?}");
    for (shape, _) in &shapes[..2] {
        sandbox.run(&format!("solve {shape} --shape --openings-only")).ok();
    }
    let rest = planned(&sandbox, "2x2x2x25");
    assert!(rest == steps[2..], "{steps:?} {rest:?}");
}

#[test]
fn shares_deal_out_the_steps_of_one_hunt_whatever_each_machine_has() {
    let sandbox = Sandbox::new();
    let hunt = "20x200 --inside";
    let names = |steps: &[(String, f64)]| steps.iter().map(|(name, _)| name.clone()).collect::<Vec<_>>();
    let one = planned(&sandbox, &format!("{hunt} --for 60s"));
    let shares = [1, 2, 3].map(|part| planned(&sandbox, &format!("{hunt} --for 10s --share {part}/3")));
    let dealt: BTreeSet<String> = shares.iter().flat_map(|steps| names(steps)).collect();
    assert_eq!(dealt.len(), shares.iter().map(Vec::len).sum::<usize>());
    let common = one.iter().take_while(|(name, _)| dealt.contains(name)).count();
    assert!(shares.iter().map(|steps| total(steps)).sum::<f64>() <= 1.5 * total(&one[..common]), "{one:?} {shares:?}");

    let own = names(&shares[1]);
    sandbox.run(&format!("solve {} {} --shape --openings-only", own[0], shares[0][0].0)).ok();
    let resumed =
        sandbox.run(&format!("hunt {hunt} --for 10s --share 2/3 --dry-run --threads 7 --format json")).lines();
    let resumed: Vec<&str> = resumed.iter().map(|row| row["step"].as_str().unwrap()).collect();
    assert_eq!(resumed[..own.len() - 1], own[1..]);
    for bad in ["0/3", "4/3", "2", "1/1001", "a/b"] {
        sandbox.run(&format!("hunt 8x10 --share {bad}")).fails(2, "2/3");
    }
}

#[test]
fn pooled_shares_know_what_each_has_found_and_foreign_checkpoints_do_no_harm() {
    let sandbox = Sandbox::new();
    let running = sandbox.spawn("solve 28x28@5:7 --shape --openings-only --threads 1");
    wait_until(|| sandbox.has_checkpoint());
    drop(running);
    // A table that was finished in scratch space, by a run that was killed before it kept the summary.
    sandbox.run("solve 2002x3003@2:3 --shape --db db/scratch").ok();
    let mut found = BTreeSet::from(["[2001,3001]".to_owned(), "[2002,3003]".to_owned()]);
    for part in 1..=3 {
        sandbox.run(&format!("hunt 60x200 --inside --share {part}/3 --max-disk 80K --db {part}")).ok();
        found.extend(new_boards(&sandbox, &part.to_string()));
        copy_into(&sandbox.path(&part.to_string()), &sandbox.path("db"));
    }
    assert!(found.len() > 10, "{found:?}");
    let tables = sandbox.json("info")["tables"].as_array().unwrap().len();
    assert_eq!(sandbox.json("hunt 2002x3003")["winning_moves"][0], serde_json::json!([2, 3]));
    assert_eq!(sandbox.json("info")["tables"].as_array().unwrap().len(), tables + 1);
    assert_eq!(new_boards(&sandbox, "db"), found);
    assert_eq!(sandbox.json("verify")["ok"], true);
}

#[cfg(unix)]
#[test]
fn the_scripts_pool_a_job_array_and_report_every_run() {
    const SBATCH: &str = r#"count=${1#--array=1-}; shift
        for task in $(seq "$count"); do
            SLURM_ARRAY_TASK_ID=$task SLURM_ARRAY_TASK_MIN=1 SLURM_ARRAY_TASK_COUNT=$count bash "$@" || exit
        done"#;
    let sandbox = Sandbox::new();
    sandbox.write("sbatch", SBATCH);
    let scripts = concat!(env!("CARGO_MANIFEST_DIR"), "/scripts");
    sandbox.shell(&format!("sh sbatch --array=1-2 {scripts}/hunt.slurm night 60x200 1h 80K")).ok();
    let [first, second] = [1, 2].map(|part| new_boards(&sandbox, &format!("night/share-{part}-of-2")));
    assert!(!first.is_empty() && !second.is_empty());
    let all = new_boards(&sandbox, "night/all");
    assert_eq!(all, &first | &second);

    let morning = sandbox.shell(&format!("{scripts}/overnight.sh night/all 3s 1G")).ok();
    let now = new_boards(&sandbox, "night/all");
    assert!(now.is_superset(&all) && morning.contains(&format!("from all runs: {}\n", now.len())), "{morning}");
    assert!(morning.contains("agree with the summaries"), "{morning}");
}
