//! Ways into a room: its link, its QR code and its code.

use dots_protocol::RoomCode;
use qrcodegen::{QrCode, QrCodeEcc};
use sycamore::web::tags;
use wasm_bindgen::JsCast;

use super::widgets::{block, button, inline, live};
use crate::model::Route;
use crate::platform::prelude::*;
use crate::platform::{Timer, share};
use crate::text;

const COPIED_MS: u32 = 2500;

/// A link as a QR code and as text, with buttons to send it. `beside` goes next to the code.
pub fn link(url: String, label: &'static str, beside: View) -> View {
    let share = share::can_share().then(|| {
        let url = url.clone();
        View::from(button("primary", text::share(), move || {
            share::share(text::share_text(), &url);
        }))
    });
    block("invite", copyable(url, label, beside, share)).into()
}

/// A link that signs its reader in. It cannot pass for an invitation: it carries a warning, and has
/// no Share button.
pub fn private(url: String) -> View {
    let warning = tags::p().class("warning").children((
        tags::b().children(text::keep_secret()),
        text::not_an_invite(),
    ));
    block(
        "invite private",
        (
            warning,
            copyable(url, text::private_link(), View::new(), None),
        ),
    )
    .into()
}

fn copyable(url: String, label: &'static str, beside: View, share: Option<View>) -> View {
    let (field, outcome, timer) = (create_node_ref(), create_signal(None), Timer::new());
    let copy = move || {
        outcome.set(Some(if share::copy(field.get().unchecked_ref()) {
            text::copied()
        } else {
            text::copy_by_hand()
        }));
        timer.set(COPIED_MS, move || outcome.set(None));
    };
    let copy_label = inline(
        "",
        live(move || outcome.get().unwrap_or(text::copy()).into()),
    )
    .attr("aria-live", "polite");
    (
        block("scan", (qr_code(&url), beside)),
        tags::input()
            .class("field")
            .readonly(true)
            .value(url)
            .attr("aria-label", label)
            .r#ref(field),
        block(
            "buttons",
            (
                button(
                    if share.is_some() { "plain" } else { "primary" },
                    copy_label,
                    copy,
                ),
                share,
            ),
        ),
    )
        .into()
}

/// A room's invitation. `base` is the site's address for other people.
pub fn room(base: &str, code: RoomCode) -> View {
    let url = format!("{base}{}", Route::Room(code.to_string()).path());
    link(
        url,
        text::invite_link(),
        spelled(text::room_code(), code.to_string()),
    )
}

/// A code in large letters, to be read out or typed.
pub fn spelled(label: &'static str, code: String) -> View {
    block(
        "code",
        (
            inline("hint", label),
            tags::b().attr("translate", "no").children(code),
        ),
    )
    .into()
}

/// A link as a QR code.
pub fn qr_code(url: &str) -> View {
    let Ok(code) = QrCode::encode_binary(url.as_bytes(), QrCodeEcc::Medium) else {
        return View::new();
    };
    let modules = (0..code.size()).flat_map(|y| (0..code.size()).map(move |x| (x, y)));
    let outline: String = modules
        .filter(|&(x, y)| code.get_module(x, y))
        .map(|(x, y)| format!("M{x} {y}h1v1h-1z"))
        .collect();
    let svg = tags::svg()
        .class("qr")
        .viewBox(format!("-3 -3 {0} {0}", code.size() + 6));
    svg.attr("role", "img")
        .attr("aria-label", text::qr_code())
        .children(tags::path().d(outline))
        .into()
}
