//! HTTP requests to this site.

use std::rc::Rc;

use gloo_events::EventListener;
use web_sys::XmlHttpRequest;

use super::prelude::*;

/// What became of a request.
pub enum Reply {
    /// The server, or a proxy in front of it, has dealt with the request.
    Answered {
        ok: bool,
        body: String,
    },
    /// The connection failed, or the answer was to try later.
    Failed,
    TimedOut,
}

/// Makes one request at a time. A request is dropped if another is sent, it is cancelled, or its
/// scope ends.
#[derive(Clone, Copy)]
pub struct Request {
    scope: NodeHandle,
    pending: Signal<Option<Pending>>,
}

struct Pending {
    raw: XmlHttpRequest,
    _listeners: [EventListener; 3],
}

impl Drop for Pending {
    fn drop(&mut self) {
        self.raw.abort().ok();
    }
}

impl Request {
    /// Makes one that belongs to the current scope.
    pub fn new() -> Self {
        Self {
            scope: use_current_scope(),
            pending: create_signal(None),
        }
    }

    /// Sends a POST if there is a body, and otherwise a GET.
    pub fn send(
        self,
        path: &str,
        body: Option<&str>,
        timeout_ms: u32,
        on_reply: Rc<dyn Fn(Reply)>,
    ) {
        self.cancel();
        let Ok(raw) = XmlHttpRequest::new() else {
            return on_reply(Reply::Failed);
        };
        let listeners = ["load", "error", "timeout"].map(|event| {
            let (request, on_reply) = (raw.clone(), on_reply.clone());
            EventListener::once(&raw, event, move |_| {
                let reply = if event == "timeout" {
                    Reply::TimedOut
                } else {
                    reply(&request)
                };
                self.cancel();
                self.scope.run_in(|| on_reply(reply));
            })
        });
        raw.set_timeout(timeout_ms);
        let method = if body.is_some() { "POST" } else { "GET" };
        match raw
            .open(method, path)
            .and_then(|()| raw.send_with_opt_str(body))
        {
            Ok(()) => self.pending.set_silent(Some(Pending {
                raw,
                _listeners: listeners,
            })),
            Err(_) => on_reply(Reply::Failed),
        }
    }

    /// Whether a request awaits its reply.
    pub fn is_pending(self) -> bool {
        self.pending.with_untracked(Option::is_some)
    }

    /// Drops the request that is pending, if there is one.
    pub fn cancel(self) {
        self.pending.set_silent(None);
    }
}

fn reply(request: &XmlHttpRequest) -> Reply {
    match request.status().unwrap_or(0) {
        0 | 429 | 500.. => Reply::Failed,
        status => Reply::Answered {
            ok: status < 300,
            body: request.response_text().ok().flatten().unwrap_or_default(),
        },
    }
}
