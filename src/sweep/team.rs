//! The processes that share a sweep.

use serde::{Serialize, de::DeserializeOwned};

use crate::error::{Error, ErrorKind, Result};

/// Every member must make the same calls in the same order.
pub trait Team: Sync {
    fn member(&self) -> usize;

    fn size(&self) -> usize;

    /// Waits for every member, and returns what each one sent.
    fn exchange(&self, message: Vec<u8>) -> Vec<Vec<u8>>;

    /// Called on every member when all have learned of the same failure.
    fn fail_together(&self) {}
}

/// A team of one process.
pub struct Solo;

impl Team for Solo {
    fn member(&self) -> usize {
        0
    }

    fn size(&self) -> usize {
        1
    }

    fn exchange(&self, message: Vec<u8>) -> Vec<Vec<u8>> {
        vec![message]
    }
}

impl dyn Team + '_ {
    /// Every member's result, or the first failure on every member, so that none is left waiting.
    pub fn gather<T: Serialize + DeserializeOwned>(&self, own: Result<T>) -> Result<Vec<T>> {
        if self.size() == 1 {
            return own.map(|own| vec![own]);
        }
        let garbled =
            |cause| Error::new(ErrorKind::Io, format!("{cause}; run the same build of chomp on every process"));
        let read = |(member, message): (usize, Vec<u8>)| {
            let result = postcard::from_bytes::<Result<T>>(&message).map_err(garbled).and_then(|result| result);
            result.map_err(|error| if member == 0 { error } else { error.within(format_args!("process {member}")) })
        };
        let messages = self.exchange(postcard::to_stdvec(&own).map_err(garbled)?);
        messages.into_iter().enumerate().map(read).collect::<Result<_>>().inspect_err(|_| self.fail_together())
    }

    /// Runs `action` on member 0 alone, and gives every member its result.
    pub fn lead<T: Serialize + DeserializeOwned>(&self, action: impl FnOnce() -> Result<T>) -> Result<T> {
        let results = self.gather((self.member() == 0).then(action).transpose())?;
        Ok(results.into_iter().flatten().next().expect("member 0 has answered"))
    }

    /// Goes on only if every member's `own` step succeeded.
    pub fn agree<T>(&self, own: Result<T>) -> Result<T> {
        self.gather(own.as_ref().map(drop).map_err(Clone::clone)).and(own)
    }
}
