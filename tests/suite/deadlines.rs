//! Every command keeps its budget, and ends soon after a signal.
//!
//! The limits are on processor time, which a busy machine does not stretch. Each job would take many times as long if
//! it went on.

use std::{process::Stdio, time::Duration};

use crate::support::{Ran, Running, Sandbox, joined, signal, start};

#[test]
fn budgets_bound_planning_ranking_and_listing_too() {
    let sandbox = Sandbox::new();
    sandbox.write("chain", joined((0..32_768).map(|n| format!("e{n}")), " < "));
    for (command, statuses, output) in [
        ("hunt subsets:7 --for 1s", &[3][..], "still open"),
        ("hunt 2000x2000 --inside --for 1s", &[0, 3], "Settled"),
        ("solve --grow 3d --min-side 5 --for 1s", &[0], "time left"),
        ("openings 3000x3000 --any", &[0], "3000x3000 win  (2,2)"),
        ("query poset:chain --grundy", &[0], "Grundy value: 32767"),
        ("export 30x30 --max-cells 40", &[0], "20,18,2"),
        ("stats 30x30 --by cells --max-cells 40", &[0], "40 cells: 37144 positions, 1022 losses"),
    ] {
        let ran = Ran::of(&mut sandbox.limited("-t 8", &format!("{command} --db none")), &[]);
        assert!(statuses.contains(&ran.status.unwrap_or(-1)) && ran.out.contains(output), "{command}: {}", ran.err);
    }
}

#[test]
fn every_command_ends_after_a_signal() {
    use std::os::unix::process::ExitStatusExt;

    let sandbox = Sandbox::new();
    sandbox.run("solve 15x16").ok();
    // Those that wait for input are ended while they wait. No input makes the others take long.
    let long_jobs = [
        "solve subsets:7 subsets:7@1:2:3:4:5:6:7 --shape --db a",
        "solve --grow 3d --min-side 6 --db b",
        "hunt subsets:7 --db c",
        "hunt 2000x2000 --inside --db d",
        "hunt subsets:7 --dry-run --db e",
        "query --file -",
        "openings 2x1000000000",
        "stats 2x2x2x2x2x2x2@2:2:2:2:2:2:2",
        "explain subsets:7",
        "plot subsets:7",
        "export 15x16",
        "sample 15x16 --count 1000000000",
        "period 30000",
        "verify --deep",
        "bench",
        "play 15x16",
        "serve --port 0",
    ];
    for job in long_jobs {
        let mut command = sandbox.limited("-t 8", job);
        let mut running = Running(start(command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null())));
        std::thread::sleep(Duration::from_millis(150));
        assert!(!running.has_ended(), "{job} is too quick for this test");
        signal("TERM", running.0.id());
        let _input = running.0.stdin.take();
        let status = running.0.wait().unwrap();
        assert!(status.code() == Some(130) || status.signal() == Some(15), "{job}: {status}");
    }
}
