//! What a server needs to know.

use std::io;

use rustix::process::{Resource, getrlimit};
use tokio::net::TcpSocket;

/// Lets the socket take a port on which connections of an ended server linger.
pub fn allow_quick_restart(socket: &TcpSocket) -> io::Result<()> {
    socket.set_reuseaddr(true)
}

pub fn most_descriptors() -> Option<u64> {
    getrlimit(Resource::Nofile).current
}
