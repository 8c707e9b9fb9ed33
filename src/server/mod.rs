//! `chomp serve`: the library's answers as JSON over HTTP, and one page that uses them.

mod api;
mod connections;
mod game;
mod log;
mod parameters;
mod queues;
mod reply;
mod routes;
mod socket;

use std::{io, net::SocketAddr, sync::Arc};

use self::queues::Service;
use crate::{Database, Error, ErrorKind, Result};

/// Runs until the process ends. `announce` hears the address once connections are accepted.
pub fn serve(database: Database, address: SocketAddr, announce: impl FnOnce(SocketAddr)) -> Result<()> {
    let served = run(database, address, announce);
    served.map_err(|cause| {
        Error::new(ErrorKind::Io, format!("cannot serve on {address}: {cause}; choose another --port or --host"))
    })
}

fn run(database: Database, address: SocketAddr, announce: impl FnOnce(SocketAddr)) -> io::Result<()> {
    let router = routes::router(Arc::new(Service::new(database)));
    let runtime = tokio::runtime::Builder::new_multi_thread().enable_all().build()?;
    runtime.block_on(connections::listen(address, router, announce))
}
