//! Which language a visitor is answered in.

use axum::http::header::ACCEPT_LANGUAGE;
use axum::http::{HeaderMap, Uri};
use dots_text::Language;

/// The language named by `?lang=`, or else the first of the browser's that we have, or else
/// English. A tag such as `de-AT` also asks for `de`.
pub fn choose(uri: &Uri, headers: &HeaderMap) -> &'static Language {
    let query = uri.query().unwrap_or_default().split('&');
    let chosen = query.filter_map(|pair| pair.strip_prefix("lang="));
    // Browsers list these from the most wanted, so their weights add nothing.
    let accepted = headers.get(ACCEPT_LANGUAGE).and_then(|it| it.to_str().ok());
    let accepted = accepted
        .unwrap_or_default()
        .split([',', ';'])
        .map(str::trim);
    let find = |tag: &str| Language::find(tag).or_else(|| Language::find(tag.split_once('-')?.0));
    chosen
        .chain(accepted)
        .find_map(find)
        .unwrap_or(Language::english())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_address_comes_before_the_browser_and_english_comes_last() {
        for (address, accepted, expected) in [
            ("/", "", "en"),
            ("/", "xx, ar-xb;q=0.9, en;q=0.8", "ar-XB"),
            ("/", "en-US,ar-XB;q=0.9", "en"),
            ("/?board=3x3&lang=ar-XB", "en", "ar-XB"),
            ("/?lang=xx", "ar-XB", "ar-XB"),
        ] {
            let headers = HeaderMap::from_iter([(ACCEPT_LANGUAGE, accepted.parse().unwrap())]);
            let language = choose(&address.parse().unwrap(), &headers);
            assert_eq!(language.tag, expected, "{address} with {accepted}");
        }
    }
}
