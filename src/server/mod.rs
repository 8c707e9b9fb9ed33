//! `chomp serve`: the library's answers as JSON over HTTP, and one page that uses them.

mod api;
mod connections;
mod game;
mod queues;
mod reply;
mod routes;

use std::{net::SocketAddr, sync::Arc};

use self::queues::Service;
use crate::{Database, Error, ErrorKind, Result};

/// Runs until the process ends. `announce` hears the address once connections are accepted.
pub fn serve(database: Database, address: SocketAddr, announce: impl FnOnce(SocketAddr)) -> Result<()> {
    let failure = |cause| {
        Error::new(ErrorKind::Io, format!("cannot serve on {address}: {cause}; choose another --port or --host"))
    };
    let runtime = tokio::runtime::Builder::new_multi_thread().enable_all().build().map_err(failure)?;
    runtime.block_on(connections::listen(address, Arc::new(Service::new(database)), announce)).map_err(failure)
}
