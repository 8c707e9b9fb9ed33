//! Edits one volume of a real database, forges its checksums so that the edits get past them, and reads it every way.
#![no_main]

#[allow(dead_code)]
#[path = "../../tests/suite/bytes.rs"]
mod bytes;

use std::{fs, path::Path, sync::LazyLock};

use chompdb::{Database, Detail, Position};

const FIXTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/fixtures/format-1");
const VOLUMES: [(&str, &str, Detail); 5] = [
    ("wins-w05.0-9", "5x9", Detail::Outcome),
    ("grundy-w03.0-4", "3x4", Detail::Grundy),
    ("wins-box-2x3x4.0-1", "2x3x4", Detail::Outcome),
    ("grundy-box-2x2x2.0-1", "2x2x2", Detail::Grundy),
    ("openings-wins-w03.0-40", "3x40", Detail::Outcome),
];

static DIRECTORY: LazyLock<tempfile::TempDir> = LazyLock::new(|| {
    let directory = tempfile::tempdir().unwrap();
    for entry in fs::read_dir(FIXTURE).unwrap().flatten() {
        fs::copy(entry.path(), directory.path().join(entry.file_name())).unwrap();
    }
    directory
});

fn read_every_way(board: &Position, detail: Detail) -> chompdb::Result<()> {
    let database = Database::open(DIRECTORY.path())?;
    let verified = database.verify_with(&chompdb::VerifyOptions::default(), |_| std::ops::ControlFlow::Continue(()));
    let _ = (verified, database.query(board, detail), database.stats(board, detail));
    let _ = database.openings(board, detail).map(Iterator::count);
    database.export(board, detail)?.take(100).try_for_each(|entry| database.probe(&entry?.0).map(drop))
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&choice, edits)) = input.split_first() else { return };
    let (volume, board, detail) = VOLUMES[usize::from(choice) % VOLUMES.len()];
    let names = ["index", "0.blocks"].map(|role| format!("{volume}.{role}"));
    let sound = names.clone().map(|name| fs::read(Path::new(FIXTURE).join(name)).unwrap());
    let mut files = sound.clone();
    for &[place, low, byte] in edits.as_chunks().0 {
        let file = &mut files[usize::from(place % 2)];
        let at = (usize::from(place / 2) << 8 | usize::from(low)) % file.len();
        file[at] = byte;
    }
    let [index, part] = &mut files;
    bytes::reseal(index, part);
    let write = |files: &[Vec<u8>; 2]| {
        names.iter().zip(files).for_each(|(name, file)| fs::write(DIRECTORY.path().join(name), file).unwrap())
    };
    write(&files);
    let _ = read_every_way(&board.parse().unwrap(), detail);
    write(&sound);
});
