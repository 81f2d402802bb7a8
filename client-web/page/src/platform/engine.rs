//! The computer players and the solver, in a Web Worker so that the page never waits for them.

use std::rc::Rc;

use dots_ai::Grade;
use dots_ai::study::{self, Answer, Task};
use dots_rules::{Game, Grid, Level, Line, Record, Seats};
use gloo_events::EventListener;
use js_sys::{Array, Reflect, Uint8Array};
use wasm_bindgen::JsCast;
use web_sys::{Event, MessageEvent, Worker, WorkerOptions, WorkerType};

use super::prelude::*;
use super::{PRESENT, Timer, listen, report_outdated};

const RESTART_MS: u32 = 3000;

/// A handle to the worker. It does one job at a time.
#[derive(Clone, Copy)]
pub struct Engine {
    scope: NodeHandle,
    running: Signal<Option<Running>>,
    job: Signal<Option<Job>>,
    /// The worker gets one job at a time, so that dropped ones cannot pile up before the one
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

struct Job {
    message: Array,
    worth_stopping: bool,
    posted: bool,
    on_answer: Box<dyn FnOnce(Vec<u8>) -> Option<()>>,
}

impl Job {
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
    /// Makes one whose worker has not started.
    pub fn new() -> Self {
        Self {
            scope: use_current_scope(),
            running: create_signal(None),
            job: create_signal(None),
            busy: create_signal(false),
            restart: Timer::new(),
        }
    }

    /// Fetches the worker as soon as the page is playable, since the network may not be there when
    /// it is needed.
    pub fn warm_up(self) {
        if self.running.with_untracked(Option::is_none) {
            self.restart.set_after_paint(move || self.start());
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
        let job = Job::new("choose", &numbers, &game.moves(), Box::new(read));
        self.ask(Job {
            worth_stopping: level == Level::Master,
            ..job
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
        self.ask(Job::new("assess", &numbers, &drawn, Box::new(read)));
    }

    /// Asks for the position of a numbered puzzle.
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
        self.ask(Job::new(
            "puzzle",
            &[grade as u32, number],
            &[],
            Box::new(read),
        ));
    }

    /// A job takes the place of any earlier one.
    fn ask(self, job: Job) {
        self.job.set_silent(Some(job));
        self.post();
    }

    /// Only Master thinks for long enough to be worth stopping, which takes a new worker and so
    /// perhaps the network.
    pub fn cancel(self) {
        if self.job.take_silent().is_some_and(|job| job.worth_stopping)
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
            Rc::new(move |event| self.answer(event)),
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
        // Only while someone waits for it; otherwise the next job finds out.
        if self.job.with_untracked(Option::is_some) {
            report_outdated();
        }
        self.restart.set(RESTART_MS, move || self.start());
    }

    /// Hands the waiting job to the worker, if that is free.
    fn post(self) {
        let worker = self
            .running
            .with_untracked(|running| Some(running.as_ref()?.worker.clone()));
        let Some(worker) = worker else { return };
        if !self.busy.get_untracked()
            && let Some(mut job) = self.job.take_silent()
        {
            job.posted = worker.post_message(&job.message).is_ok();
            self.busy.set_silent(job.posted);
            self.job.set_silent(Some(job));
        }
    }

    fn answer(self, event: &Event) {
        self.busy.set_silent(false);
        let answered = self.job.update_silent(|job| job.take_if(|job| job.posted));
        let Some(job) = answered else {
            // That job was dropped, and another may be waiting.
            return self.post();
        };
        let bytes: Uint8Array = event
            .unchecked_ref::<MessageEvent>()
            .data()
            .unchecked_into();
        (job.on_answer)(bytes.to_vec());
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
