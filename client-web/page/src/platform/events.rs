//! Listening for the browser's events and promises.

use std::rc::Rc;

use gloo_events::{EventListener, EventListenerOptions, EventListenerPhase};
use wasm_bindgen::prelude::*;
use web_sys::{Element, Event, EventTarget, MouseEvent};

use super::PRESENT;
use super::prelude::*;

/// Listens for as long as the returned value lives.
pub fn listen(
    target: &EventTarget,
    event: &'static str,
    scope: NodeHandle,
    handler: Rc<dyn Fn(&Event)>,
) -> EventListener {
    EventListener::new(target, event, move |event| {
        scope.run_in(|| handler.clone()(event));
    })
}

/// Listens for as long as the current scope lives.
pub fn on(target: &EventTarget, event: &'static str, handler: impl Fn(&Event) + 'static) {
    listen_in_scope(target, event, Rc::new(handler));
}

/// As [`on`], for the window.
pub fn on_window(event: &'static str, handler: impl Fn(&Event) + 'static) {
    if PRESENT {
        listen_in_scope(&window(), event, Rc::new(handler));
    }
}

// Not generic, so that it is compiled once.
fn listen_in_scope(target: &EventTarget, event: &'static str, handler: Rc<dyn Fn(&Event)>) {
    create_signal(listen(target, event, use_current_scope(), handler));
}

/// Listens for the events during which a browser allows sound to start and the screen to be kept
/// on.
pub(super) fn on_gesture(handler: impl Fn() + Clone + 'static) {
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
pub(super) fn when_settled(promise: JsValue, handler: Box<dyn FnOnce(Option<JsValue>)>) {
    let handler = Closure::once_into_js(move |outcome: JsValue| {
        handler(Some(outcome).filter(|outcome| !outcome.is_instance_of::<js_sys::Error>()));
    });
    promise.unchecked_into::<Pending>().then(&handler, &handler);
}

/// The innermost element around an event's target that matches a selector.
pub fn closest(event: &Event, selector: &str) -> Option<Element> {
    let target: Element = event.target()?.dyn_into().ok()?;
    target.closest(selector).ok().flatten()
}

/// Shows `allow` each click before anything else, for as long as the page lives. A click that it
/// turns down does nothing.
pub fn filter_clicks(allow: impl Fn(&MouseEvent) -> bool + 'static) {
    if !PRESENT {
        return;
    }
    let options = EventListenerOptions {
        phase: EventListenerPhase::Capture,
        passive: false,
    };
    let filter = move |event: &Event| {
        if !allow(event.unchecked_ref()) {
            event.prevent_default();
            event.stop_propagation();
        }
    };
    EventListener::new_with_options(&window(), "click", options, filter).forget();
}
