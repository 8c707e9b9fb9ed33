//! Accepts connections, and bounds how many there are and how long one may stall.

use std::{
    io,
    io::IoSlice,
    net::SocketAddr,
    pin::Pin,
    sync::Arc,
    task::{Context, Poll, ready},
    time::Duration,
};

use hyper::{StatusCode, service::service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::{
    io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, ReadBuf},
    net::{TcpSocket, TcpStream},
    sync::Semaphore,
    time::{Sleep, sleep, timeout},
};

use super::{
    queues::Service,
    reply::{Body, Refusal, log_error},
    routes::respond,
};

/// How long a client may take over its headers or its body, stay idle, or leave a reply unread.
pub const STALL_LIMIT: Duration = Duration::from_secs(10);
const MOST_CONNECTIONS: u64 = 4096;
/// File descriptors that are kept for the tables.
const RESERVED_DESCRIPTORS: u64 = 128;
const MOST_HEADER_BYTES: usize = 96 << 10;

pub(super) async fn listen(
    address: SocketAddr,
    service: Arc<Service>,
    announce: impl FnOnce(SocketAddr),
) -> io::Result<()> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    socket.set_reuseaddr(true)?;
    socket.bind(address)?;
    let listener = socket.listen(MOST_CONNECTIONS as u32)?;
    announce(listener.local_addr()?);
    let descriptors = rustix::process::getrlimit(rustix::process::Resource::Nofile).current.unwrap_or(u64::MAX);
    let most = descriptors.saturating_sub(RESERVED_DESCRIPTORS).max(descriptors / 4).min(MOST_CONNECTIONS);
    let places = Arc::new(Semaphore::new(most as usize));
    // Further clients wait in the system's queue until a place is free.
    while let Ok(place) = places.clone().acquire_owned().await {
        match listener.accept().await {
            Ok((stream, _)) => {
                let service = service.clone();
                tokio::spawn(async move { (converse(stream, service).await, place) });
            }
            Err(cause) => {
                log_error(&format!("cannot accept a connection: {cause}"));
                sleep(Duration::from_millis(100)).await;
            }
        }
    }
    Ok(())
}

async fn converse(stream: TcpStream, service: Arc<Service>) -> io::Result<()> {
    stream.set_nodelay(true)?;
    let mut guarded = Guarded { stream, stalled: None, withheld: None };
    let mut http = hyper::server::conn::http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(STALL_LIMIT).max_buf_size(MOST_HEADER_BYTES).writev(true);
    // A client that hangs up or stalls is no fault of the server's.
    let _ = http
        .serve_connection(
            TokioIo::new(&mut guarded),
            service_fn(|request| async { Ok::<_, std::convert::Infallible>(respond(&service, request).await) }),
        )
        .await;
    let Guarded { mut stream, withheld: Some(refusal), .. } = guarded else { return Ok(()) };
    let Body(json) = Body::of(&refusal);
    let head = format!(
        "HTTP/1.1 {}\r\ncontent-type: application/json\r\ncontent-length: {}\r\nconnection: close\r\n\r\n",
        refusal.status,
        json.len()
    );
    timeout(STALL_LIMIT, async {
        stream.write_all(&[head.as_bytes(), &json].concat()).await?;
        stream.shutdown().await?;
        // Closing with a request unread would reset the connection, and lose the reply.
        while stream.read(&mut [0; 4096]).await? > 0 {}
        Ok(())
    })
    .await?
}

/// A socket whose writes time out. It also withholds the empty reply that hyper gives to a request that it cannot
/// parse, so that one with a JSON error can take its place.
struct Guarded {
    stream: TcpStream,
    stalled: Option<Pin<Box<Sleep>>>,
    withheld: Option<Refusal>,
}

/// Every reply of this server's own has a content type.
fn in_place_of(reply: &[u8]) -> Option<Refusal> {
    let head = str::from_utf8(reply.strip_prefix(b"HTTP/1.1 4")?).ok().filter(|head| !head.contains("content-type"))?;
    Some(match head.starts_with("00") {
        true => Refusal::new(
            StatusCode::BAD_REQUEST,
            "the request is not valid HTTP; percent-encode spaces and quotes in the address",
        ),
        false => Refusal::too_large(
            "the address or the headers are too long; write equal rows as 5^100, or use the command line",
        ),
    })
}

impl AsyncRead for Guarded {
    fn poll_read(mut self: Pin<&mut Self>, context: &mut Context, buffer: &mut ReadBuf) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_read(context, buffer)
    }
}

impl AsyncWrite for Guarded {
    fn poll_write(self: Pin<&mut Self>, context: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        self.poll_write_vectored(context, &[IoSlice::new(bytes)])
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        pieces: &[IoSlice],
    ) -> Poll<io::Result<usize>> {
        if let [reply] = pieces
            && let Some(refusal) = in_place_of(reply)
        {
            self.withheld = Some(refusal);
            return Poll::Ready(Ok(reply.len()));
        }
        if let Poll::Ready(written) = Pin::new(&mut self.stream).poll_write_vectored(context, pieces) {
            self.stalled = None;
            return Poll::Ready(written);
        }
        ready!(self.stalled.get_or_insert_with(|| Box::pin(sleep(STALL_LIMIT))).as_mut().poll(context));
        Poll::Ready(Err(io::ErrorKind::TimedOut.into()))
    }

    fn is_write_vectored(&self) -> bool {
        true
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    /// Dropping the socket closes it.
    fn poll_shutdown(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }
}
