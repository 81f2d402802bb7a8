//! The computer players, in a Web Worker so that the page never waits for them.

use std::rc::Rc;

use dots_rules::{Game, Level, Line};
use gloo_events::EventListener;
use js_sys::{Array, Uint8Array};
use sycamore::prelude::*;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Event, MessageEvent, Worker, WorkerOptions, WorkerType};

use super::{PRESENT, Timer, listen, report_outdated};

const RESTART_MS: u32 = 3000;

#[derive(Clone, Copy)]
pub struct Engine {
    scope: NodeHandle,
    running: Signal<Option<Running>>,
    question: Signal<Option<Question>>,
    asked: Signal<u32>,
    restart: Timer,
}

struct Running {
    worker: Worker,
    _listeners: [EventListener; 2],
}

impl Drop for Running {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}

struct Question {
    level: Level,
    seed: u32,
    game: Game,
    on_answer: Box<dyn FnOnce(Line)>,
}

impl Engine {
    pub fn new() -> Self {
        Self {
            scope: use_current_scope(),
            running: create_signal(None),
            question: create_signal(None),
            asked: create_signal(0),
            restart: Timer::new(),
        }
    }

    /// Fetches the worker as soon as the page is playable, since the network may not be there when it is needed.
    pub fn warm_up(self) {
        if self.running.with_untracked(Option::is_none) {
            self.restart.set(0, move || self.start());
        }
    }

    /// Asks for a move, in place of any earlier question.
    pub fn ask(self, level: Level, seed: u32, game: Game, on_answer: impl FnOnce(Line) + 'static) {
        self.question.set_silent(Some(Question { level, seed, game, on_answer: Box::new(on_answer) }));
        self.post();
    }

    /// Only Master thinks for long enough to be worth stopping, which takes a new worker and so perhaps the network.
    pub fn cancel(self) {
        if self.question.take_silent().is_some_and(|question| question.level == Level::Master)
            && window().navigator().on_line()
        {
            self.running.set_silent(None);
            self.warm_up();
        }
    }

    fn start(self) {
        let script = PRESENT.then(|| document().get_element_by_id("app")?.get_attribute("data-worker")).flatten();
        let options = WorkerOptions::new();
        options.set_type(WorkerType::Module);
        let Some(Ok(worker)) = script.map(|script| Worker::new_with_options(&script, &options)) else { return };
        let on_message =
            listen(&worker, "message", self.scope, Rc::new(move |event| self.answer(event).unwrap_or_default()));
        let on_error = listen(&worker, "error", self.scope, Rc::new(move |_| self.fail()));
        self.running.set_silent(Some(Running { worker, _listeners: [on_message, on_error] }));
        self.post();
    }

    fn fail(self) {
        self.running.set_silent(None);
        // Only while someone waits for it; otherwise the next question finds out.
        if self.question.with_untracked(Option::is_some) {
            report_outdated();
        }
        self.restart.set(RESTART_MS, move || self.start());
    }

    fn post(self) {
        let id = self.asked.get_untracked() + 1;
        self.asked.set_silent(id);
        self.question.with_untracked(|question| {
            let Question { level, seed, game, .. } = question.as_ref()?;
            let (grid, seats, first) = (game.grid(), game.seats().count() as u32, game.first().index() as u32);
            let numbers = [id, *level as u32, *seed, grid.cols().into(), grid.rows().into(), seats, first];
            let message: Array = numbers.into_iter().map(JsValue::from).collect();
            message.push(&Uint8Array::from(&game.moves()[..]));
            self.running.with_untracked(|running| running.as_ref()?.worker.post_message(&message).ok())
        });
    }

    fn answer(self, event: &Event) -> Option<()> {
        let answer: Array = event.unchecked_ref::<MessageEvent>().data().unchecked_into();
        let [id, line] = [0, 1].map(|index| answer.get(index).as_f64());
        if id? as u32 == self.asked.get_untracked() {
            let question = self.question.take_silent()?;
            (question.on_answer)(question.game.grid().line(line? as i64).ok()?);
        }
        Some(())
    }
}
