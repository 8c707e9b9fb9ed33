//! This program beside the one for Windows, which `CHOMP_EXE` names and Wine runs.

use std::process::{Command, Stdio};

use serde_json::Value;

use crate::support::{Ran, Running, Sandbox, signal, wait_until};

fn windows(sandbox: &Sandbox, arguments: &str) -> Command {
    let mut command = sandbox.program("env");
    command.args(["--default-signal=INT", "wine", &std::env::var("CHOMP_EXE").unwrap()]);
    command.args(arguments.split_whitespace()).args(["--db", "db", "--format", "json"]);
    command
}

fn on_windows(sandbox: &Sandbox, arguments: &str) -> Value {
    serde_json::from_str(&Ran::of(&mut windows(sandbox, arguments), &[]).ok()).unwrap()
}

#[test]
#[ignore = "needs Wine and the program for Windows"]
fn a_database_grows_on_either_system_with_the_same_digests() {
    let solvers = [Sandbox::json, on_windows];
    for [first, second] in [solvers, [solvers[1], solvers[0]]] {
        let shared = Sandbox::new();
        for (small, large) in
            [("12x13", "14x16"), ("7x8 --grundy", "9x11 --grundy"), ("3x200", "4x300"), ("3x3x4", "3x4x5")]
        {
            first(&shared, &format!("solve {small}"));
            let grown = second(&shared, &format!("solve {large}"));
            assert_eq!(grown["digest"], Sandbox::new().json(&format!("solve {large}"))["digest"], "{large}");
        }
        assert_eq!(first(&shared, "verify --deep --sample 300")["ok"], true);
    }
}

#[test]
#[ignore = "needs Wine and the program for Windows"]
fn ctrl_c_stops_a_run_on_windows_and_linux_resumes_it() {
    let sandbox = Sandbox::new();
    let mut command = windows(&sandbox, "solve 5x5x6 --threads 1");
    let mut running = Running(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
    wait_until(|| sandbox.has_checkpoint());
    // Wine hands it on as the console's event.
    signal("INT", running.0.id());
    assert_eq!(running.0.wait().unwrap().code(), Some(130));
    let resumed = sandbox.json("solve 5x5x6");
    assert!(resumed["computed_positions"].as_u64().unwrap() < resumed["positions"].as_u64().unwrap());
    assert_eq!(resumed["digest"], Sandbox::new().json("solve 5x5x6")["digest"]);
}
