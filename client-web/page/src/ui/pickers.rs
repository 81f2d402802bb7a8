//! Form controls.

use std::ops::RangeInclusive;
use std::rc::Rc;

use dots_protocol::Pace;
use dots_rules::Grid;
use sycamore::web::events as ev;
use sycamore::web::tags::{self, HtmlFieldset};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Event, HtmlSelectElement};

use super::widgets::{block, each, inline, keyed, when};
use crate::platform::prelude::*;
use crate::text;

const PRESET_SIDES: [u8; 3] = [3, 5, 7];
const SMALLEST_SIDE: u8 = 2;

/// A label, and a few words about it.
pub type Choice = (String, String);

/// Radio buttons that hold a value.
pub fn choose<T: Copy + PartialEq + 'static>(
    legend: &'static str,
    value: Signal<T>,
    options: Vec<T>,
    describe: impl Fn(T) -> Choice,
) -> HtmlFieldset {
    let choices = options.iter().map(|&option| describe(option)).collect();
    let known = options.clone();
    let chosen = move || value.with(|value| known.iter().position(|option| option == value));
    radios(
        legend,
        choices,
        Rc::new(chosen),
        Rc::new(move |index| value.set(options[index])),
    )
}

/// A short row of numbers.
pub fn count(
    legend: &'static str,
    range: RangeInclusive<usize>,
    chosen: impl Fn() -> usize + 'static,
    pick: impl Fn(usize) + 'static,
) -> HtmlFieldset {
    let (least, choices) = (
        *range.start(),
        range
            .map(|count| (count.to_string(), String::new()))
            .collect(),
    );
    radios(
        legend,
        choices,
        Rc::new(move || chosen().checked_sub(least)),
        Rc::new(move |index| pick(least + index)),
    )
    .class("in-a-row")
}

/// Radio buttons by their positions. They follow the signals that `chosen` reads.
pub fn radios(
    legend: &'static str,
    choices: Vec<Choice>,
    chosen: Rc<dyn Fn() -> Option<usize>>,
    pick: Rc<dyn Fn(usize)>,
) -> HtmlFieldset {
    let radio = |(index, (label, hint)): (usize, Choice)| {
        let (chosen, pick) = (chosen.clone(), pick.clone());
        let input = tags::input()
            .r#type("radio")
            .name(legend)
            .prop("checked", move || JsValue::from(chosen() == Some(index)))
            .listen(ev::change, move |_| pick(index));
        tags::label().class("choice").children((
            input,
            inline("label", label),
            inline("hint", hint),
        ))
    };
    tags::fieldset().children((
        tags::legend().children(legend),
        block("choices", each(choices.into_iter().enumerate().map(radio))),
    ))
}

/// The presets, with any other size one step further away.
pub fn grid(grid: Signal<Grid>) -> HtmlFieldset {
    let presets = PRESET_SIDES.map(Grid::square);
    let preset = presets
        .iter()
        .position(|&preset| preset == grid.get_untracked());
    let other = create_signal(preset.is_none());
    let choices = presets
        .iter()
        .map(|&preset| (text::size(preset), text::size_hint(preset.cols()).into()));
    let pick = move |index: usize| {
        if let Some(&preset) = presets.get(index) {
            grid.set(preset);
        }
        other.set(index == presets.len());
    };
    let sides = move || {
        let (cols, rows) = (
            move || grid.get_untracked().cols(),
            move || grid.get_untracked().rows(),
        );
        let resize = move |cols: u8, rows: u8| {
            if let Ok(size) = Grid::new(cols.into(), rows.into()) {
                grid.set(size);
            }
        };
        block(
            "sides",
            (
                side(
                    text::columns(),
                    cols(),
                    Box::new(move |cols| resize(cols, rows())),
                ),
                side(
                    text::rows(),
                    rows(),
                    Box::new(move |rows| resize(cols(), rows)),
                ),
            ),
        )
    };
    let choices = choices
        .chain([(text::other_size().into(), text::other_size_hint().into())])
        .collect();
    radios(
        text::board_label(),
        choices,
        Rc::new(move || preset.or(Some(presets.len()))),
        Rc::new(pick),
    )
    .class("in-a-row")
    .children(when(move || other.get(), sides))
}

fn side(label: &'static str, boxes: u8, pick: Box<dyn Fn(u8)>) -> View {
    let sides = (SMALLEST_SIDE..=Grid::MAX_SIDE)
        .map(|side| side.to_string())
        .collect();
    let chosen = boxes.saturating_sub(SMALLEST_SIDE).into();
    tags::label()
        .children((
            label,
            select(
                sides,
                chosen,
                Box::new(move |index| pick(SMALLEST_SIDE + index as u8)),
            ),
        ))
        .into()
}

/// A drop-down list. `pick` is given the chosen option's position.
pub fn select(options: Vec<String>, chosen: usize, pick: Box<dyn Fn(usize)>) -> View {
    let option =
        |(index, label): (usize, String)| tags::option().selected(index == chosen).children(label);
    let change = move |event: Event| {
        pick(event.target().map_or(0, |select| {
            select
                .unchecked_into::<HtmlSelectElement>()
                .selected_index()
        }) as usize);
    };
    tags::select()
        .children(each(options.into_iter().enumerate().map(option)))
        .listen(ev::change, change)
        .into()
}

/// A switch that holds a value.
pub fn toggle(label: &'static str, hint: &'static str, on: Signal<bool>) -> View {
    switch(
        label,
        hint,
        *on,
        false,
        Box::new(move |value| on.set(value)),
    )
}

/// The paces, and perhaps no clock at all, each with its time on the chosen board.
pub fn pace(pace: Signal<Option<Pace>>, grid: Signal<Grid>, or_untimed: bool) -> View {
    keyed(
        move || grid.get(),
        move |grid| {
            let paces = or_untimed
                .then_some(None)
                .into_iter()
                .chain(Pace::ALL.map(Some));
            let describe = |pace: Option<Pace>| {
                (
                    text::pace(pace).into(),
                    pace.map(|pace| text::time_control(pace.on(grid)))
                        .unwrap_or_default(),
                )
            };
            choose(text::clock_label(), pace, paces.collect(), describe)
                .class(if or_untimed { "" } else { "in-a-row" })
                .into()
        },
    )
}

/// A switch that shows `on`, and reports each change to `set`.
pub fn switch(
    label: &'static str,
    hint: &'static str,
    on: ReadSignal<bool>,
    locked: bool,
    set: Box<dyn Fn(bool)>,
) -> View {
    let input = tags::input()
        .r#type("checkbox")
        .role("switch")
        .prop("checked", move || JsValue::from(on.get()))
        .disabled(locked)
        .listen(ev::change, move |_| set(!on.get()));
    tags::label()
        .class("switch")
        .children((inline("label", label), inline("hint", hint), input))
        .into()
}
