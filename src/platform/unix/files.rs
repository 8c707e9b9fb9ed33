//! Reading, syncing, moving and removing files.

use std::{
    fs::{self, DirEntry, File, Metadata},
    io,
    ops::Range,
    os::unix::fs::{DirEntryExt, FileExt, MetadataExt},
    path::Path,
};

/// Whether a mapping shows what is later added to its file. POSIX leaves that open, and only Linux promises it.
pub const CAN_MAP_PAST_END: bool = cfg!(target_os = "linux");

pub fn read_exact_at(file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    file.read_exact_at(bytes, offset)
}

/// Asks the system to read no more than it is asked for. Advice that is refused costs only time.
#[cfg_attr(not(target_os = "linux"), allow(unused_variables))]
pub fn advise_random(file: &File) {
    #[cfg(target_os = "linux")]
    let _ = rustix::fs::fadvise(file, 0, None, rustix::fs::Advice::Random);
}

#[cfg_attr(not(any(target_os = "linux", target_vendor = "apple")), allow(unused_variables))]
pub fn read_ahead(file: &File, bytes: Range<u64>) {
    let len = bytes.end - bytes.start;
    #[cfg(target_os = "linux")]
    let _ = rustix::fs::fadvise(file, bytes.start, len.try_into().ok(), rustix::fs::Advice::WillNeed);
    #[cfg(target_vendor = "apple")]
    let _ = rustix::fs::fcntl_rdadvise(file, bytes.start, len);
}

/// It changes when another file takes the entry's name.
pub fn stamp_of(entry: &DirEntry) -> u64 {
    entry.ino()
}

/// Whether one path led to the same file both times, as far as can be told.
pub fn is_same_file(then: &Metadata, now: &Metadata) -> bool {
    then.ino() == now.ino()
}

/// One thread can sync through it while another writes to `file`.
pub fn second_handle(file: &File, _path: &Path) -> io::Result<File> {
    file.try_clone()
}

pub fn sync_data(file: &File) -> io::Result<()> {
    file.sync_data().or_else(|cause| sync_plainly(file, cause))
}

pub fn sync_all(file: &File) -> io::Result<()> {
    file.sync_all().or_else(|cause| sync_plainly(file, cause))
}

/// On macOS the standard library syncs with `F_FULLFSYNC`, which network shares do not know. Other failures stand.
fn sync_plainly(file: &File, cause: io::Error) -> io::Result<()> {
    if cfg!(target_vendor = "apple") && is_unknown_request(&cause) {
        return Ok(rustix::fs::fsync(file)?);
    }
    Err(cause)
}

fn is_unknown_request(cause: &io::Error) -> bool {
    let codes = [libc::ENOTSUP, libc::EOPNOTSUPP, libc::ENOTTY, libc::EINVAL];
    cause.raw_os_error().is_some_and(|code| codes.contains(&code))
}

/// Makes the names in a directory durable, where its file system can. A VirtualBox shared folder cannot.
pub fn sync_directory(path: &Path) -> io::Result<()> {
    match sync_all(&File::open(path)?) {
        Err(cause) if is_unknown_request(&cause) => Ok(()),
        other => other,
    }
}

/// Replaces any file at `to`. The move is durable once the directories are synced.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    fs::rename(from, to)
}

/// Frees the name, even if another process has the file open.
pub fn remove_file(path: &Path) -> io::Result<()> {
    fs::remove_file(path)
}

/// Deletes what [`remove_file`] had to leave for later, which here is nothing.
pub fn finish_removals(_directory: &Path) -> io::Result<()> {
    Ok(())
}

/// Runs an action that another process could be in the way of. Here none can.
pub fn patiently<T>(mut action: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    action()
}

/// Whether the error says that another program is using the file.
pub fn is_in_use(cause: &io::Error) -> bool {
    cause.kind() == io::ErrorKind::ResourceBusy
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn a_directory_that_cannot_be_synced_is_no_failure() {
        let refusal = File::open("/proc").unwrap().sync_all().unwrap_err();
        assert_eq!(refusal.raw_os_error(), Some(libc::EINVAL));
        sync_directory("/proc".as_ref()).unwrap();
        assert!(sync_directory("/proc/absent".as_ref()).is_err());
    }
}
