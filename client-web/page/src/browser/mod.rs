//! The platform. When the shell is drawn at build time there is none, and whatever runs then does
//! nothing.

pub mod address;
mod engine;
mod event;
pub mod handover;
mod hearing;
mod json;
mod link;
mod notice;
mod room;
pub mod screen;
mod seek;
pub mod share;
mod sound;
mod storage;

use std::rc::Rc;

pub use engine::Engine;
pub use event::EventLink;
use gloo_events::EventListener;
use gloo_timers::callback::Timeout;
pub use hearing::Hearing;
pub use link::{Link, Trouble};
pub use notice::Notice;
pub use room::{Entrance, RoomLink};
pub use seek::Seeking;
pub use sound::{Cue, Sound};
pub use storage::Stored;
use sycamore::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::{Event, EventTarget, FocusOptions, HtmlElement};

pub const PRESENT: bool = cfg!(target_arch = "wasm32");

pub fn random() -> u32 {
    if PRESENT {
        (js_sys::Math::random() * f64::from(u32::MAX)) as u32
    } else {
        0
    }
}

/// Milliseconds on a clock that the user cannot set.
pub fn now_ms() -> f64 {
    PRESENT
        .then(|| window().performance())
        .flatten()
        .map_or(0.0, |performance| performance.now())
}

/// A Unix time as a date, the way this device writes them.
pub fn date(seconds: u32) -> String {
    let language = window()
        .navigator()
        .language()
        .unwrap_or_else(|| "en".into());
    js_sys::Date::new(&(f64::from(seconds) * 1000.0).into())
        .to_locale_date_string(&language, &JsValue::UNDEFINED)
        .into()
}

/// The date on this device's calendar, in days since 1970.
pub fn today() -> u32 {
    let now = js_sys::Date::new_0();
    ((now.get_time() / 60_000.0 - now.get_timezone_offset()) / (24.0 * 60.0)) as u32
}

fn matches(query: &str) -> bool {
    PRESENT
        && window()
            .match_media(query)
            .ok()
            .flatten()
            .is_some_and(|media| media.matches())
}

pub fn has_touch_screen() -> bool {
    matches("(any-pointer: coarse)")
}

pub fn is_hidden() -> bool {
    PRESENT && document().hidden()
}

/// Whether motion is wanted, and anyone is there to see it.
pub fn animates() -> bool {
    matches("(prefers-reduced-motion: no-preference)") && !is_hidden()
}

/// Whether an object has a member. Plain http lacks many that the bindings take for granted.
fn has(object: &JsValue, member: &str) -> bool {
    js_sys::Reflect::get(object, &member.into()).is_ok_and(|value| value.is_truthy())
}

/// Tells the loader, or another module.
fn announce(news: &str) {
    Event::new(news)
        .and_then(|event| window().dispatch_event(&event))
        .ok();
}

/// The server runs a newer build.
fn report_outdated() {
    announce("outdated");
}

pub fn set_title(title: &str) {
    if PRESENT {
        document().set_title(title);
    }
}

pub fn set_theme(name: &str) {
    if PRESENT && let Some(root) = document().document_element() {
        root.set_attribute("data-theme", name).ok();
    }
}

pub fn focus(selector: &str) {
    if let Ok(Some(element)) = document().query_selector(selector) {
        let options = FocusOptions::new();
        options.set_prevent_scroll(true);
        // SVG elements have the same method.
        element
            .unchecked_into::<HtmlElement>()
            .focus_with_options(&options)
            .ok();
    }
}

/// Whether the focus was moved by keyboard.
pub fn focus_is_visible() -> bool {
    document()
        .active_element()
        .is_some_and(|element| element.matches(":focus-visible").unwrap_or(true))
}

/// Whether the element that had the focus has been removed, hidden or disabled.
pub fn focus_is_lost() -> bool {
    document().active_element().is_none_or(|element| {
        element
            .matches("body, :disabled, [hidden] *")
            .unwrap_or(false)
    })
}

/// Listens for as long as the returned value lives.
fn listen(
    target: &EventTarget,
    event: &'static str,
    scope: NodeHandle,
    handler: Rc<dyn Fn(&Event)>,
) -> EventListener {
    EventListener::new(target, event, move |event| {
        scope.run_in(|| handler.clone()(event))
    })
}

/// Listens for as long as the current scope lives.
pub fn on(target: &EventTarget, event: &'static str, handler: impl Fn(&Event) + 'static) {
    create_signal(listen(target, event, use_current_scope(), Rc::new(handler)));
}

pub fn on_window(event: &'static str, handler: impl Fn(&Event) + 'static) {
    if PRESENT {
        on(&window(), event, handler);
    }
}

/// Listens for the events during which a browser allows sound to start and the screen to be kept
/// on.
fn on_gesture(handler: impl Fn() + Clone + 'static) {
    for event in ["pointerup", "touchend", "click", "keydown"] {
        let handler = handler.clone();
        on_window(event, move |_| handler());
    }
}

#[wasm_bindgen]
extern "C" {
    /// A promise whose handlers free themselves when called. `js_sys::Promise` only borrows them.
    type Pending;

    #[wasm_bindgen(method)]
    fn then(this: &Pending, fulfilled: &JsValue, rejected: &JsValue);
}

/// Passes on a promise's value, or nothing if it is rejected with an error. The current scope may
/// be gone by then.
fn when_settled(promise: JsValue, handler: Box<dyn FnOnce(Option<JsValue>)>) {
    let handler = Closure::once_into_js(move |outcome: JsValue| {
        handler(Some(outcome).filter(|outcome| !outcome.is_instance_of::<js_sys::Error>()));
    });
    promise.unchecked_into::<Pending>().then(&handler, &handler);
}

/// Runs one thing later, unless it is set again, cancelled, or its scope ends first.
#[derive(Clone, Copy)]
pub struct Timer {
    scope: NodeHandle,
    pending: Signal<Option<Timeout>>,
}

impl Timer {
    pub fn new() -> Self {
        Self {
            scope: use_current_scope(),
            pending: create_signal(None),
        }
    }

    pub fn set(self, delay_ms: u32, action: impl FnOnce() + 'static) {
        self.set_boxed(delay_ms, Box::new(action));
    }

    // Not generic, so that it is compiled once.
    fn set_boxed(self, delay_ms: u32, action: Box<dyn FnOnce()>) {
        if PRESENT {
            self.pending
                .set_silent(Some(Timeout::new(delay_ms, move || {
                    self.scope.run_in(action)
                })));
        }
    }

    pub fn cancel(self) {
        self.pending.set_silent(None);
    }
}
