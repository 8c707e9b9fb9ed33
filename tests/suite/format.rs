//! The file format: as documented, as released, and as forged.

use std::fs;

use serde_json::json;

use crate::{bytes, naive, support::Sandbox};

const FIXTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-1");

fn released_database() -> Sandbox {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.path("db")).unwrap();
    for entry in fs::read_dir(FIXTURE).unwrap().flatten() {
        fs::copy(entry.path(), sandbox.path("db").join(entry.file_name())).unwrap();
    }
    sandbox.write("diamond", "a < b < d\na < c < d\nc < e\n");
    sandbox
}

#[test]
fn the_documented_format_is_enough_to_read_a_table() {
    let sandbox = Sandbox::new();
    let values = naive::board(5, 14);
    sandbox.run("solve 5x14").ok();
    sandbox.run("solve 5x14 --grundy").ok();
    let choose = |n: usize, k: usize| (0..k).fold(1, |count, i| count * n.saturating_sub(i) / (i + 1));
    let rank = |rows: &naive::Rows| (0..5).map(|i| choose(usize::from(rows[i]) + 3 - i, 5 - i)).sum::<usize>();
    let mut expected: Vec<(usize, u64)> =
        values.iter().filter(|(rows, _)| rows[4] > 0).map(|(rows, &value)| (rank(rows), value)).collect();
    expected.sort();

    let read = |table| {
        ["index", "0.blocks"].map(|file| fs::read(sandbox.path(&format!("db/{table}-w05.0-14.{file}"))).unwrap())
    };
    let [index, part] = read("wins");
    let mut losses = Vec::new();
    for entry in bytes::entries(&index) {
        losses.extend(bytes::losses(&part[entry.block], entry.ranks).iter().map(|offset| entry.first_rank + offset));
    }
    assert!(losses.into_iter().eq(expected.iter().filter(|(_, value)| *value == 0).map(|(rank, _)| *rank)));
    let [index, part] = read("grundy");
    let stored =
        bytes::entries(&index).into_iter().flat_map(|entry| (entry.first_rank..).zip(part[entry.block].to_vec()));
    assert!(stored.map(|(rank, value)| (rank, u64::from(value))).eq(expected));
}

#[test]
fn a_database_of_format_1_opens_whole_and_can_be_extended() {
    let sandbox = released_database();
    assert_eq!(sandbox.json("verify --deep")["ok"], true);
    for board in [
        "5x9",
        "3x4 --grundy",
        "2x3x4",
        "2x2x2 --grundy",
        "poset:diamond",
        "3x40",
        "9x10@3:3 --shape",
        "3x3x3@2:2:2 --shape --grundy",
        "poset:diamond@d --shape",
        "25x26@3:3 --shape",
    ] {
        let mut stored = sandbox.json(&format!("stats {board}"));
        let computed = sandbox.json(&format!("stats {board} --db none"));
        assert_eq!(stored["source"], "table", "{board}");
        stored["source"] = computed["source"].clone();
        assert_eq!(stored, computed);
    }
    assert_eq!(sandbox.json("query 25x26 --any")["source"], "table");
    assert_eq!(sandbox.json("solve 8x10")["winning_moves"], json!([[4, 9], [5, 6]]));
    assert_eq!(sandbox.json("verify --deep")["ok"], true);
}

#[test]
fn a_newer_or_foreign_file_is_refused_and_nothing_is_touched() {
    let sandbox = Sandbox::new();
    sandbox.run("solve 4x6").ok();
    let name = "db/wins-w03.0-6.index";
    let mut newer = fs::read(sandbox.path(name)).unwrap();
    newer[8] = 2;
    let checksum = crc32fast::hash(&newer[..12]);
    newer[12..16].copy_from_slice(&checksum.to_le_bytes());
    for (content, message) in [(newer, "upgrade chomp"), (b"a letter to the editor".to_vec(), "foreign")] {
        sandbox.write(name, content);
        let before = sandbox.files("db");
        ["query 3x5", "solve 5x7", "verify", "info"].iter().for_each(|command| sandbox.run(command).fails(1, message));
        assert!(sandbox.files("db") == before);
    }
}

#[test]
fn deep_verification_catches_a_wrong_value_whose_checksum_is_right() {
    for (board, volume) in [
        ("5x9", "wins-w05.0-9"),
        ("4x5 --grundy", "grundy-w04.0-5"),
        ("2x3x4", "wins-box-2x3x4.0-1"),
        ("2x2x3 --grundy", "grundy-box-2x2x3.0-1"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.run(&format!("solve {board}")).ok();
        let names = ["index", "0.blocks"].map(|file| format!("db/{volume}.{file}"));
        let sound = names.clone().map(|name| fs::read(sandbox.path(&name)).unwrap());
        // Some changes to a block of losses leave it malformed, which the plain check finds.
        let is_forged = |byte: usize| {
            let [mut index, mut part] = sound.clone();
            part[byte] ^= 1;
            bytes::reseal(&mut index, &mut part);
            names.iter().zip([index, part]).for_each(|(name, content)| sandbox.write(name, content));
            sandbox.run("verify").status == Some(0)
        };
        assert!(bytes::entries(&sound[0]).pop().unwrap().block.rev().any(is_forged));
        sandbox.run("verify --deep").fails(1, &format!("{volume}.0.blocks is wrong though its checksums hold"));
    }
}

#[test]
fn a_sample_has_both_wins_and_losses() {
    let sandbox = Sandbox::new();
    sandbox.run("solve 12x14").ok();
    let verified = sandbox.json("verify --deep --sample 200");
    assert!(
        ["checked_wins", "checked_losses"].iter().all(|field| verified[field].as_u64().unwrap() > 900),
        "{verified}"
    );
}
