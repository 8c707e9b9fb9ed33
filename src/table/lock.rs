//! One writer a database. The operating system holds the lock, so it ends with its process.

use std::{fs, io::Write, path::Path, time::SystemTime};

use crate::{
    error::{Error, ErrorKind, IoContext, Result},
    platform::{self, Lock},
};

pub struct WriteLock {
    _lock: Lock,
}

impl WriteLock {
    pub const FILE_NAME: &str = "chomp.lock";

    /// Creates the directory if need be.
    pub fn acquire(directory: &Path) -> Result<WriteLock> {
        fs::create_dir_all(directory).or_cannot("create the database directory", directory)?;
        let path = directory.join(Self::FILE_NAME);
        let Some(mut lock) =
            Lock::try_acquire(&path).or_cannot("lock and write to the database directory", directory)?
        else {
            let holder = fs::read_to_string(&path).ok().filter(|holder| !holder.is_empty());
            let message = format!(
                "{} is locked by another writer, {}; wait for it, stop it, or choose another --db",
                directory.display(),
                holder.as_deref().unwrap_or("which has only just started").trim(),
            );
            return Err(Error::new(ErrorKind::Locked, message));
        };
        let since = humantime::format_rfc3339_seconds(SystemTime::now());
        let holder = format!("process {} on {}, running since {since}\n", std::process::id(), platform::host_name());
        // The note is a courtesy; on a full disk the lock must still be had, to clean up.
        let _ = lock.file.set_len(0).and_then(|()| lock.file.write_all(holder.as_bytes()));
        Ok(WriteLock { _lock: lock })
    }
}
