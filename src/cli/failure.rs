//! Why a command ended early, and the exit status for it.

use std::io;

use super::advice::Advice;
use crate::{Error, ErrorKind, position::printable};

/// Prints a line on standard error. Unlike `eprintln!`, it does not panic if that is closed.
macro_rules! note {
    ($($message:tt)*) => {{
        use std::io::Write;
        let _ = std::io::stderr().write_all((format!($($message)*) + "\n").as_bytes());
    }};
}
pub(crate) use note;

pub enum Failure {
    Error(Error),
    /// Standard output could not be written.
    Output(io::Error),
    /// The command has said what went wrong; this is its exit status.
    Reported(u8),
}

pub type Done = Result<(), Failure>;

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Failure::Error(error)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Failure::Output(error)
    }
}

pub fn exit_status(error: &Error) -> u8 {
    match error.kind() {
        ErrorKind::BadInput => 2,
        ErrorKind::NotInTables => 3,
        ErrorKind::Interrupted => 130,
        _ => 1,
    }
}

/// Prints the error, and returns its exit status.
pub fn report(error: &Error, advice: &Advice) -> u8 {
    note!("error: {}", printable(&advice.applied_to(error)));
    exit_status(error)
}

pub fn finish(done: Done, advice: &Advice) -> u8 {
    match done {
        Ok(()) => 0,
        Err(Failure::Error(error)) => report(&error, advice),
        Err(Failure::Reported(status)) => status,
        Err(Failure::Output(cause)) if cause.kind() == io::ErrorKind::BrokenPipe => 0,
        Err(Failure::Output(cause)) => report(&Error::io("write to", "standard output".as_ref(), cause), advice),
    }
}

/// The positions that could not be answered.
#[derive(Clone, Copy, Default)]
pub struct Failures {
    pub count: u64,
    /// Bad input outranks a position that is not in the tables.
    status: Option<u8>,
}

impl Failures {
    /// Counts an error about one position, which leaves the others worth answering, and passes on any other.
    pub fn note(&mut self, failure: Failure) -> Result<Error, Failure> {
        match failure {
            Failure::Error(error) if matches!(error.kind(), ErrorKind::BadInput | ErrorKind::NotInTables) => {
                self.add(Failures { count: 1, status: Some(exit_status(&error)) });
                Ok(error)
            }
            other => Err(other),
        }
    }

    pub fn add(&mut self, other: Failures) {
        self.count += other.count;
        self.status = self.status.into_iter().chain(other.status).min();
    }

    pub fn finish(self) -> Done {
        match self.status {
            Some(status) => Err(Failure::Reported(status)),
            None => Ok(()),
        }
    }
}
