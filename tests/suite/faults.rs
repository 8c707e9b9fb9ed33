//! Killed processes, failed writes, rival writers and damaged files.

use std::{fs, ops::ControlFlow, path::Path, sync::LazyLock, time::Duration};

use chompdb::{ErrorKind, SolveOptions};
use serde_json::Value;

use crate::support::{Ran, Sandbox, position, wait_until};
#[cfg(unix)]
use crate::support::{Running, signal};

/// One job for each kernel.
const JOBS: [&str; 9] = [
    "36x37@4:4 --shape",
    "15x16@7:7 --shape",
    "15x16",
    "11x12 --grundy",
    "4x400",
    "3x200 --grundy",
    "4x4x6",
    "3x4x7 --grundy",
    "14x17 --openings-only",
];

fn outcome(sandbox: &Sandbox, job: &str) -> [Value; 3] {
    let solved = sandbox.json(&format!("solve {job}"));
    sandbox.run("verify --deep --sample 200").ok();
    assert!(
        ["unfinished", "scratch", "chomp.lock"].iter().all(|name| !sandbox.path("db").join(name).exists()),
        "{job}"
    );
    ["digest", "p_positions", "winning_moves"].map(|field| solved[field].clone())
}

/// The outcome of each job when nothing goes wrong.
static UNDISTURBED: LazyLock<[[Value; 3]; 9]> = LazyLock::new(|| JOBS.map(|job| outcome(&Sandbox::new(), job)));

#[test]
fn runs_killed_at_random_moments_end_with_the_same_digest() {
    let mut rng = fastrand::Rng::with_seed(8);
    for (job, undisturbed) in JOBS.iter().zip(&*UNDISTURBED) {
        let sandbox = Sandbox::new();
        let mut kills_in_time = 0;
        for round in 0..8 {
            let threads = rng.choice([1, 2, 3, 4, 16, 64]).unwrap();
            let mut running = sandbox.spawn(&format!("solve {job} --threads {threads}"));
            wait_until(|| sandbox.is_writing() || running.has_ended());
            std::thread::sleep(Duration::from_millis(rng.u64(..=4 * round)));
            drop(running);
            kills_in_time += u32::from(sandbox.is_writing());
            // A power cut may also lose or garble the end of what was not yet synced.
            for (path, mut content) in sandbox.files("db/unfinished").into_iter().filter(|_| round % 3 == 2) {
                if !path.with_extension("").with_extension("index").exists() && path.extension().unwrap() == "blocks" {
                    content.truncate(rng.usize(..=content.len()));
                    content.extend([0; 100]);
                    fs::write(path, content).unwrap();
                }
            }
            sandbox.run("verify").ok();
        }
        assert!(kills_in_time > 0, "{job} had ended before every kill");
        assert_eq!(outcome(&sandbox, job), *undisturbed, "{job}");
    }
}

#[cfg(unix)]
#[test]
fn a_signal_stops_a_run_inside_one_box_and_its_tiles_are_kept() {
    use std::os::unix::process::ExitStatusExt;
    for (name, code, fatal_signal) in [("INT", None, Some(2)), ("TERM", Some(130), None)] {
        let sandbox = Sandbox::new();
        let mut running = sandbox.spawn("solve 4x5x7 --threads 1");
        wait_until(|| sandbox.has_checkpoint());
        signal(name, running.0.id());
        let status = running.0.wait().unwrap();
        assert_eq!((status.code(), status.signal()), (code, fatal_signal));
        let resumed = sandbox.json("solve 4x5x7");
        assert!(resumed["computed_positions"].as_u64().unwrap() < resumed["positions"].as_u64().unwrap());
    }
}

#[test]
fn the_progress_callback_can_stop_a_run() {
    let sandbox = Sandbox::new();
    let stopped = sandbox.open().solve(&position("19x20"), &SolveOptions::default(), |_| ControlFlow::Break(()));
    assert_eq!(stopped.unwrap_err().kind(), ErrorKind::Interrupted);
}

#[test]
fn a_killed_run_keeps_its_tiles() {
    let sandbox = Sandbox::new();
    let running = sandbox.spawn("solve 4x5x7 --threads 1");
    wait_until(|| sandbox.has_checkpoint());
    drop(running);
    let resumed = sandbox.json("solve 4x5x7");
    assert!(resumed["computed_positions"].as_u64().unwrap() < resumed["positions"].as_u64().unwrap());
    assert_eq!(resumed["digest"], Sandbox::new().json("solve 4x5x7")["digest"]);
}

#[cfg(unix)]
#[test]
fn a_failed_write_is_an_error_and_the_run_resumes_once_there_is_room() {
    for (job, undisturbed) in JOBS.iter().zip(&*UNDISTURBED) {
        let sandbox = Sandbox::new();
        for blocks in [0, 1, 100] {
            Ran::of(&mut sandbox.limited(&format!("-f {blocks}"), &format!("solve {job}")), &[]).fails(1, "make room");
        }
        assert_eq!(outcome(&sandbox, job), *undisturbed, "{job}");
    }
}

