use std::{fmt, io, path::Path, sync::Arc};

use serde::{Deserialize, Serialize};

/// The result of every fallible call in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, in a form that a program can branch on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A position, move or option is malformed or past a stated limit.
    BadInput,
    /// The position is valid, but no table, theorem or quick search answers it.
    NotInTables,
    /// A table file is corrupt, cut short, missing or not a table at all.
    Damaged,
    /// A table file was written by a later release.
    NewerFormat,
    /// The job needs more disk or memory than there is.
    NoRoom,
    /// Another process is writing to the database.
    Locked,
    /// The operating system refused a read or a write.
    Io,
    /// The caller stopped the work. Finished tiles are kept, and the same call resumes.
    Interrupted,
}

/// A failure, with a message that names its cause and the remedy.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Details {
    kind: ErrorKind,
    message: String,
    solve_command: Option<String>,
    #[serde(skip)]
    source: Option<Arc<io::Error>>,
}

impl Error {
    /// The class of the failure.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// For [`ErrorKind::NotInTables`], the `chomp solve` command that would supply the answer, if one would.
    pub fn solve_command(&self) -> Option<&str> {
        self.0.solve_command.as_deref()
    }

    #[cold]
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Error(Box::new(Details { kind, message: message.into(), solve_command: None, source: None }))
    }

    pub(crate) fn bad_input(message: impl Into<String>) -> Self {
        Error::new(ErrorKind::BadInput, message)
    }

    pub(crate) fn interrupted() -> Self {
        Error::new(ErrorKind::Interrupted, "interrupted; finished work is kept, and the same command resumes")
    }

    pub(crate) fn damaged(file: &Path, cause: impl fmt::Display) -> Self {
        let remedy = "run `chomp solve --repair` on this database to recompute it";
        Error::new(ErrorKind::Damaged, format!("{} is damaged: {cause}; {remedy}", file.display()))
    }

    pub(crate) fn io(action: &str, path: &Path, cause: io::Error) -> Self {
        use io::ErrorKind::*;
        let (kind, remedy) = match cause.kind() {
            StorageFull | QuotaExceeded | FileTooLarge => {
                (ErrorKind::NoRoom, "; make room and run the same command again to resume")
            }
            PermissionDenied | ReadOnlyFilesystem | NotADirectory | AlreadyExists => {
                (ErrorKind::Io, "; check the path and its permissions, or choose another")
            }
            OutOfMemory => (ErrorKind::NoRoom, "; raise the limit on memory and run the same command again"),
            _ if crate::platform::is_in_use(&cause) => {
                (ErrorKind::Io, "; close the program that has it open, and run the same command again")
            }
            _ => (ErrorKind::Io, ""),
        };
        Error::new(kind, format!("cannot {action} {}: {cause}{remedy}", path.display())).caused_by(cause)
    }

    pub(crate) fn caused_by(mut self, cause: io::Error) -> Self {
        self.0.source = Some(Arc::new(cause));
        self
    }

    pub(crate) fn wrong_size(file: &Path, found: u64, expected: u128) -> Self {
        Error::damaged(file, format_args!("it has {found} bytes where {expected} were expected"))
    }

    pub(crate) fn changed(file: &Path) -> Self {
        let remedy = "once nothing else writes to it, run `chomp verify` and then the same command again";
        Error::new(
            ErrorKind::Damaged,
            format!("{} changed or became unreadable while in use; {remedy}", file.display()),
        )
    }

    pub(crate) fn with_solve_command(mut self, command: String) -> Self {
        self.0.solve_command = Some(command);
        self
    }

    pub(crate) fn on_line(self, line: u64) -> Self {
        self.within(format_args!("line {line}"))
    }

    /// Adds a clause to the message.
    pub(crate) fn followed_by(mut self, clause: impl fmt::Display) -> Self {
        self.0.message = format!("{}; {clause}", self.0.message);
        self
    }

    /// Puts `context` in front of the message.
    pub(crate) fn within(mut self, context: impl fmt::Display) -> Self {
        self.0.message = format!("{context}: {}", self.0.message);
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.message)
    }
}

impl std::error::Error for Error {
    /// The operating system's error, where there is one.
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.0.source.as_deref().map(|cause| cause as _)
    }
}

// The source is only ever read, so no panic can leave it half changed.
impl std::panic::UnwindSafe for Error {}
impl std::panic::RefUnwindSafe for Error {}

/// Names the file and the action in an I/O failure.
pub(crate) trait IoContext<T> {
    fn or_cannot(self, action: &str, path: &Path) -> Result<T>;
}

impl<T> IoContext<T> for io::Result<T> {
    fn or_cannot(self, action: &str, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::io(action, path, cause))
    }
}

/// Returns early with a bad-input error.
macro_rules! refuse {
    ($($message:tt)*) => {
        return Err($crate::error::Error::bad_input(format!($($message)*)))
    };
}
pub(crate) use refuse;
