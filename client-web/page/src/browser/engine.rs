//! The computer players and the solver, in a Web Worker so that the page never waits for them.

use std::rc::Rc;

use dots_ai::Grade;
use dots_ai::study::{self, Answer, Task};
use dots_rules::{Game, Grid, Level, Line, Record, Seats};
use gloo_events::EventListener;
use js_sys::{Array, Reflect, Uint8Array};
use sycamore::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Event, MessageEvent, Worker, WorkerOptions, WorkerType};

use super::{PRESENT, Timer, listen, report_outdated};

const RESTART_MS: u32 = 3000;

#[derive(Clone, Copy)]
pub struct Engine {
    scope: NodeHandle,
    running: Signal<Option<Running>>,
    question: Signal<Option<Question>>,
    /// The worker gets one question at a time, so that dropped ones cannot pile up before the one
    /// that matters.
    busy: Signal<bool>,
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
    message: Array,
    worth_stopping: bool,
    posted: bool,
    on_answer: Box<dyn FnOnce(Vec<u8>) -> Option<()>>,
}

impl Question {
    fn new(
        function: &str,
        numbers: &[u32],
        lines: &[u8],
        on_answer: Box<dyn FnOnce(Vec<u8>) -> Option<()>>,
    ) -> Self {
        let message = Array::of1(&function.into());
        for &number in numbers {
            message.push(&number.into());
        }
        message.push(&Uint8Array::from(lines));
        Self {
            message,
            worth_stopping: false,
            posted: false,
            on_answer,
        }
    }
}

impl Engine {
    pub fn new() -> Self {
        Self {
            scope: use_current_scope(),
            running: create_signal(None),
            question: create_signal(None),
            busy: create_signal(false),
            restart: Timer::new(),
        }
    }

    /// Fetches the worker as soon as the page is playable, since the network may not be there when
    /// it is needed.
    pub fn warm_up(self) {
        if self.running.with_untracked(Option::is_none) {
            self.restart.set(0, move || self.start());
        }
    }

    /// For a screen that has little to show without it.
    pub fn start_now(self) {
        if self.running.with_untracked(Option::is_none) {
            self.restart.cancel();
            self.start();
        }
    }

    /// Asks for a move.
    pub fn choose(
        self,
        level: Level,
        seed: u32,
        game: &Game,
        on_answer: impl FnOnce(Line) + 'static,
    ) {
        let (grid, seats, first) = (
            game.grid(),
            game.seats().count() as u32,
            game.first().index() as u32,
        );
        let numbers = [
            level as u32,
            seed,
            grid.cols().into(),
            grid.rows().into(),
            seats,
            first,
        ];
        let read = move |bytes: Vec<u8>| line_at(grid, &bytes, 0).map(on_answer);
        let question = Question::new("choose", &numbers, &game.moves(), Box::new(read));
        self.ask(Question {
            worth_stopping: level == Level::Master,
            ..question
        });
    }

    /// Asks the oracle.
    pub fn assess(
        self,
        study::Question { board, task }: study::Question,
        on_answer: impl FnOnce(Option<Answer>) + 'static,
    ) {
        let grid = board.grid();
        let drawn: Vec<_> = grid
            .lines()
            .filter(|&line| board.is_drawn(line))
            .map(Line::number)
            .collect();
        let numbers = [
            (task == Task::Prove).into(),
            grid.cols().into(),
            grid.rows().into(),
        ];
        let read = move |bytes: Vec<u8>| {
            on_answer(bytes.first().map(|value| Answer {
                value: value.cast_signed(),
                line: line_at(grid, &bytes, 1),
            }));
            Some(())
        };
        self.ask(Question::new("assess", &numbers, &drawn, Box::new(read)));
    }

    pub fn puzzle(self, grade: Grade, number: u32, on_answer: impl FnOnce(Game) + 'static) {
        let read = |bytes: Vec<u8>| {
            let (&[cols, rows, first], moves) = bytes.split_first_chunk()?;
            let (grid, first) = (
                Grid::new(cols.into(), rows.into()).ok()?,
                first.try_into().ok()?,
            );
            Record {
                grid,
                seats: Seats::TWO,
                first,
                moves: moves.into(),
            }
            .try_into()
            .ok()
            .map(on_answer)
        };
        self.ask(Question::new(
            "puzzle",
            &[grade as u32, number],
            &[],
            Box::new(read),
        ));
    }

    /// A question takes the place of any earlier one.
    fn ask(self, question: Question) {
        self.question.set_silent(Some(question));
        self.post();
    }

    /// Only Master thinks for long enough to be worth stopping, which takes a new worker and so
    /// perhaps the network.
    pub fn cancel(self) {
        if self
            .question
            .take_silent()
            .is_some_and(|question| question.worth_stopping)
            && window().navigator().on_line()
        {
            self.running.set_silent(None);
            self.warm_up();
        }
    }

    fn start(self) {
        let Some(worker) = PRESENT
            .then(|| early_worker().or_else(new_worker))
            .flatten()
        else {
            return;
        };
        let on_message = listen(
            &worker,
            "message",
            self.scope,
            Rc::new(move |event| self.answer(event).unwrap_or_default()),
        );
        let on_error = listen(&worker, "error", self.scope, Rc::new(move |_| self.fail()));
        self.running.set_silent(Some(Running {
            worker,
            _listeners: [on_message, on_error],
        }));
        self.busy.set_silent(false);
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
        let worker = self
            .running
            .with_untracked(|running| Some(running.as_ref()?.worker.clone()));
        let Some(worker) = worker.filter(|_| !self.busy.get_untracked()) else {
            return;
        };
        let posted = self.question.update_silent(|question| {
            question.as_mut().is_some_and(|question| {
                question.posted = worker.post_message(&question.message).is_ok();
                question.posted
            })
        });
        self.busy.set_silent(posted);
    }

    fn answer(self, event: &Event) -> Option<()> {
        self.busy.set_silent(false);
        let Some(question) = self
            .question
            .update_silent(|question| question.take_if(|question| question.posted))
        else {
            self.post();
            return None;
        };
        (question.on_answer)(
            event
                .unchecked_ref::<MessageEvent>()
                .data()
                .unchecked_into::<Uint8Array>()
                .to_vec(),
        )
    }
}

/// The one that the loader may have started.
fn early_worker() -> Option<Worker> {
    let name = "earlyWorker".into();
    let worker = Reflect::get(&window(), &name)
        .ok()
        .filter(|worker| worker.is_truthy())?;
    Reflect::delete_property(&window(), &name).ok()?;
    Some(worker.unchecked_into())
}

fn new_worker() -> Option<Worker> {
    let options = WorkerOptions::new();
    options.set_type(WorkerType::Module);
    Worker::new_with_options(
        &document()
            .get_element_by_id("app")?
            .get_attribute("data-worker")?,
        &options,
    )
    .ok()
}

fn line_at(grid: Grid, bytes: &[u8], index: usize) -> Option<Line> {
    grid.line((*bytes.get(index)?).into()).ok()
}