#[test]
fn a_directory_that_cannot_be_made_is_an_error() {
    let sandbox = Sandbox::new();
    sandbox.write("file", "");
    sandbox.run("solve 4x4 --db file/db").fails(1, "file/db");
}

#[test]
fn a_second_writer_is_told_who_holds_the_database_while_readers_work() {
    let sandbox = Sandbox::new();
    sandbox.run("solve 5x6").ok();
    let running = sandbox.spawn("solve 5x6x6 --threads 1");
    wait_until(|| sandbox.has_checkpoint());
    #[cfg(unix)]
    signal("STOP", running.0.id());
    sandbox.run("solve 7x7").fails(1, &format!("process {}", running.0.id()));
    assert_eq!(sandbox.json("query 5,3,2")["source"], "table");
    sandbox.run("query 5x5x6@5:5:6").fails(3, "not in the tables");
    drop(running);
    sandbox.run("solve 7x7").ok();
}

#[test]
fn damage_never_gives_a_wrong_answer_and_is_found_and_repaired() {
    let sandbox = Sandbox::new();
    let mut rng = fastrand::Rng::with_seed(9);
    for job in [
        "4x7",
        "6x9",
        "3x5 --grundy",
        "2x3x4",
        "2x2x2 --grundy",
        "3x30 --openings-only",
        "12x12@3:3 --shape",
        "3x3x5@2:2:2 --shape --openings-only",
    ] {
        sandbox.run(&format!("solve {job}")).ok();
    }
    let questions = [
        "export 6x9",
        "export 3x5 --grundy",
        "export 2x3x4",
        "stats 3x30",
        "query 9,7,7,3,2,1",
        "stats 2x2x2 --grundy",
        "export 12x11@3:3",
        "stats 3x3x5@2:2:2 --shape",
    ];
    // A board whose table is gone may be searched instead, in another order.
    let sorted = |text: &str| {
        let mut lines: Vec<String> =
            text.lines().map(|line| line.replace("(search)", "(table)").replace("(bundled)", "(table)")).collect();
        lines.sort();
        lines
    };
    let answers = questions.map(|question| sorted(&sandbox.run(question).ok()));
    let files: Vec<_> = sandbox.files("db").into_keys().collect();
    for (round, path) in files.iter().cycle().take(3 * files.len()).enumerate() {
        let mut content = fs::read(path).unwrap();
        let at = rng.usize(..content.len());
        content[at] ^= 1 << rng.u8(..8);
        match round / files.len() {
            0 => fs::write(path, content),
            1 => fs::write(path, &content[..at]),
            _ => fs::remove_file(path),
        }
        .unwrap();
        for (question, answer) in questions.iter().zip(&answers) {
            match sandbox.run(question) {
                ran if ran.status == Some(0) => assert_eq!(sorted(&ran.out), *answer, "{path:?} at {at}"),
                ran => ran.fails(1, "--repair"),
            }
        }
        sandbox.run("verify").fails(1, path.file_name().unwrap().to_str().unwrap());
        sandbox.run("solve --repair").ok();
        assert!(sandbox.json("verify")["ok"] == true && sandbox.files("db").keys().eq(&files), "{path:?}");
    }
    assert_eq!(sandbox.json("verify --deep")["ok"], true);
}

#[cfg(unix)]
#[test]
fn a_signal_that_was_ignored_stays_ignored() {
    use std::process::Stdio;
    let sandbox = Sandbox::new();
    let mut command = sandbox.with_ctrl_c("ignore", "solve 4x5x7 --threads 1");
    let mut running = Running(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
    wait_until(|| sandbox.has_checkpoint());
    signal("INT", running.0.id());
    assert!(running.0.wait().unwrap().success());
}

#[test]
fn many_threads_keep_within_the_descriptors_and_few_resume_their_parts() {
    let job = "solve 13x14 --grundy --format json";
    let expected = Sandbox::new().json("solve 13x14 --grundy --threads 1")["digest"].clone();
    let sandbox = Sandbox::new();
    let running = sandbox.spawn(&format!("{job} --threads 64"));
    wait_until(|| sandbox.has_checkpoint());
    drop(running);
    assert!(sandbox.is_writing(), "the run had ended before the kill");
    assert_eq!(sandbox.run(&format!("{job} --threads 3")).lines()[0]["digest"], expected);
    sandbox.run("verify").ok();

    let sandbox = Sandbox::new();
    let solved = Ran::of(&mut sandbox.limited("-n 1024", &format!("{job} --threads 128")), &[]);
    assert_eq!(solved.lines()[0]["digest"], expected);
    sandbox.run("verify --deep --sample 200").ok();
    let files = sandbox.files("db");
    for index in files.keys().filter(|path| path.extension().unwrap() == "index") {
        let is_part = |path: &Path| path != index && path.with_extension("").with_extension("index") == *index;
        let sizes: Vec<usize> = files.iter().filter(|(path, _)| is_part(path)).map(|(_, bytes)| bytes.len()).collect();
        let most_parts = (1 + (sizes.iter().sum::<usize>() >> 20)).min(16);
        assert!((1..=most_parts).contains(&sizes.len()), "{index:?} has parts of {sizes:?} bytes");
    }
}
