//! The document as a whole: its title, its theme, the focus and scrolling.

use wasm_bindgen::JsCast;
use web_sys::{FocusOptions, HtmlElement};

use super::PRESENT;
use super::prelude::*;

/// Names the tab.
pub fn set_title(title: &str) {
    if PRESENT {
        document().set_title(title);
    }
}

/// Tells the style sheets which colours to use.
pub fn set_theme(name: &str) {
    if PRESENT && let Some(root) = document().document_element() {
        root.set_attribute("data-theme", name).ok();
    }
}

/// Focuses the first element that matches, without scrolling.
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

/// How far down the page is scrolled, in pixels.
pub fn scroll_position() -> f64 {
    window().scroll_y().unwrap_or(0.0)
}

/// Scrolls there, or as near as the page's height allows.
pub fn scroll_to(position: f64) {
    window().scroll_to_with_x_and_y(0.0, position);
}
