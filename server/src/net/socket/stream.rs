//! A socket's bytes as tungstenite sees them: reads come from the network, and writes go to the
//! outbox.

use std::future::poll_fn;
use std::io::{self, ErrorKind, Read};
use std::net::Shutdown;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};

use socket2::SockRef;
use tokio::io::{AsyncRead, AsyncWrite, Interest, ReadBuf};
use tokio::net::TcpStream;

use super::MAX_MESSAGE_BYTES;
use crate::notify::Outbox;

/// The most that may come between two whole messages. Empty fragments could otherwise go on for
/// ever, at no cost to their sender.
const MAX_BYTES_BETWEEN_MESSAGES: usize = 4 * MAX_MESSAGE_BYTES;
/// The most that is read and thrown away while closing.
const MAX_DISCARDED_BYTES: usize = 4 << 20;

/// The stream under a WebSocket.
pub struct Stream {
    pub outbox: Arc<Outbox>,
    /// Read since the last whole message.
    byte_count: usize,
}

impl Stream {
    /// Makes the socket's outbox too.
    pub fn new(tcp: TcpStream) -> Self {
        Self {
            outbox: Arc::new(Outbox::new(tcp)),
            byte_count: 0,
        }
    }

    /// Returns how many bytes have been read since the last call. Call it after each message.
    pub fn take_byte_count(&mut self) -> usize {
        std::mem::take(&mut self.byte_count)
    }

    /// Sends what is waiting, and reads until the client closes too. Closing with input unread
    /// would reset the connection, and the client could lose the last messages.
    pub async fn shut_down(&self) {
        poll_fn(|context| self.outbox.poll_flush(context)).await;
        SockRef::from(self.outbox.stream())
            .shutdown(Shutdown::Write)
            .ok();
        let mut discarded = 0;
        while discarded < MAX_DISCARDED_BYTES {
            match poll_fn(|context| self.poll_receive(context, &mut [0; 4096])).await {
                Ok(0) | Err(_) => break,
                Ok(count) => discarded += count,
            }
        }
    }

    fn poll_receive(&self, context: &mut Context, buffer: &mut [u8]) -> Poll<io::Result<usize>> {
        let tcp = self.outbox.stream();
        loop {
            ready!(tcp.poll_read_ready(context))?;
            let mut received = None;
            let outcome = tcp.try_io(Interest::READABLE, || {
                let count = (&*SockRef::from(tcp)).read(buffer)?;
                received = Some(count);
                // A short read has emptied the socket. `WouldBlock` tells tokio so, which spares
                // the second read that would find it out.
                let is_emptied = cfg!(unix) && 0 < count && count < buffer.len();
                if is_emptied {
                    Err(ErrorKind::WouldBlock.into())
                } else {
                    Ok(())
                }
            });
            if let Some(count) = received {
                return Poll::Ready(Ok(count));
            }
            if let Err(error) = outcome
                && error.kind() != ErrorKind::WouldBlock
            {
                return Poll::Ready(Err(error));
            }
        }
    }
}

impl AsyncRead for Stream {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        let is_open = ready!(self.outbox.poll_before_read(context));
        if !is_open || self.byte_count > MAX_BYTES_BETWEEN_MESSAGES {
            return Poll::Ready(Err(ErrorKind::ConnectionAborted.into()));
        }
        let count = ready!(self.poll_receive(context, buffer.initialize_unfilled()))?;
        buffer.advance(count);
        self.byte_count += count;
        Poll::Ready(Ok(()))
    }
}

/// Only pongs come this way, and always as whole frames.
impl AsyncWrite for Stream {
    fn poll_write(self: Pin<&mut Self>, _: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        self.outbox.send_raw(bytes);
        Poll::Ready(Ok(bytes.len()))
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }
}
