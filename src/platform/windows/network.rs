//! What a server needs to know.

use std::io;

use tokio::net::TcpSocket;

/// Windows allows that anyway, and its `SO_REUSEADDR` would take the port from a server that is still running.
pub fn allow_quick_restart(_: &TcpSocket) -> io::Result<()> {
    Ok(())
}

pub fn most_descriptors() -> Option<u64> {
    None
}
