//! What the server prints when it starts: where to play, with a QR code for phones.

use std::net::SocketAddr;

use qrcodegen::{QrCode, QrCodeEcc};

use crate::base::settings::Settings;
use crate::net::lan;

/// The banner, as text for a terminal.
pub fn text(settings: &Settings, listening: SocketAddr) -> String {
    let here = match listening.ip().is_unspecified() {
        true => format!("localhost:{}", listening.port()),
        false => listening.to_string(),
    };
    let url = match &settings.public_url {
        Some(url) => Some(url.to_string()),
        None => lan::url(listening),
    };
    let is_behind_proxy = !settings.trusted_proxies.is_empty();
    let phones = match url {
        // A public server's output goes to a log, where a QR code would be noise.
        Some(url) if is_behind_proxy => url,
        Some(url) => format!("{url}\n\n{}", qr_code(&url)),
        None if is_behind_proxy => "through your proxy".into(),
        None => "not reachable; that needs a network, and DOTS_LISTEN=0.0.0.0:PORT".into(),
    };
    format!(
        "\nDots and Boxes is running.\n\n  \
         On this computer:  http://{here}/\n  \
         On phones:         {phones}"
    )
}

/// Each line of text shows two rows of the code.
fn qr_code(url: &str) -> String {
    const MARGIN: i32 = 3;
    const BLACK_ON_WHITE: &str = "\x1b[30;107m";
    const RESET_COLOURS: &str = "\x1b[0m";

    let Ok(code) = QrCode::encode_text(url, QrCodeEcc::Low) else {
        return String::new();
    };
    let span = -MARGIN..code.size() + MARGIN;
    let mut text = String::new();
    for y in span.clone().step_by(2) {
        let glyph = |x| match (code.get_module(x, y), code.get_module(x, y + 1)) {
            (false, false) => ' ',
            (true, false) => '▀',
            (false, true) => '▄',
            (true, true) => '█',
        };
        let line: String = span.clone().map(glyph).collect();
        text += &format!("  {BLACK_ON_WHITE}{line}{RESET_COLOURS}\n");
    }
    text
}
