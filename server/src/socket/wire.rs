//! A socket's stream as tungstenite sees it: reads come from the network, and writes go to the outbox.

use std::future::poll_fn;
use std::io;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};

use bytes::Bytes;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;
use tokio::net::tcp::OwnedReadHalf;

use super::{MAX_MESSAGE, Outbox};

/// The most that may come between two whole messages. Empty fragments would otherwise be free without end.
const MAX_UNFINISHED: usize = 4 * MAX_MESSAGE;
/// How much is read and thrown away, for last words to arrive.
const MAX_DISCARDED: u64 = 4 << 20;

pub struct Wire {
    reader: OwnedReadHalf,
    pub outbox: Arc<Outbox>,
    /// Bytes read since the last whole message.
    pub unfinished: usize,
}

impl Wire {
    pub fn new(stream: TcpStream) -> Self {
        let (reader, writer) = stream.into_split();
        Self { reader, outbox: Arc::new(Outbox::new(writer)), unfinished: 0 }
    }

    /// Closing with input unread would reset the connection, and the client could lose what it was told last.
    pub async fn linger(&mut self) {
        poll_fn(|context| self.outbox.poll_flush(context)).await;
        socket2::SockRef::from(self.reader.as_ref()).shutdown(std::net::Shutdown::Write).ok();
        let (mut rest, mut discarded) = ((&mut self.reader).take(MAX_DISCARDED), [0; 512]);
        while let Ok(1..) = rest.read(&mut discarded).await {}
    }
}

impl AsyncRead for Wire {
    fn poll_read(mut self: Pin<&mut Self>, context: &mut Context, buffer: &mut ReadBuf) -> Poll<io::Result<()>> {
        if !ready!(self.outbox.poll_attend(context)) || self.unfinished > MAX_UNFINISHED {
            return Poll::Ready(Err(io::ErrorKind::ConnectionAborted.into()));
        }
        let before = buffer.filled().len();
        ready!(Pin::new(&mut self.reader).poll_read(context, buffer))?;
        self.unfinished += buffer.filled().len() - before;
        Poll::Ready(Ok(()))
    }
}

/// Only pongs come this way, and always as whole frames.
impl AsyncWrite for Wire {
    fn poll_write(self: Pin<&mut Self>, _: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        self.outbox.send_raw(&Bytes::copy_from_slice(bytes));
        Poll::Ready(Ok(bytes.len()))
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }
}
