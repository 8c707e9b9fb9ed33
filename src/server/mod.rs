//! `chomp serve`: the library's answers as JSON over HTTP, and one page that uses them.

mod api;
mod asking;
mod connections;
mod game;
mod grid;
mod hosts;
mod listings;
mod log;
mod origins;
mod parameters;
mod queues;
mod reply;
mod routes;
mod socket;
mod why;

use std::{io, net::SocketAddr, sync::Arc};

use axum::http::HeaderValue;

pub use self::origins::parse_origin;
use self::queues::Service;
use crate::{Database, Error, ErrorKind, Result};

/// Runs until the process ends. On loopback it answers only to local names and `allowed_hosts`. `announce` hears the
/// address once connections are accepted.
pub fn serve(
    database: Database,
    address: SocketAddr,
    allowed_hosts: Vec<String>,
    allowed_origins: Vec<HeaderValue>,
    announce: impl FnOnce(SocketAddr),
) -> Result<()> {
    let mut router = routes::router(Arc::new(Service::new(database)));
    if !allowed_origins.is_empty() {
        router = router.layer(origins::allowing(allowed_origins));
    }
    if address.ip().is_loopback() {
        router = router.layer(axum::middleware::from_fn_with_state(allowed_hosts.into(), hosts::refuse_foreign));
    }
    let served = run(router, address, announce);
    served.map_err(|cause| {
        Error::new(ErrorKind::Io, format!("cannot serve on {address}: {cause}; choose another --port or --host"))
    })
}

fn run(router: axum::Router, address: SocketAddr, announce: impl FnOnce(SocketAddr)) -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_multi_thread().enable_all().build()?;
    runtime.block_on(connections::listen(address, router, announce))
}
