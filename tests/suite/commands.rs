//! What the commands print, and how solving plans its work.

use serde_json::json;

use crate::support::Sandbox;

#[test]
fn json_has_the_documented_fields() {
    let sandbox = Sandbox::new();
    sandbox.run("solve 8x10").ok();
    let answer = r#""outcome":"win","winning_moves":[[4,9],[5,6]],"grundy":null,"source":"table"}"#;
    assert_eq!(sandbox.run("query 8x10 --format json").ok(), format!("{{\"position\":\"8x10\",{answer}\n"));
    assert_eq!(sandbox.run("openings 10x8 --min-moves 2 --format json").ok(), format!("{{\"board\":[8,10],{answer}\n"));
    let stats = sandbox.json("stats 8x10");
    assert_eq!(
        [&stats["board"], &stats["positions"], &stats["p_positions"]],
        [&json!([8, 10]), &json!(43757), &json!(1000)]
    );
    assert_eq!(sandbox.json("query 10x8")["winning_moves"], json!([[6, 5], [9, 4]]));
    assert_eq!(sandbox.json("info")["boards"][0]["board"], json!([8, 10]));
}

#[test]
fn only_solve_writes() {
    let sandbox = Sandbox::new();
    for command in [
        "query 5,3,2",
        "openings 4x4",
        "stats 4x4",
        "export 3x3",
        "info",
        "verify",
        "explain 3x3",
        "plot 3x3",
        "solve 9x9 --dry-run",
    ] {
        sandbox.run(command).ok();
        assert!(!sandbox.path("db").exists(), "{command}");
    }
}

#[test]
fn a_larger_board_computes_only_what_is_missing() {
    let sandbox = Sandbox::new();
    sandbox.run("solve 10x12").ok();
    let before = sandbox.files("db");
    assert_eq!(sandbox.json("solve 12x9")["computed_positions"], 0);
    assert_eq!(sandbox.json("solve 10x13")["computed_positions"], 1_144_065 - 646_645);
    let after = sandbox.files("db");
    assert!(before.iter().all(|(path, content)| after[path] == *content));
}

#[test]
fn a_stored_box_answers_whatever_the_order_of_the_axes() {
    let sandbox = Sandbox::new();
    sandbox.run("solve 4x2x3 --grundy").ok();
    for text in ["2x3x4", "3x4x2", "1x3x4", "3x4", "2,1/2/1/1", "divisors:360"] {
        let stored = sandbox.json(&format!("query {text} --grundy"));
        let searched = sandbox.json(&format!("query {text} --grundy --db none"));
        assert_eq!(stored["source"], "table", "{text}");
        assert_eq!([&stored["winning_moves"], &stored["grundy"]], [&searched["winning_moves"], &searched["grundy"]]);
    }
}

#[test]
fn openings_only_keeps_openings_and_counts_in_few_small_files() {
    let full = Sandbox::new();
    let brief = Sandbox::new();
    for board in ["4x400", "11x13", "3x4x5", "7x8 --grundy"] {
        full.run(&format!("solve {board}")).ok();
        brief.run(&format!("solve {board} --openings-only")).ok();
        for question in ["openings", "stats"].map(|command| format!("{command} {board} --format json")) {
            assert_eq!(brief.run(&question).ok(), full.run(&question).ok());
        }
    }
    assert_eq!(brief.json("stats 3x77"), full.json("stats 3x77"));
    assert!(brief.json("info")["bytes"].as_u64().unwrap() < 100_000 && !brief.path("db/scratch").exists());
}

#[test]
fn the_number_of_files_does_not_grow_with_the_length() {
    let files = ["3x100", "3x9000"].map(|board| {
        let sandbox = Sandbox::new();
        // Each further thread may add a part to a large volume.
        sandbox.run(&format!("solve {board} --threads 1")).ok();
        sandbox.run("verify --deep --sample 300").ok();
        sandbox.files("db").len()
    });
    assert_eq!(files[0], files[1]);
}

