//! Tells a screen reader what happens: lines, captures, the turn and the result.

use dots_rules::Seat;
use sycamore::prelude::*;
use sycamore::web::{GlobalProps, tags};
use wasm_bindgen::JsCast;
use web_sys::Element;

use super::dock::Remark;
use crate::model::Table;
use crate::text;

const KEPT_SENTENCES: u32 = 12;

pub fn view(table: ReadSignal<Table>, remark: ReadSignal<Remark>) -> View {
    let log = create_node_ref();
    let mut heard = (table.get_clone_untracked(), remark.get_clone_untracked());
    create_effect(move || {
        let now = (table.get_clone(), remark.get_clone());
        let mut sentences = news(&heard.0, &now.0);
        sentences.extend(
            (wording(&now.1) != wording(&heard.1) && !now.1.text.is_empty())
                .then(|| text::sentence(&now.1.text)),
        );
        heard = now;
        if let Some(log) = untrack(|| log.try_get()).filter(|_| !sentences.is_empty()) {
            say(log.unchecked_ref(), &sentences.join(" "));
        }
    });
    tags::div()
        .class("unseen")
        .role("log")
        .attr("aria-live", "polite")
        .r#ref(log)
        .into()
}

/// A countdown is said once, not every second.
fn wording(remark: &Remark) -> String {
    remark
        .text
        .chars()
        .filter(|c| remark.class != "news" || !c.is_numeric())
        .collect()
}

fn news(before: &Table, now: &Table) -> Vec<String> {
    let mut sentences = Vec::new();
    let same_round = before.id == now.id;
    match now
        .game
        .plies()
        .get(before.game.ply()..)
        .filter(|_| same_round)
    {
        Some(plies) => sentences.extend(plies.iter().map(|ply| text::drew(now, ply))),
        None if same_round => sentences.push(text::taken_back().into()),
        None => {}
    }
    if same_round && before.game.scores() != now.game.scores() {
        sentences.push(text::score(now));
    }
    if !same_round || text::status(before) != text::status(now) {
        sentences.push(text::sentence(&text::status(now)));
    }
    if same_round && before.outcome.is_none() && now.place(Seat::FIRST).is_some() {
        sentences.push(text::places(now));
    }
    sentences
}

/// Adds to the log instead of replacing it, so that quick moves do not cut each other off.
fn say(log: &Element, words: &str) -> Option<()> {
    let entry = document().create_element("p").ok()?;
    entry.set_text_content(Some(words));
    log.append_child(&entry).ok()?;
    log.first_element_child()
        .filter(|_| log.child_element_count() > KEPT_SENTENCES)
        .map(|oldest| oldest.remove())
}
