//! Accepts connections, and bounds how many there are and how long one may stall.

use std::{io, net::SocketAddr, sync::Arc, time::Duration};

use axum::Router;
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use tokio::{
    io::AsyncWriteExt,
    net::{TcpSocket, TcpStream},
    sync::Semaphore,
    time::{sleep, timeout},
};

use super::{
    log::log_error,
    socket::{STALL_LIMIT, Socket},
};

/// As many as Linux lets wait on a socket by default.
const MOST_CONNECTIONS: u64 = 4096;
/// File descriptors that are kept for the tables.
const RESERVED_DESCRIPTORS: u64 = 128;
/// The longest address that hyper takes, and half as much again for the headers.
const MOST_HEADER_BYTES: usize = 96 << 10;

pub(super) async fn listen(address: SocketAddr, router: Router, announce: impl FnOnce(SocketAddr)) -> io::Result<()> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // It lets a server restart at once. Windows does that anyway, and would take the port from a running server.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    let listener = socket.listen(MOST_CONNECTIONS as u32)?;
    announce(listener.local_addr()?);
    let descriptors = most_descriptors();
    let most = descriptors.saturating_sub(RESERVED_DESCRIPTORS).max(descriptors / 4).min(MOST_CONNECTIONS);
    let places = Arc::new(Semaphore::new(most as usize));
    // Further clients wait in the system's queue until a place is free.
    while let Ok(place) = places.clone().acquire_owned().await {
        match listener.accept().await {
            Ok((stream, _)) => {
                let router = router.clone();
                tokio::spawn(async move {
                    // A client that hangs up or stalls is no fault of the server's.
                    let _ = converse(stream, router).await;
                    drop(place);
                });
            }
            Err(cause) => {
                log_error(&format!("cannot accept a connection: {cause}"));
                sleep(Duration::from_millis(100)).await;
            }
        }
    }
    Ok(())
}

async fn converse(stream: TcpStream, router: Router) -> io::Result<()> {
    stream.set_nodelay(true)?;
    let mut socket = Socket::new(stream);
    let mut http = hyper::server::conn::http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(STALL_LIMIT).writev(true).half_close(true);
    http.max_header_size(MOST_HEADER_BYTES).max_buf_size(MOST_HEADER_BYTES);
    let served = http.serve_connection(TokioIo::new(&mut socket), TowerToHyperService::new(router)).await;
    if served.is_err_and(|cause| !cause.is_parse()) {
        return Ok(());
    }
    // Closing with some of a request unread would reset the connection, and lose the reply.
    let mut stream = socket.stream;
    let _ = stream.shutdown().await;
    timeout(STALL_LIMIT, tokio::io::copy(&mut stream, &mut tokio::io::sink())).await??;
    Ok(())
}

#[cfg(unix)]
fn most_descriptors() -> u64 {
    rustix::process::getrlimit(rustix::process::Resource::Nofile).current.unwrap_or(u64::MAX)
}

#[cfg(windows)]
fn most_descriptors() -> u64 {
    u64::MAX
}