#[test]
fn a_dry_run_foresees_the_disk_space_within_a_quarter() {
    for board in [
        "12x12",
        "16x16",
        "9x30",
        "4x500",
        "3x3000",
        "11x12 --grundy",
        "3x300 --grundy",
        "4x4x6",
        "3x3x16",
        "2x5x14",
        "3x4x5 --grundy",
    ] {
        let sandbox = Sandbox::new();
        let estimate = sandbox.json(&format!("solve {board} --dry-run"));
        let solved = sandbox.json(&format!("solve {board}"));
        let ratio = estimate["estimated_disk_bytes"].as_f64().unwrap() / solved["database_bytes"].as_f64().unwrap();
        assert!((0.75..1.25).contains(&ratio), "{board}: {ratio}");
        assert_eq!(estimate["positions"], solved["positions"]);
    }
}

#[test]
fn a_job_that_cannot_fit_is_refused_before_anything_is_written() {
    let sandbox = Sandbox::new();
    for board in ["40x40", "9x9x9", "1000000000x1000000000"] {
        sandbox.run(&format!("solve {board}")).fails(1, "the largest such board that fits is");
    }
    sandbox.run("solve 1000000001x2").fails(2, "limit");
    sandbox.run("solve nim:3").fails(2, "no tables");
    assert!(!sandbox.path("db").exists());
}

#[test]
fn growing_stops_within_its_disk_budget_and_reports_several_openings_first() {
    for (kind, least) in [("2d", 7), ("3d", 3)] {
        let sandbox = Sandbox::new();
        let new = sandbox.run(&format!("solve --grow {kind} --max-disk 3M --format json")).lines();
        let openings: Vec<usize> = new.iter().map(|row| row["winning_moves"].as_array().unwrap().len()).collect();
        assert!(openings[0] > 1 && openings.is_sorted_by(|a, b| a >= b), "{openings:?}");
        assert!(new.iter().all(|row| row["board"][0].as_u64().unwrap() >= least));
        assert!((500_000..=3_000_000).contains(&sandbox.json("info")["bytes"].as_u64().unwrap()));
    }
}

#[test]
fn plots_mark_what_they_should() {
    let sandbox = Sandbox::new();
    for (arguments, mark, count) in [
        ("8x10", "★", 2),
        ("10x10 --openings", "#f6a821", 4),
        ("5x6 --grundy", "<rect x", 30),
        ("2x2x2", "<polygon", 24),
        ("divisors:12", "<rect x", 6),
    ] {
        sandbox.run(&format!("plot {arguments} -o plot.svg")).ok();
        assert_eq!(
            std::fs::read_to_string(sandbox.path("plot.svg")).unwrap().matches(mark).count(),
            count,
            "{arguments}"
        );
    }
}

#[test]
fn colour_needs_a_terminal_or_a_wish_and_yields_to_no_color() {
    let sandbox = Sandbox::new();
    let is_coloured = |variables: &[&str]| {
        let mut command = sandbox.command("query 3x4");
        command
            .env_remove("NO_COLOR")
            .envs(variables.iter().map(|name| (name, "1")))
            .output()
            .unwrap()
            .stdout
            .contains(&0x1b)
    };
    assert_eq!([&[][..], &["CLICOLOR_FORCE"], &["CLICOLOR_FORCE", "NO_COLOR"]].map(is_coloured), [false, true, false]);
}

#[test]
fn the_quick_benchmark_checks_every_workload() {
    let report = Sandbox::new().json("bench --quick --repeat 1");
    let names: Vec<_> =
        report["workloads"].as_array().unwrap().iter().map(|row| row["name"].as_str().unwrap()).collect();
    assert_eq!(
        names,
        [
            "win/loss",
            "probes",
            "batch",
            "outcome batch",
            "long board",
            "grundy",
            "long grundy",
            "box",
            "thin L",
            "baseline"
        ]
    );
}

