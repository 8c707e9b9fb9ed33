//! Real `mpirun` jobs, whose ranks talk through shared memory.

use std::process::{Command, Stdio};

use serde_json::Value;

use crate::support::{CHOMP, Ran, Running, Sandbox, signal, wait_until};

fn mpirun(sandbox: &Sandbox, ranks: usize, arguments: &str) -> Command {
    let mut command = sandbox.program("mpirun");
    command.args([
        "--allow-run-as-root",
        "--oversubscribe",
        "--mca",
        "btl",
        "self,vader",
        "-n",
        &ranks.to_string(),
        CHOMP,
    ]);
    command.args(format!("solve --mpi --format json {arguments}").split_whitespace());
    command
}

fn digest(sandbox: &Sandbox, ranks: usize, arguments: &str) -> Value {
    let ran = Ran::of(&mut mpirun(sandbox, ranks, arguments), &[]);
    let [solved] = &ran.lines()[..] else { panic!("only rank 0 prints: {ran:?}") };
    sandbox.run("verify --deep --sample 300").ok();
    solved["digest"].clone()
}

fn alone(job: &str) -> Value {
    Sandbox::new().json(&format!("solve {job}"))["digest"].clone()
}

#[test]
fn any_number_of_ranks_gives_the_digest_of_one_process() {
    for job in ["14x16", "11x12 --grundy", "4x4x7", "3x4x6 --grundy", "4x300", "12x15 --openings-only"] {
        let expected = alone(job);
        (1..=3).for_each(|ranks| {
            assert_eq!(digest(&Sandbox::new(), ranks, &format!("{job} --threads 2")), expected, "{job}")
        });
    }
}

#[test]
fn ranks_of_many_threads_read_all_of_each_other_s_parts() {
    assert_eq!(digest(&Sandbox::new(), 2, "13x14 --grundy --threads 12"), alone("13x14 --grundy"));
}

#[test]
fn either_mode_extends_the_other_s_work() {
    let sandbox = Sandbox::new();
    sandbox.run("solve 10x12").ok();
    assert_eq!(digest(&sandbox, 3, "13x15"), alone("13x15"));
    assert_eq!(sandbox.json("solve 14x16")["digest"], alone("14x16"));
}

#[test]
fn a_killed_rank_ends_the_job_and_other_ranks_resume_it() {
    for (job, victim, ranks_after) in [("4x5x7", 2, 2), ("17x17", 0, 1), ("14x14 --grundy", 1, 3)] {
        let sandbox = Sandbox::new();
        let mut command = mpirun(&sandbox, 3, &format!("{job} --threads 1"));
        let mut running = Running(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
        wait_until(|| sandbox.has_checkpoint());
        let ranks = Ran::of(Command::new("pgrep").args(["-P", &running.0.id().to_string()]), &[]).ok();
        signal("KILL", ranks.lines().nth(victim).unwrap().parse().unwrap());
        assert!(!running.0.wait().unwrap().success());
        assert_eq!(digest(&sandbox, ranks_after, job), alone(job), "{job}");
    }
}

#[test]
fn an_error_is_reported_once_and_ends_every_rank() {
    let sandbox = Sandbox::new();
    sandbox.run("solve 6x8").ok();
    sandbox.write("db/wins-w03.0-8.0.blocks", "garbage in place of a table");
    for (job, status, message) in
        [("3,5", 2, "longer"), ("40x40", 1, "does not fit"), ("14x15", 1, "wins-w03.0-8.0.blocks")]
    {
        let ran = Ran::of(&mut mpirun(&sandbox, 3, job), &[]);
        ran.fails(status, message);
        assert_eq!(ran.err.matches(message).count(), 1, "{ran:?}");
    }
}

/// Preloads the stand-in for NFS into the ranks of a job.
fn on_nfs(sandbox: &Sandbox, ranks: usize, variables: &[&str], arguments: &str) -> Ran {
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/suite/nfs_stand_in.c");
    let library = sandbox.path("nfs.so");
    Ran::of(
        Command::new("cc")
            .args(["-Wall", "-Wextra", "-Werror", "-shared", "-fPIC", source, "-ldl", "-o"])
            .arg(&library),
        &[],
    )
    .ok();
    let plain = mpirun(sandbox, ranks, arguments);
    let mut command = sandbox.program("mpirun");
    command
        .args(["-x", &format!("LD_PRELOAD={}", library.display())])
        .args(variables.iter().flat_map(|variable| ["-x", variable]));
    Ran::of(command.args(plain.get_args()), &[])
}

#[test]
fn on_nfs_no_rank_remembers_a_missing_directory_and_nothing_mapped_is_removed() {
    for job in ["14x16", "12x15 --openings-only", "4x4x7"] {
        let sandbox = Sandbox::new();
        assert_eq!(on_nfs(&sandbox, 3, &[], &format!("{job} --threads 1")).lines()[0]["digest"], alone(job), "{job}");
        assert!(!sandbox.path("db/unfinished").exists() && !sandbox.path("db/scratch").exists(), "{job}");
    }
}

#[test]
fn on_nfs_a_quota_that_is_reported_on_closing_ends_the_job() {
    on_nfs(&Sandbox::new(), 2, &["NFS_FULL=1"], "14x16").fails(1, "make room");
}

#[test]
fn copies_of_layers_keep_within_the_limit_on_mappings() {
    let sandbox = Sandbox::new();
    sandbox.write("max_map_count", "8\n");
    let ran = on_nfs(&sandbox, 3, &["NFS_MAP_COUNT=max_map_count"], "12x13 --grundy --threads 1");
    assert_eq!(ran.lines()[0]["digest"], alone("12x13"), "{ran:?}");
}
