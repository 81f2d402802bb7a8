//! A socket's stream as tungstenite sees it: reads come from the network, and writes go to the
//! outbox.

use std::future::poll_fn;
use std::io::{self, ErrorKind, Read};
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};

use socket2::SockRef;
use tokio::io::{AsyncRead, AsyncWrite, Interest, ReadBuf};
use tokio::net::TcpStream;

use super::{MAX_MESSAGE, Outbox};

/// The most that may come between two whole messages. Empty fragments would otherwise be free
/// without end.
const MAX_UNFINISHED: usize = 4 * MAX_MESSAGE;
/// How much is read and thrown away, for last words to arrive.
const MAX_DISCARDED: usize = 4 << 20;

pub struct Wire {
    pub outbox: Arc<Outbox>,
    /// Bytes read since the last whole message.
    pub unfinished: usize,
}

impl Wire {
    pub fn new(stream: TcpStream) -> Self {
        Self {
            outbox: Arc::new(Outbox::new(stream)),
            unfinished: 0,
        }
    }

    /// Closing with input unread would reset the connection, and the client could lose what it was
    /// told last.
    pub async fn linger(&self) {
        poll_fn(|context| self.outbox.poll_flush(context)).await;
        SockRef::from(&self.outbox.stream)
            .shutdown(std::net::Shutdown::Write)
            .ok();
        let mut discarded = 0;
        while discarded < MAX_DISCARDED
            && let Ok(count @ 1..) =
                poll_fn(|context| self.poll_receive(context, &mut [0; 4096])).await
        {
            discarded += count;
        }
    }

    fn poll_receive(&self, context: &mut Context, buffer: &mut [u8]) -> Poll<io::Result<usize>> {
        let (stream, mut received) = (&self.outbox.stream, None);
        loop {
            ready!(stream.poll_read_ready(context))?;
            let outcome = stream.try_io(Interest::READABLE, || {
                let count = *received.insert((&*SockRef::from(stream)).read(buffer)?);
                // A short read has emptied the socket. Telling the reactor so spares the read that
                // would find that out.
                if cfg!(unix) && (1..buffer.len()).contains(&count) {
                    Err(ErrorKind::WouldBlock.into())
                } else {
                    Ok(())
                }
            });
            match (received, outcome) {
                (Some(count), _) => return Poll::Ready(Ok(count)),
                (None, Err(error)) if error.kind() != ErrorKind::WouldBlock => {
                    return Poll::Ready(Err(error));
                }
                _ => {}
            }
        }
    }
}

impl AsyncRead for Wire {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        if !ready!(self.outbox.poll_attend(context)) || self.unfinished > MAX_UNFINISHED {
            return Poll::Ready(Err(ErrorKind::ConnectionAborted.into()));
        }
        let count = ready!(self.poll_receive(context, buffer.initialize_unfilled()))?;
        buffer.advance(count);
        self.unfinished += count;
        Poll::Ready(Ok(()))
    }
}

/// Only pongs come this way, and always as whole frames.
impl AsyncWrite for Wire {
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