#[test]
fn a_benchmark_times_chosen_jobs_and_tells_a_difference_from_noise() {
    let sandbox = Sandbox::new();
    let mut report = sandbox.json("bench 8x10 9x9@3:3 --grundy --threads 3");
    let row = &report["workloads"][0];
    let threads: Vec<_> = row["timings"].as_array().unwrap().iter().map(|timing| &timing["threads"]).collect();
    assert_eq!(
        json!([threads, row["board"], row["checked"], row["timings"][0]["runs"]]),
        json!([[1, 2, 3], "8x10 --grundy", true, 3])
    );
    assert!(report["version"] == env!("CARGO_PKG_VERSION") && report["date"].is_string());
    let timings = &mut report["workloads"][0]["timings"];
    for (timing, seconds) in timings.as_array_mut().unwrap().iter_mut().zip([[1e6, 1e6], [0.0, 1e6]]) {
        (timing["least_seconds"], timing["most_seconds"], timing["median_seconds"]) =
            (seconds[0].into(), seconds[1].into(), 1e6.into());
    }
    timings[2]["runs"] = 1.into();
    sandbox.write("earlier", report.to_string());
    let compared = sandbox.json("bench 8x10 --grundy --threads 3 --compare earlier --svg scaling.svg");
    let verdicts: Vec<_> = compared["comparison"].as_array().unwrap().iter().map(|row| &row["exceeds_noise"]).collect();
    assert_eq!(json!(verdicts), json!([true, false, null]));
    assert_eq!(std::fs::read_to_string(sandbox.path("scaling.svg")).unwrap().matches("<circle").count(), 3);
    assert!(sandbox.json("bench 8x10 --threads 1")["workloads"][0]["timings"].as_array().unwrap().len() == 1);
    sandbox.run("bench 8x10 --compare scaling.svg").fails(2, "--format json");
}

#[test]
fn saved_benchmarks_are_compared_without_a_run_and_say_what_they_ran_on() {
    let sandbox = Sandbox::new();
    let mut report = sandbox.json("bench 8x10 --threads 1");
    assert!(report["system"].as_str().unwrap().starts_with(std::env::consts::OS) && report["build"].is_string());
    assert!(report["memory_bytes"].as_u64() > Some(1 << 20) && report["busy"].is_boolean());
    assert!(report["workloads"][0]["timings"][0]["processor_seconds"].is_number());
    report["busy"] = true.into();
    report["workloads"][0]["timings"][0]["median_seconds"] = 3.into();
    sandbox.write("after.json", report.to_string());
    report.as_object_mut().unwrap().retain(|name, _| !["system", "memory_bytes", "build", "busy"].contains(&&**name));
    report["workloads"][0]["timings"][0]["median_seconds"] = 2.into();
    sandbox.write("before.json", report.to_string());
    for arguments in ["after.json --compare before.json", "--compare before.json after.json"] {
        let ran = sandbox.run(&format!("bench {arguments}"));
        assert!(ran.err.contains("was busy") && !ran.err.contains("job 1"), "{ran:?}");
        assert!(ran.ok().contains("2.000    3.000   1.50"));
    }
    let refused = sandbox.run("bench 25x25 --compare before.json");
    refused.fails(2, "no job in common");
    assert!(!refused.err.contains("job 1"));
    report["workloads"][0]["timings"] = json!([]);
    sandbox.write("empty.json", report.to_string());
    sandbox.run("bench empty.json").fails(2, "no timings");
}

#[test]
fn growing_says_first_whether_it_will_find_anything_new() {
    let ran = Sandbox::new().run("solve --grow 2d --for 90s --max-disk 1M");
    let first = ran.err.lines().next().unwrap();
    assert!(
        first.contains(" 0 of the ") && first.contains("`chomp hunt 100x100 --inside --for 1m30s --max-disk 1000000`"),
        "{first}"
    );
}

#[cfg(not(feature = "mpi"))]
#[test]
fn mpi_without_the_feature_says_how_to_get_it() {
    Sandbox::new().run("solve 5x5 --mpi").fails(2, "--features mpi");
}
