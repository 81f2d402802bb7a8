//! Loads the words of the page's language. The first bundle is in the HTML, and the rest is a file.

use std::cell::Cell;
use std::rc::Rc;

use super::PRESENT;
use super::prelude::*;
use super::request::{Reply, Request};

const TIMEOUT_MS: u32 = 30_000;

thread_local! {
    /// Outside a browser, every word is built in.
    static HAS_REST: Cell<bool> = const { Cell::new(!PRESENT) };
}

/// Loads the words of the home screen and of rooms. It must come before anything is drawn.
pub fn load_first() {
    let element = document().get_element_by_id("words");
    load(element.and_then(|it| it.text_content()).unwrap_or_default());
}

/// Whether the other screens' words have been loaded.
pub fn has_rest() -> bool {
    HAS_REST.get()
}

/// Downloads the other screens' words, and then says whether that worked.
pub fn fetch_rest(request: Request, on_done: impl Fn(bool) + 'static) {
    let element = document().get_element_by_id("words");
    let path = element.and_then(|it| it.get_attribute("data-rest"));
    let on_reply = move |reply| {
        // A network that wants a sign-in answers with a page of its own.
        if let Reply::Answered { ok: true, body } = reply
            && !body.as_bytes().contains(&b'<')
            && !HAS_REST.replace(true)
        {
            load(body);
        }
        on_done(has_rest());
    };
    request.send(
        &path.unwrap_or_default(),
        None,
        TIMEOUT_MS,
        Rc::new(on_reply),
    );
}

#[cfg(target_arch = "wasm32")]
use dots_text::load;

#[cfg(not(target_arch = "wasm32"))]
fn load(_: String) {}
