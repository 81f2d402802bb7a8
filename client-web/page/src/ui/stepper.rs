//! Moving through a game's lines: by buttons, a slider, the arrow keys, or a tap on either half of
//! the board.

use std::rc::Rc;

use sycamore::web::events as ev;
use sycamore::web::tags::{self, HtmlButton, HtmlInput};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Element, Event, HtmlInputElement, KeyboardEvent, MouseEvent};

use super::icons::{self, Icon};
use super::widgets::{block, icon_button, keyed};
use crate::platform;
use crate::platform::prelude::*;
use crate::text::browse;

/// A way to move through a game, with its key and its button.
pub struct Jump {
    by: isize,
    key: &'static str,
    icon: Icon,
    name: fn() -> &'static str,
}

const TO_START: Jump = Jump {
    by: isize::MIN,
    key: "Home",
    icon: icons::FIRST,
    name: browse::to_start,
};
/// One line back.
pub const BACK: Jump = Jump {
    by: -1,
    key: "ArrowLeft",
    icon: icons::PREVIOUS,
    name: browse::previous_line,
};
/// One line on.
pub const FORWARD: Jump = Jump {
    by: 1,
    key: "ArrowRight",
    icon: icons::NEXT,
    name: browse::next_line,
};
const TO_END: Jump = Jump {
    by: isize::MAX,
    key: "End",
    icon: icons::LAST,
    name: browse::to_end,
};

/// The place reached in a game, and the controls that change it.
#[derive(Clone, Copy)]
pub struct Stepper {
    pub ply: ReadSignal<usize>,
    last: ReadSignal<usize>,
    go: Signal<Rc<dyn Fn(usize)>>,
}

impl Stepper {
    /// Starts listening for the keys. `go` is given each ply that is asked for.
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
        platform::on_window("keydown", move |event| {
            let event: &KeyboardEvent = event.unchecked_ref();
            let is_for_another_control = platform::closest(event, "input, dialog, .line").is_some();
            if event.alt_key() || is_for_another_control {
                return;
            }
            for jump in [TO_START, BACK, FORWARD, TO_END] {
                if jump.key == event.key() {
                    stepper.step(jump.by);
                }
            }
        });
        stepper
    }

    /// Goes to a ply, or to the last if that is sooner.
    pub fn go(self, ply: usize) {
        self.go.get_clone()(ply.min(self.last.get()));
    }

    fn step(self, by: isize) {
        self.go(self.ply.get().saturating_add_signed(by));
    }

    /// Steps back for a tap on the left half, and on for one on the right.
    pub fn tap(self, event: &MouseEvent) {
        self.step(if across(event) < 0.5 {
            BACK.by
        } else {
            FORWARD.by
        });
    }

    /// The button for a jump.
    pub fn button(self, Jump { by, icon, name, .. }: Jump) -> HtmlButton {
        icon_button(icon, name(), move || self.step(by))
    }

    /// A slider over the whole game.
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
            .listen(ev::input, slide)
    }

    /// All four buttons, around the slider.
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
