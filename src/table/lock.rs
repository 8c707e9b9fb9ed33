//! One writer a database. The operating system holds the lock, so it ends with its process.

use std::{
    fs::{self, File, OpenOptions, TryLockError},
    io::Write,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
    time::SystemTime,
};

use crate::error::{Error, ErrorKind, IoContext, Result};

pub struct WriteLock {
    path: PathBuf,
    _file: File,
}

impl WriteLock {
    /// Creates the directory if need be.
    pub fn acquire(directory: &Path) -> Result<WriteLock> {
        fs::create_dir_all(directory).or_cannot("create the database directory", directory)?;
        let path = directory.join("chomp.lock");
        loop {
            let opened = OpenOptions::new().create(true).append(true).open(&path);
            let mut file = opened.or_cannot("write to the database directory", directory)?;
            match file.try_lock() {
                Ok(()) => {}
                Err(TryLockError::Error(cause)) => return Err(Error::io("lock", &path, cause)),
                Err(TryLockError::WouldBlock) => {
                    let holder = fs::read_to_string(&path).ok().filter(|holder| !holder.is_empty());
                    let message = format!(
                        "{} is locked by another writer, {}; wait for it, stop it, or choose another --db",
                        directory.display(),
                        holder.as_deref().unwrap_or("which has only just started").trim(),
                    );
                    return Err(Error::new(ErrorKind::Locked, message));
                }
            }
            // The last holder removes the file as it leaves, and a lock on a removed file guards nothing.
            let inode = file.metadata().or_cannot("inspect", &path)?.ino();
            if fs::metadata(&path).is_ok_and(|current| current.ino() == inode) {
                let host = rustix::system::uname().nodename().to_string_lossy().into_owned();
                let since = humantime::format_rfc3339_seconds(SystemTime::now());
                let holder = format!("process {} on {host}, running since {since}\n", std::process::id());
                // The note is a courtesy; on a full disk the lock must still be had, to clean up.
                let _ = file.set_len(0).and_then(|()| file.write_all(holder.as_bytes()));
                return Ok(WriteLock { path, _file: file });
            }
        }
    }
}

impl Drop for WriteLock {
    fn drop(&mut self) {
        // A file that stays behind blocks nobody.
        let _ = fs::remove_file(&self.path);
    }
}
