//! Moving through a game's lines: by buttons, a slider, the arrow keys, or a tap on either half of
//! the board.

use std::rc::Rc;

use sycamore::prelude::*;
use sycamore::web::events as ev;
use sycamore::web::tags::{self, HtmlButton, HtmlInput};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Element, Event, HtmlInputElement, KeyboardEvent, MouseEvent};

use super::icons::{self, Icon};
use super::widgets::{block, icon_button, keyed};
use crate::browser;
use crate::text::browse;

pub struct Step {
    by: isize,
    key: &'static str,
    icon: Icon,
    name: fn() -> &'static str,
}

const TO_START: Step = Step {
    by: isize::MIN,
    key: "Home",
    icon: icons::FIRST,
    name: browse::to_start,
};
pub const BACK: Step = Step {
    by: -1,
    key: "ArrowLeft",
    icon: icons::PREVIOUS,
    name: browse::previous_line,
};
pub const FORWARD: Step = Step {
    by: 1,
    key: "ArrowRight",
    icon: icons::NEXT,
    name: browse::next_line,
};
const TO_END: Step = Step {
    by: isize::MAX,
    key: "End",
    icon: icons::LAST,
    name: browse::to_end,
};

#[derive(Clone, Copy)]
pub struct Stepper {
    pub ply: ReadSignal<usize>,
    last: ReadSignal<usize>,
    go: Signal<Rc<dyn Fn(usize)>>,
}

impl Stepper {
    pub fn new(
        ply: ReadSignal<usize>,
        last: ReadSignal<usize>,
        go: impl Fn(usize) + 'static,
    ) -> Self {
        let stepper = Self {
            ply,
            last,
            go: create_signal(Rc::new(go)),
        };
        browser::on_window("keydown", move |event| {
            let event: &KeyboardEvent = event.unchecked_ref();
            let has_keys = |target: Element| {
                target
                    .closest("input, dialog, .line")
                    .is_ok_and(|found| found.is_some())
            };
            if !(event.alt_key()
                || event
                    .target()
                    .and_then(|target| target.dyn_into().ok())
                    .is_some_and(has_keys))
            {
                let steps = [TO_START, BACK, FORWARD, TO_END].into_iter();
                steps
                    .filter(|step| step.key == event.key())
                    .for_each(|step| stepper.step(step.by));
            }
        });
        stepper
    }

    pub fn go(self, ply: usize) {
        self.go.get_clone()(ply.min(self.last.get()));
    }

    fn step(self, by: isize) {
        self.go(self.ply.get().saturating_add_signed(by));
    }

    pub fn tap(self, event: &MouseEvent) {
        self.step(if across(event) < 0.5 {
            BACK.by
        } else {
            FORWARD.by
        });
    }

    pub fn button(self, Step { by, icon, name, .. }: Step) -> HtmlButton {
        icon_button(icon, name(), move || self.step(by))
    }

    pub fn slider(self) -> HtmlInput {
        let slide = move |event: Event| {
            let slider = event
                .target()
                .map(JsCast::unchecked_into::<HtmlInputElement>);
            self.go(slider.map_or(0, |slider| slider.value_as_number() as usize));
        };
        let slider = tags::input()
            .r#type("range")
            .attr("max", self.last.get().to_string());
        slider
            .attr("aria-label", browse::position())
            .prop("value", move || JsValue::from(self.ply.get() as u32))
            .on(ev::input, slide)
    }

    pub fn row(self) -> View {
        // A slider would cut a new value down to its old maximum.
        let slider = keyed(move || self.last.get(), move |_| self.slider().into());
        let row = (
            self.button(TO_START),
            self.button(BACK),
            slider,
            self.button(FORWARD),
            self.button(TO_END),
        );
        block("buttons stepper", row).into()
    }
}

/// How far across its element a pointer is, from 0 to 1.
pub fn across(event: &MouseEvent) -> f64 {
    let frame = event.current_target().map(|target| {
        target
            .unchecked_into::<Element>()
            .get_bounding_client_rect()
    });
    frame.map_or(0.0, |frame| {
        (f64::from(event.client_x()) - frame.x()) / frame.width()
    })
}
