//! A lock that ends with its process.

use std::{
    fs::{self, File, OpenOptions, TryLockError},
    io,
    path::{Path, PathBuf},
};

use super::files::is_same_file;

/// Others can read its file while it is held. The file goes when it is dropped.
pub struct Lock {
    path: PathBuf,
    pub file: File,
}

impl Lock {
    /// `None` if another holds it.
    pub fn try_acquire(path: &Path) -> io::Result<Option<Lock>> {
        loop {
            let file = OpenOptions::new().create(true).append(true).open(path)?;
            match file.try_lock() {
                Ok(()) => {}
                Err(TryLockError::Error(cause)) => return Err(cause),
                Err(TryLockError::WouldBlock) => return Ok(None),
            }
            // The last holder removes the file as it leaves, and a lock on a removed file guards nothing.
            let locked = file.metadata()?;
            if fs::metadata(path).is_ok_and(|current| is_same_file(&locked, &current)) {
                return Ok(Some(Lock { path: path.to_owned(), file }));
            }
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // A file that stays behind blocks nobody.
        let _ = fs::remove_file(&self.path);
    }
}

pub fn host_name() -> String {
    rustix::system::uname().nodename().to_string_lossy().into_owned()
}
