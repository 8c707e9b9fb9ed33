//! A deep check catches a summary that is wrong, though its checksums hold.

use std::fs;

use chompdb::VerifyOptions;
use serde_json::json;

use crate::{
    bytes,
    support::{Ran, Sandbox},
};

/// Changes the byte that is `back` from the end of a volume's summary, and makes the checksums hold.
fn forge_summary(sandbox: &Sandbox, volume: &str, back: usize) {
    let names = ["index", "0.blocks"].map(|file| format!("db/{volume}.{file}"));
    let [mut index, mut part] = names.clone().map(|name| fs::read(sandbox.path(&name)).unwrap());
    let at = index.len() - 4 - back;
    index[at] ^= 1;
    bytes::reseal(&mut index, &mut part);
    names.iter().zip([index, part]).for_each(|(name, content)| sandbox.write(name, content));
}

#[test]
fn a_deep_check_notices_any_change_to_a_summary() {
    for (jobs, volume) in [
        (&["4x9"][..], "wins-w04.0-9"),
        (&["3x4 --grundy"], "grundy-w03.0-4"),
        (&["2x2x3 --grundy"], "grundy-box-2x2x3.0-1"),
        (&["2x3 --grundy --openings-only", "2x4 --grundy"], "openings-grundy-w02.0-3"),
        (&["2x3 --grundy --openings-only"], "openings-grundy-w02.0-3"),
        (&["2x2x3 --openings-only"], "openings-wins-box-2x2x3.0-1"),
    ] {
        let sandbox = Sandbox::new();
        jobs.iter().for_each(|job| drop(sandbox.run(&format!("solve {job}")).ok()));
        let is_sound = |options: VerifyOptions| {
            sandbox.open().verify_with(&options, |_| std::ops::ControlFlow::Continue(())).unwrap().ok
        };
        assert!(is_sound(VerifyOptions::default().deep(true)));
        for back in 1..=bytes::number(&fs::read(sandbox.path(&format!("db/{volume}.index"))).unwrap(), 56, 8) {
            forge_summary(&sandbox, volume, back);
            assert!(
                !is_sound(VerifyOptions::default().deep(true)) && !is_sound(VerifyOptions::default().sample(1, 0)),
                "{volume} {back}"
            );
            forge_summary(&sandbox, volume, back);
        }
    }
}

#[test]
fn a_forged_opening_is_named() {
    let sandbox = Sandbox::new();
    sandbox.run("solve 4x9").ok();
    forge_summary(&sandbox, "wins-w04.0-9", 2);
    sandbox.run("verify").ok();
    sandbox.run("verify --deep").fails(1, "other openings or another value for 4x9");
}

#[test]
fn a_digest_is_checked_where_a_length_has_no_loss() {
    let sandbox = Sandbox::new();
    sandbox.run("solve 2x3 --openings-only").ok();
    let volume = "openings-wins-w02.0-3";
    let summary_bytes = bytes::number(&fs::read(sandbox.path(&format!("db/{volume}.index"))).unwrap(), 56, 8);
    // The number of lengths, and the first one's length and losses, come before its digest.
    forge_summary(&sandbox, volume, summary_bytes - 3);
    sandbox.run("verify --deep").fails(1, "other counts or digests");
}

#[test]
fn every_kind_of_summary_is_solved_again() {
    let sandbox = Sandbox::new();
    sandbox.write("order", "a < b\na < c\nb < d\nc < e\n");
    let shapes = "12x40@2:6 9x9@5:3 4x5x6@1:2:3 5x5x4@2:1:3 poset:order@d";
    for flags in ["--openings-only", "--openings-only --grundy"] {
        sandbox.run(&format!("solve 3x20 6x6 2x3x4 poset:order {flags}")).ok();
        sandbox.run(&format!("solve {shapes} --shape {flags}")).ok();
    }
    sandbox.run("solve 2x30 3x8").ok();
    let before = sandbox.files("db");
    let ran = sandbox.run("verify --deep --format json");
    assert!(ran.err.contains("should take about") && sandbox.files("db") == before, "{ran:?}");
    let verified = &ran.lines()[0];
    assert_eq!([&verified["ok"], &verified["unchecked"]], [&json!(true), &json!([])], "{ran:?}");
    let solves = verified["solved_again"].as_array().unwrap();
    assert_eq!(solves.len(), 2 * (4 + 5));
    let surveys = solves.iter().filter(|solve| solve["first_kernel"] == "tiles" || solve["first_kernel"] == "fibres");
    assert_eq!(surveys.filter(|solve| solve["kernel"] != solve["first_kernel"]).count(), 2);
}

#[test]
fn a_survey_is_checked_by_another_kernel_whichever_came_first_and_a_forged_opening_is_caught() {
    for first in ["tiles", "fibres", "posets"] {
        let sandbox = Sandbox::new();
        let solve = &mut sandbox.command("solve 12x20@2:5 --shape --openings-only");
        Ran::of(solve.env("CHOMP_KERNEL", first), &[]).ok();
        let again = &sandbox.json("verify --deep")["solved_again"][0];
        assert!(
            again["first_kernel"] == first && again["kernel"] != first && again["by_another_kernel"] == true,
            "{again}"
        );
        let volume = format!("{}.0-1", sandbox.json("info")["tables"][0]["name"].as_str().unwrap());
        // The last opening is followed by no elements, the title, the shape and the kernel.
        let after_openings = 1 + (1 + "12x20@2:5".len()) + 8 + 2;
        forge_summary(&sandbox, &volume, after_openings + 1);
        sandbox.run("verify").ok();
        sandbox.run("verify --deep").fails(1, "other openings");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn what_cannot_be_solved_again_is_named_and_is_no_pass() {
    let sandbox = Sandbox::new();
    sandbox.run("solve 17x18 --openings-only").ok();
    let in_little_memory = |arguments| Ran::of(&mut sandbox.limited("-d 40000", arguments), &[]);
    let verified = &in_little_memory("verify --deep --threads 1 --format json").lines()[0];
    assert_eq!(verified["unchecked"].as_array().unwrap().len(), 17, "{verified}");
    let text = in_little_memory("verify --deep --threads 1").ok();
    assert!(text.starts_with("The check of 34 files is incomplete") && !text.contains("sound"), "{text}");
    assert!(text.contains("Not checked: openings-wins-w17, which was not solved again: "), "{text}");
}
