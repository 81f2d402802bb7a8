//! Views whose code is downloaded when it is first needed.
//!
//! A function marked `#[wasm_split(CHUNK, fallible)]` becomes `async`, and the build moves all that
//! only such functions use into the files of their chunks.

use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

use js_sys::futures::spawn_local;
use wasm_split_helpers::SplitLoaderError;
pub use wasm_split_helpers::wasm_split;

use super::widgets::{hint, live, rebuilt};
use super::{App, frame};
use crate::platform::prelude::*;
use crate::platform::request::Request;
use crate::platform::{self, Timer, words};
use crate::text;

const RETRY_MS: u32 = 2000;

/// What a split function returns: a way to draw its view, unless the download failed.
pub type Loaded = Result<Rc<dyn Fn() -> View>, SplitLoaderError>;

type Loading = Pin<Box<dyn Future<Output = Loaded>>>;

/// A part of a screen, or the body of a sheet. `load` calls a split function.
pub fn part<F: Future<Output = Loaded> + 'static>(load: impl Fn() -> F + 'static) -> View {
    view(
        Box::new(move || Box::pin(load())),
        Box::new(|has_failed| note(has_failed, text::loading())),
    )
}

/// A whole screen. Until its code has come, the header still leads elsewhere.
pub fn screen<F: Future<Output = Loaded> + 'static>(
    app: App,
    load: impl Fn() -> F + 'static,
) -> View {
    let placeholder = move |has_failed| placeholder(app, note(has_failed, ""));
    view(Box::new(move || Box::pin(load())), Box::new(placeholder))
}

/// The page that stands in for a screen.
pub fn placeholder(app: App, note: View) -> View {
    frame::page(app, text::loading(), note)
}

/// Downloads a split function's chunk, and the words, ahead of need. A failure is left for whoever
/// needs them.
pub fn prefetch(load: impl Future<Output = Loaded> + 'static) {
    start(Box::pin(load));
    if !words::has_rest() {
        words::fetch_rest(Request::new(), |_| ());
    }
}

fn start(loading: Loading) {
    spawn_local(async move { drop(loading.await) });
}

/// `placeholder` is told whether the download has failed.
fn view(
    load: Box<dyn Fn() -> Loading>,
    placeholder: Box<dyn Fn(ReadSignal<bool>) -> View>,
) -> View {
    let download = Rc::new(Download {
        load,
        draw: create_signal(None),
        has_failed: create_signal(false),
        words: Request::new(),
        retry: Timer::new(),
    });
    download.clone().attempt();
    rebuilt(move || {
        let draw = download.draw.get_clone();
        untrack(|| match draw {
            Some(draw) => draw(),
            None => placeholder(*download.has_failed),
        })
    })
}

fn note(has_failed: ReadSignal<bool>, until_then: &'static str) -> View {
    let words = move || match has_failed.get() {
        true => text::loading_failed().into(),
        false => until_then.into(),
    };
    hint(live(words)).attr("role", "status").into()
}

/// Tries until it succeeds or its view has gone.
struct Download {
    load: Box<dyn Fn() -> Loading>,
    draw: Signal<Option<Rc<dyn Fn() -> View>>>,
    has_failed: Signal<bool>,
    words: Request,
    retry: Timer,
}

impl Download {
    fn attempt(self: Rc<Self>) {
        let mut loading = (self.load)();
        if !words::has_rest() {
            // The two downloads run side by side.
            start(loading);
            return words::fetch_rest(self.words, move |is_loaded| match is_loaded {
                true => self.clone().attempt(),
                false => self.clone().fail(),
            });
        }
        // Code that is already here is drawn at once, with no placeholder in between.
        let first_poll = loading
            .as_mut()
            .poll(&mut Context::from_waker(Waker::noop()));
        match first_poll {
            Poll::Ready(loaded) => self.finish(loaded),
            Poll::Pending => spawn_local(async move { self.finish(loading.await) }),
        }
    }

    fn finish(self: Rc<Self>, loaded: Loaded) {
        if !self.draw.is_alive() {
            return;
        }
        match loaded {
            Ok(draw) => self.draw.set(Some(draw)),
            Err(_) => self.fail(),
        }
    }

    fn fail(self: Rc<Self>) {
        // A deploy may have removed the file.
        platform::report_outdated();
        self.has_failed.set(true);
        self.retry.set(RETRY_MS, move || self.attempt());
    }
}
