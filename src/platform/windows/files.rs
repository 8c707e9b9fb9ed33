//! Reading, syncing, moving and removing files.
//!
//! A file that another process has open may refuse to be deleted or replaced, or keep its name until it is closed. It can
//! still be renamed if that process shares it for deletion, as our readers do. So such a file is first moved aside.

use std::{
    fs::{self, DirEntry, File, Metadata, OpenOptions},
    io,
    ops::Range,
    os::windows::fs::{FileExt, MetadataExt},
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use windows_sys::Win32::Foundation::{
    ERROR_ACCESS_DENIED, ERROR_DELETE_PENDING, ERROR_SHARING_VIOLATION, ERROR_USER_MAPPED_FILE,
};

/// A read-only mapping cannot be larger than its file.
pub const CAN_MAP_PAST_END: bool = false;

/// The extension of a file that has been moved aside.
const REMOVED: &str = "removed";
/// Virus scanners and indexers hold a new file for a moment.
const PATIENCE: Duration = Duration::from_secs(2);
const PAUSE: Duration = Duration::from_millis(20);

pub fn read_exact_at(file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    let mut done = 0;
    while done < bytes.len() {
        match file.seek_read(&mut bytes[done..], offset + done as u64)? {
            0 => return Err(io::ErrorKind::UnexpectedEof.into()),
            count => done += count,
        }
    }
    Ok(())
}

/// Windows follows the pattern of the reads by itself.
pub fn advise_random(_: &File) {}

pub fn read_ahead(_: &File, _bytes: Range<u64>) {}

/// It changes when another file takes the entry's name. The time of creation would not, since the name passes that on.
pub fn stamp_of(entry: &DirEntry) -> u64 {
    entry.metadata().map_or(0, |file| file.last_write_time())
}

/// The standard library cannot tell, so a file that was replaced counts as changed.
pub fn is_same_file(_then: &Metadata, _now: &Metadata) -> bool {
    true
}

/// Calls on one handle and its duplicates wait for each other, so the file is opened again.
pub fn second_handle(_: &File, path: &Path) -> io::Result<File> {
    open_to_sync(path)
}

fn open_to_sync(path: &Path) -> io::Result<File> {
    patiently(|| OpenOptions::new().write(true).open(path))
}

pub fn sync_data(file: &File) -> io::Result<()> {
    file.sync_data()
}

pub fn sync_all(file: &File) -> io::Result<()> {
    file.sync_all()
}

/// A directory cannot be synced. Syncing a file stores its name too.
pub fn sync_directory(_: &Path) -> io::Result<()> {
    Ok(())
}

/// Replaces any file at `to`, and makes the move durable.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    patiently(|| match fs::rename(from, to) {
        Err(_) if to.is_file() && from.is_file() => remove_file(to).and_then(|()| fs::rename(from, to)),
        other => other,
    })?;
    open_to_sync(to)?.sync_all()
}

/// Frees the name, even if a reader has the file open. The bytes may have to wait for [`finish_removals`].
pub fn remove_file(path: &Path) -> io::Result<()> {
    let aside = name_aside(path);
    patiently(|| fs::rename(path, &aside))?;
    let _ = fs::remove_file(aside);
    Ok(())
}

fn name_aside(path: &Path) -> PathBuf {
    path.with_file_name(format!("{:016x}.{REMOVED}", fastrand::u64(..)))
}

/// Deletes what [`remove_file`] had to leave in the directory, and fails if any of it must wait longer.
pub fn finish_removals(directory: &Path) -> io::Result<()> {
    let Ok(entries) = fs::read_dir(directory) else { return Ok(()) };
    let mut result = Ok(());
    for path in entries.flatten().map(|entry| entry.path()).filter(|path| is_aside(path)) {
        match fs::remove_file(&path) {
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => result = Err(cause),
            // A file that is open elsewhere is only marked, and keeps its place on the disk.
            _ if !matches!(fs::exists(&path), Ok(false)) => result = Err(io::ErrorKind::ResourceBusy.into()),
            _ => {}
        }
    }
    result
}

fn is_aside(path: &Path) -> bool {
    let is_ours = |stem: &str| stem.len() == 16 && stem.bytes().all(|byte| byte.is_ascii_hexdigit());
    path.extension().is_some_and(|extension| extension == REMOVED)
        && path.file_stem().and_then(|stem| stem.to_str()).is_some_and(is_ours)
}

/// Runs an action again for a while, if another process seems to be in its way.
pub fn patiently<T>(mut action: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    let began = Instant::now();
    loop {
        match action() {
            Err(cause) if may_pass(&cause) && began.elapsed() < PATIENCE => std::thread::sleep(PAUSE),
            other => return other,
        }
    }
}

/// A name that waits to be deleted gives "access denied".
fn may_pass(cause: &io::Error) -> bool {
    let codes = [ERROR_SHARING_VIOLATION, ERROR_ACCESS_DENIED, ERROR_DELETE_PENDING, ERROR_USER_MAPPED_FILE];
    codes.into_iter().any(|code| has_code(cause, code))
}

/// Whether the error says that another program is using the file.
pub fn is_in_use(cause: &io::Error) -> bool {
    has_code(cause, ERROR_SHARING_VIOLATION) || has_code(cause, ERROR_USER_MAPPED_FILE)
}

pub(super) fn has_code(cause: &io::Error, code: u32) -> bool {
    cause.raw_os_error() == Some(code as i32)
}
