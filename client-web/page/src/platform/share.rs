//! Getting a link out of the page. On plain http there is no clipboard object and no share sheet.

use wasm_bindgen::prelude::*;
use web_sys::{HtmlDocument, HtmlInputElement, ShareData};

use super::has;
use super::prelude::*;

/// Whether the browser has a share sheet.
pub fn can_share() -> bool {
    has(&window().navigator(), "share")
}

/// Opens the share sheet.
pub fn share(text: &str, url: &str) {
    let data = ShareData::new();
    data.set_text(text);
    data.set_url(url);
    // Closing the sheet rejects the promise, and is no error.
    let ignore = Closure::<dyn FnMut(JsValue)>::new(|_| ());
    let _ = window().navigator().share_with_data(&data).catch(&ignore);
    ignore.forget();
}

/// Copies a field's text, by the one way that works on every origin. If that fails, the text stays
/// selected.
pub fn copy(field: &HtmlInputElement) -> bool {
    field.focus().ok();
    field.set_selection_range(0, u32::MAX).ok();
    document()
        .unchecked_into::<HtmlDocument>()
        .exec_command("copy")
        .unwrap_or(false)
}
