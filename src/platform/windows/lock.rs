//! A lock that ends with its process.
//!
//! A lock on bytes would keep others from reading them. So the lock is the file itself, open and not shared for writing.

use std::{
    fs::{File, OpenOptions},
    io,
    os::windows::fs::OpenOptionsExt,
    path::Path,
};

use windows_sys::Win32::{
    Foundation::ERROR_SHARING_VIOLATION,
    Storage::FileSystem::{FILE_FLAG_DELETE_ON_CLOSE, FILE_SHARE_READ},
};

use super::files::{has_code, patiently};

/// Others can read its file while it is held. The file goes when it is dropped.
pub struct Lock {
    pub file: File,
}

impl Lock {
    /// `None` if another holds it.
    pub fn try_acquire(path: &Path) -> io::Result<Option<Lock>> {
        let mut options = OpenOptions::new();
        options.create(true).write(true).share_mode(FILE_SHARE_READ).custom_flags(FILE_FLAG_DELETE_ON_CLOSE);
        match patiently(|| options.open(path)) {
            Ok(file) => Ok(Some(Lock { file })),
            Err(cause) if has_code(&cause, ERROR_SHARING_VIOLATION) => Ok(None),
            Err(cause) => Err(cause),
        }
    }
}

pub fn host_name() -> String {
    std::env::var("COMPUTERNAME").unwrap_or_else(|_| "an unnamed host".to_owned())
}
