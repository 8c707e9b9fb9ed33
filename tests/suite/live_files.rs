//! Files that change under a reader or a solve, databases copied together, and limits on the process.

use std::fs;

use chompdb::{Detail, ErrorKind};
use serde_json::json;

#[cfg(unix)]
use crate::support::{Ran, signal, wait_until};
use crate::support::{Sandbox, position, solve};

/// Writes over the file without replacing it, as `cp` and `dd` do.
pub fn overwrite(path: &std::path::Path, content: &[u8], truncates: bool) {
    let mut file = fs::OpenOptions::new().write(true).truncate(truncates).open(path).unwrap();
    std::io::Write::write_all(&mut file, content).unwrap();
}

#[test]
fn a_reader_is_right_or_fails_and_recovers_by_itself() {
    for (cache_bytes, truncates, file) in [0, 1 << 20]
        .into_iter()
        .flat_map(|cache| [(cache, false, "0.blocks"), (cache, true, "0.blocks"), (cache, true, "index")])
    {
        let sandbox = Sandbox::new();
        let asked = position("9,8,7,5,3");
        let mut database = sandbox.open();
        chompdb::internals::limit_cache(&mut database, cache_bytes);
        solve(&database, "7x9", Detail::Grundy);
        let cold = sandbox.open();
        let path = sandbox.path(&format!("db/grundy-w05.0-9.{file}"));
        let ask = |database: &chompdb::Database| {
            database.query(&asked, Detail::Grundy).map(|answer| answer.move_values).map_err(|error| error.kind())
        };
        let all = |export: chompdb::Export| export.collect::<Result<Vec<_>, _>>().map_err(|error| error.kind());
        let listed = all(sandbox.open().export(&position("7x9"), Detail::Grundy).unwrap());
        let right = ask(&database);
        let sound = fs::read(&path).unwrap();
        let export = database.export(&position("7x9"), Detail::Grundy).unwrap();
        overwrite(&path, &vec![0; if truncates { 0 } else { sound.len() }], truncates);
        assert!(
            [right.clone(), Err(ErrorKind::Damaged)].contains(&ask(&database)) && ask(&cold) == Err(ErrorKind::Damaged)
        );
        assert!(listed.is_ok() && [listed, Err(ErrorKind::Damaged)].contains(&all(export)));
        overwrite(&path, &sound, true);
        assert!(right.is_ok() && ask(&database) == right && ask(&cold) == right);
    }
}

/// Windows lets nobody cut a mapped file.
#[cfg(unix)]
#[test]
fn a_solve_whose_source_changes_ends_with_a_message_and_keeps_nothing_wrong() {
    let expected = Sandbox::new().json("solve 10x16 --grundy")["digest"].clone();
    for truncates in [false, true] {
        let sandbox = Sandbox::new();
        sandbox.run("solve 9x16 --grundy").ok();
        let database = sandbox.open();
        let path = sandbox.path("db/grundy-w09.0-16.0.blocks");
        let sound = fs::read(&path).unwrap();
        let board = position("14x16");
        let options = chompdb::SolveOptions::default().detail(Detail::Grundy).threads(2);
        let is_mapped =
            || fs::read_to_string("/proc/self/maps").map_or(true, |maps| maps.contains(path.to_str().unwrap()));
        let error = std::thread::scope(|scope| {
            let solving = scope.spawn(|| database.solve(&board, &options, |_| std::ops::ControlFlow::Continue(())));
            wait_until(is_mapped);
            overwrite(&path, &vec![0; if truncates { 0 } else { sound.len() }], truncates);
            solving.join().unwrap().unwrap_err()
        });
        assert!(
            error.kind() == ErrorKind::Damaged && error.to_string().contains("grundy-w09.0-16.0.blocks"),
            "{error}"
        );
        overwrite(&path, &sound, true);
        assert_eq!(sandbox.json("solve 10x16 --grundy")["digest"], expected);
        sandbox.run("verify --deep --sample 500").ok();
    }
}

#[test]
fn databases_copied_together_give_the_best_cover_and_can_be_repaired_and_extended() {
    for flag in ["", "--grundy", "--openings-only"] {
        let sandbox = Sandbox::new();
        let alone = Sandbox::new();
        for job in ["4x5 --db small", "3x7 --db small", "2x12 --db small", "7x9"] {
            sandbox.run(&format!("solve {job} {flag}")).ok();
        }
        sandbox.files("small").iter().for_each(|(path, content)| {
            fs::write(sandbox.path("db").join(path.file_name().unwrap()), content).unwrap()
        });
        let boards = sandbox.json("info")["boards"].clone();
        assert_eq!([&boards[0]["board"], &boards[1]["board"]], [&json!([2, 12]), &json!([7, 9])]);
        for (path, _) in sandbox.files("db").iter().filter(|(path, _)| path.to_string_lossy().contains("w02")) {
            fs::write(path, "garbage in place of a table").unwrap();
            sandbox.run("solve --repair").ok();
        }
        [&sandbox, &alone].iter().for_each(|sandbox| drop(sandbox.run(&format!("solve 8x13 {flag}")).ok()));
        assert_eq!(sandbox.json("verify --deep")["ok"], true);
        for question in ["stats 2x12", "stats 8x13", "openings 8x13"] {
            assert_eq!(sandbox.run(question).ok(), alone.run(question).ok());
        }
    }
}

#[cfg(unix)]
fn limited(sandbox: &Sandbox, limit: &str, arguments: &str) -> Ran {
    Ran::of(&mut sandbox.limited(limit, arguments), &[])
}

#[cfg(target_os = "linux")]
#[test]
fn limits_on_memory_choose_a_leaner_kernel_or_refuse_at_once() {
    let sandbox = Sandbox::new();
    for limit in ["-v 290000", "-d 40000"] {
        limited(&sandbox, limit, "solve 5x500 --openings-only").fails(1, "does not fit");
        assert!(!sandbox.path("db").exists());
    }
    let memory = |limit| {
        limited(&sandbox, limit, "solve 7x76 --dry-run --threads 1 --format json").lines()[0]["estimated_memory_bytes"]
            .as_u64()
            .unwrap()
    };
    assert!(memory("-d 60000") < 60_000_000 && memory("-c 0") > 65_000_000);
    for limit in ["-d 60000", "-v 150000"] {
        assert!(
            limited(&Sandbox::new(), limit, "solve 7x76 --openings-only --threads 1")
                .ok()
                .contains(&sandbox.json("stats 7x76")["digest"].as_str().unwrap().to_owned())
        );
    }
}

#[cfg(unix)]
#[test]
fn a_search_that_overruns_is_given_up_and_a_signal_is_heard_inside_a_long_tile() {
    let sandbox = Sandbox::new();
    for text in ["8000,8000/1", "3000,3,3,1^3000", "8000,8000/1 --grundy"] {
        // A limit on processor time holds however busy the machine is.
        let ran = limited(&sandbox, "-t 5", &format!("query {text}"));
        assert!(matches!(ran.status, Some(0 | 3)), "{text}: {ran:?}");
    }
    sandbox.write("chains", format!("{}\nb", crate::support::joined((0..30_000).map(|n| format!("a{n}")), " < ")));
    let mut command = sandbox.limited("-t 5", "solve poset:chains --grundy");
    let mut child = command.stdout(std::process::Stdio::null()).spawn().unwrap();
    wait_until(|| sandbox.path("db/unfinished").exists() || child.try_wait().unwrap().is_some());
    signal("TERM", child.id());
    assert_eq!(child.wait().unwrap().code(), Some(130));
}
