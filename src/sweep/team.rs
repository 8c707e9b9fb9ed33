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
        let messages = self.exchange(postcard::to_stdvec(&own).map_err(garbled)?);
        let mut results = Vec::new();
        for (member, message) in messages.iter().enumerate() {
            match decode(message) {
                Ok(result) => results.push(result),
                Err(error) => {
                    self.fail_together();
                    return Err(if member == 0 { error } else { error.within(format_args!("process {member}")) });
                }
            }
        }
        Ok(results)
    }

    /// Runs `action` on member 0 alone, and gives every member its result.
    pub fn lead<T: Serialize + DeserializeOwned>(&self, action: impl FnOnce() -> Result<T>) -> Result<T> {
        let own = if self.member() == 0 { action().map(Some) } else { Ok(None) };
        let results = self.gather(own)?;
        Ok(results.into_iter().flatten().next().expect("member 0 has answered"))
    }

    /// Goes on only if every member's `own` step succeeded.
    pub fn agree<T>(&self, own: Result<T>) -> Result<T> {
        let status = match &own {
            Ok(_) => Ok(()),
            Err(error) => Err(error.clone()),
        };
        self.gather(status)?;
        own
    }
}

fn decode<T: DeserializeOwned>(message: &[u8]) -> Result<T> {
    postcard::from_bytes(message).map_err(garbled)?
}

fn garbled(cause: postcard::Error) -> Error {
    Error::new(ErrorKind::Io, format!("{cause}; run the same build of chomp on every process"))
}
