//! Tells a screen reader what happens: lines, captures, the turn and the result.

use dots_rules::Seat;
use sycamore::web::tags;
use wasm_bindgen::JsCast;
use web_sys::Element;

use super::dock::{News, Remark};
use crate::model::Table;
use crate::platform::prelude::*;
use crate::text;

const KEPT_SENTENCES: u32 = 12;

/// An unseen log, which screen readers read as it grows.
pub fn view(table: ReadSignal<Table>, remark: ReadSignal<Remark>) -> View {
    let log = create_node_ref();
    let mut last_table = table.get_clone_untracked();
    let mut last_remark = remark.get_clone_untracked().news;
    create_effect(move || {
        let (table, remark) = (table.get_clone(), remark.get_clone().news);
        let mut sentences = changes(&last_table, &table);
        if is_worth_saying(&remark, &last_remark) {
            sentences.push(text::sentence(&remark.text));
        }
        (last_table, last_remark) = (table, remark);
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
fn is_worth_saying(remark: &News, last: &News) -> bool {
    let is_same_countdown = remark.countdown.is_some() && remark.countdown == last.countdown;
    !is_same_countdown && !remark.text.is_empty() && remark != last
}

fn changes(before: &Table, now: &Table) -> Vec<String> {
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
    if !same_round || status_facts(before) != status_facts(now) {
        sentences.push(text::sentence(&text::status(now)));
    }
    if same_round && before.outcome.is_none() && now.place(Seat::FIRST).is_some() {
        sentences.push(text::places(now));
    }
    sentences
}

/// All that the status line says.
fn status_facts(table: &Table) -> impl PartialEq {
    let mover = table.turn().map(|seat| (seat, table.player(seat).stand_in));
    (mover, table.outcome, table.pause.as_deref())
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
