//! In a browser: the one language that the page has loaded, and `Intl` for its grammar.

use std::cell::RefCell;

use js_sys::{Array, JSON, Number};
use wasm_bindgen::prelude::*;

use crate::language;
use crate::template::{isolate, split};

#[wasm_bindgen(js_namespace = Intl)]
extern "C" {
    type PluralRules;
    #[wasm_bindgen(constructor)]
    fn new(locale: &str, options: &JsValue) -> PluralRules;
    #[wasm_bindgen(method)]
    fn select(this: &PluralRules, number: u32) -> String;

    type ListFormat;
    #[wasm_bindgen(constructor)]
    fn new(locale: &str) -> ListFormat;
    #[wasm_bindgen(method)]
    fn format(this: &ListFormat, items: &Array) -> String;
}

thread_local! {
    static TEMPLATES: RefCell<Vec<&'static str>> = const { RefCell::new(Vec::new()) };
    static CARDINALS: PluralRules = PluralRules::new(language::locale(), &JsValue::UNDEFINED);
}

/// Adds a bundle of the page's language: the first before anything is shown, and then the rest.
pub fn load(bundle: String) {
    let mut lines: &str = bundle.leak();
    while !lines.is_empty() {
        let (line, rest) = split(lines, b'\n');
        TEMPLATES.with_borrow_mut(|templates| templates.push(line));
        lines = rest;
    }
}

pub fn template(number: usize) -> Option<&'static str> {
    TEMPLATES.with_borrow(|templates| templates.get(number).copied())
}

/// A page has only its own language. It reads refusals, and makes none.
pub fn in_english<T>(write: impl FnOnce() -> T) -> T {
    write()
}

pub fn number(number: u32) -> String {
    let number = Number::from(number);
    number.to_locale_string(language::locale()).into()
}

pub fn plural_category(number: u32, is_ordinal: bool) -> String {
    if is_ordinal {
        let options = JSON::parse(r#"{"type":"ordinal"}"#).unwrap_or_default();
        PluralRules::new(language::locale(), &options).select(number)
    } else {
        CARDINALS.with(|rules| rules.select(number))
    }
}

/// Joins names as the language does, such as "Ann, Bob and Cat".
pub fn list(names: &[&str]) -> String {
    let names = names.iter().map(|name| JsValue::from(isolate(name)));
    ListFormat::new(language::locale()).format(&names.collect())
}
