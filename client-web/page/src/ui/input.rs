//! Makes the main board playable by finger, mouse, keyboard and screen reader.

use std::rc::Rc;

use dots_rules::{Cell, Grid, Line};
use sycamore::web::tags::SvgG;
use sycamore::web::{events as ev, tags};
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, KeyboardEvent, MouseEvent, PointerEvent, TouchEvent};

use super::board::{Decorator, Ownership, Picture, UNIT, margin};
use super::reveal::Reveal;
use super::widgets::{block, classes, fan_out, keyed, live_attr};
use crate::model::Table;
use crate::model::aim::{self, Point};
use crate::platform::prelude::*;
use crate::platform::{self, Timer};
use crate::text;

/// How far a finger may wander, in boxes, before it is sliding.
const WOBBLE: f64 = 0.15;
/// Longer than a double tap, whose second half must press nothing.
const SETTLE_MS: u32 = 600;

/// The line that a player is aiming at, until it is drawn or cancelled.
#[derive(Clone, Copy)]
pub struct Input {
    table: ReadSignal<Table>,
    reveal: Reveal,
    pub confirms: ReadSignal<bool>,
    pub preview: ReadSignal<Option<Line>>,
    pub settling: Signal<bool>,
    settle: Timer,
    /// The line aimed at, with the round and ply it was meant for.
    aim: Signal<Option<(Line, u32, usize)>>,
    /// The line that has the board's one tab stop.
    cursor: Signal<usize>,
    press: Signal<Option<Press>>,
    draw: Signal<Rc<dyn Fn(Line)>>,
}

#[derive(Clone, Copy)]
struct Press {
    at: Point,
    line: Option<Line>,
}

impl Input {
    /// `draw` is given each line that the player settles on.
    pub fn new(
        table: ReadSignal<Table>,
        reveal: Reveal,
        confirms: ReadSignal<bool>,
        draw: Rc<dyn Fn(Line)>,
    ) -> Self {
        let aim = create_signal(None::<(Line, u32, usize)>);
        let preview = create_selector(move || {
            let (line, id, ply) = aim.get()?;
            table.with(|table| {
                (table.can_move() && (table.id, table.game.ply()) == (id, ply)).then_some(line)
            })
        });
        Self {
            table,
            reveal,
            confirms,
            preview,
            settling: create_signal(false),
            settle: Timer::new(),
            aim,
            cursor: create_signal(0),
            press: create_signal(None),
            draw: create_signal(draw),
        }
    }

    /// What the board shows, with the preview.
    pub fn picture(self) -> Picture {
        Picture {
            table: self.table,
            shown: *self.reveal.shown,
            preview: self.preview,
        }
    }

    /// Drops the preview.
    pub fn cancel(self) {
        self.aim.set(None);
    }

    /// Draws the previewed line, if there is one.
    pub fn confirm(self) {
        let Some(line) = self.preview.get() else {
            return;
        };
        self.draw.get_clone()(line);
        self.cancel();
        self.reveal.catch_up();
    }

    /// Keeps buttons that have just appeared from taking a tap that was meant for what they
    /// replaced.
    pub fn hold_new_buttons(self) {
        self.settling.set(true);
        self.settle.set(SETTLE_MS, move || self.settling.set(false));
    }

    /// Gives the keyboard's focus to the board.
    pub fn focus_board(self) {
        platform::focus("[data-line][tabindex='0']");
    }

    /// Previews an open line. A drawn one changes nothing at all.
    fn point_at(self, line: Line) {
        let open = |table: &Table| table.can_move() && !table.game.board().is_drawn(line);
        if let Some(aim) = self
            .table
            .with(|table| open(table).then(|| (line, table.id, table.game.ply())))
        {
            self.reveal.catch_up();
            self.aim.set(Some(aim));
            self.cursor.set(line.index());
        }
    }

    fn grid(self) -> Grid {
        self.table.with(|table| table.game.grid())
    }

    /// The picture is centred in its element, and as large as fits.
    fn locate(self, event: &MouseEvent) -> Option<Point> {
        let frame = event
            .current_target()?
            .unchecked_into::<Element>()
            .first_element_child()?
            .get_bounding_client_rect();
        let (cols, rows) = (f64::from(self.grid().cols()), f64::from(self.grid().rows()));
        let margins = f64::from(2 * margin(self.grid())) / f64::from(UNIT);
        let scale = (frame.width() / (cols + margins)).min(frame.height() / (rows + margins));
        Some(Point {
            x: (f64::from(event.client_x()) - frame.x() - frame.width() / 2.0) / scale + cols / 2.0,
            y: (f64::from(event.client_y()) - frame.y() - frame.height() / 2.0) / scale
                + rows / 2.0,
        })
    }

    fn pointer_down(self, event: PointerEvent) {
        // A second finger is a pinch.
        let Some(at) = self
            .locate(&event)
            .filter(|_| event.is_primary() && event.button() == 0)
        else {
            return self.abandon_press();
        };
        let line = aim::line_at(self.grid(), at);
        match line {
            Some(line) => self.point_at(line),
            None => self.cancel(),
        }
        self.press.set(Some(Press {
            at,
            line: line.filter(|_| line == self.preview.get()),
        }));
    }

    fn pointer_move(self, event: PointerEvent) {
        let Some(at) = self.locate(&event).filter(|_| event.is_primary()) else {
            return;
        };
        let line = aim::line_at(self.grid(), at);
        match (self.press.get(), line) {
            (Some(press), Some(line)) if press.at.distance(at) > WOBBLE => self.point_at(line),
            // Where a click draws at once, hovering is the preview.
            (None, _) if event.pointer_type() == "mouse" && !self.confirms.get() => {
                if let Some(line) = line {
                    self.point_at(line);
                }
                if self.preview.get() != line {
                    self.cancel();
                }
            }
            _ => {}
        }
    }

    fn pointer_up(self, event: PointerEvent) {
        let Some(press) = self.press.take_silent().filter(|_| !self.confirms.get()) else {
            return;
        };
        let stayed = |at: Point| {
            press.at.distance(at) <= WOBBLE || aim::line_at(self.grid(), at) == press.line
        };
        if press.line == self.preview.get() && self.locate(&event).is_some_and(stayed) {
            self.confirm();
        } else {
            self.cancel();
        }
    }

    fn abandon_press(self) {
        self.press.set(None);
        if !self.confirms.get() {
            self.cancel();
        }
    }

    fn line_of(self, event: &Event) -> Option<Line> {
        let number = platform::closest(event, "[data-line]")?.get_attribute("data-line")?;
        self.grid().line(number.parse().ok()?).ok()
    }

    /// Enter, Space, or a screen reader's click.
    fn activate(self, line: Line) {
        self.point_at(line);
        if self.preview.get() == Some(line) {
            if self.confirms.get() {
                platform::focus("#confirm");
            } else {
                self.confirm();
            }
        }
    }

    fn key_down(self, event: KeyboardEvent) {
        let plain = !(event.alt_key() || event.ctrl_key() || event.meta_key());
        let Some(line) = self.line_of(&event).filter(|_| plain) else {
            return;
        };
        let walk = |right, down| {
            self.cursor
                .set(aim::step(self.grid(), line, right, down).index());
            self.focus_board();
        };
        match event.key().as_str() {
            "ArrowLeft" => walk(-1, 0),
            "ArrowRight" => walk(1, 0),
            "ArrowUp" => walk(0, -1),
            "ArrowDown" => walk(0, 1),
            "Enter" | " " if event.repeat() => {}
            "Enter" | " " => self.activate(line),
            "Escape" => self.cancel(),
            _ => return,
        }
        event.prevent_default();
    }

    /// `notes` adds the screen's own marks to the board.
    pub fn view(self, notes: Rc<dyn Decorator>) -> View {
        platform::on_window("pointerdown", move |event| {
            if platform::closest(event, ".surface, .dock button").is_none() {
                self.cancel();
            }
        });
        let board = keyed(
            move || self.grid(),
            move |grid| {
                self.cursor.set_silent(0);
                let board = self
                    .picture()
                    .draw(grid, Some(&Controls::new(self, grid, notes.clone())))
                    .attr("role", "group")
                    .attr("aria-label", text::board(grid));
                board.attr("aria-describedby", "keys").into()
            },
        );
        tags::div()
            .class(classes(move || {
                [
                    ("surface", true),
                    ("playable", self.table.with(Table::can_move)),
                ]
            }))
            .listen(ev::pointerdown, move |event| self.pointer_down(event))
            .listen(ev::pointermove, move |event| self.pointer_move(event))
            .listen(ev::pointerup, move |event| self.pointer_up(event))
            .listen(ev::pointercancel, move |_| self.abandon_press())
            .listen(ev::pointerleave, move |_| self.abandon_press())
            .listen(ev::touchend, spare_the_click)
            .listen(ev::keydown, move |event| self.key_down(event))
            .listen(ev::click, move |event: MouseEvent| {
                // A click that no pointer made is a screen reader's.
                if event.detail() == 0
                    && let Some(line) = self.line_of(&event)
                {
                    self.activate(line);
                }
            })
            .children((board, block("", text::keys()).id("keys").hidden(true)))
            .into()
    }
}

/// The mouse events that a browser makes up after a touch are of no use here, and hold up the next
/// frame.
pub fn spare_the_click(event: TouchEvent) {
    if event.cancelable() {
        event.prevent_default();
    }
}

/// Makes each line a button, with one tab stop among them, and names lines and boxes for screen
/// readers.
struct Controls {
    table: ReadSignal<Table>,
    grid: Grid,
    /// By line: what drawing it would do.
    states: Vec<ReadSignal<&'static str>>,
    tab_indexes: Vec<ReadSignal<&'static str>>,
    notes: Rc<dyn Decorator>,
}

impl Controls {
    fn new(Input { table, cursor, .. }: Input, grid: Grid, notes: Rc<dyn Decorator>) -> Self {
        let states = fan_out(grid.line_count(), move || {
            let board = table.with(|table| *table.game.board());
            board
                .grid()
                .lines()
                .map(|line| text::line_state(&board, line))
                .collect()
        });
        let tab_indexes = fan_out(grid.line_count(), move || {
            let mut indexes = vec!["-1"; Grid::MAX_LINES];
            indexes[cursor.get()] = "0";
            indexes
        });
        Self {
            table,
            grid,
            states,
            tab_indexes,
            notes,
        }
    }
}

impl Decorator for Controls {
    fn line(&self, element: SvgG, line: Line) -> SvgG {
        let (grid, state, tab_index) = (
            self.grid,
            self.states[line.index()],
            self.tab_indexes[line.index()],
        );
        let notes = self.notes.clone();
        self.notes
            .line(element, line)
            .attr("role", "button")
            .attr(
                "aria-label",
                live_attr(move || Some(text::line(grid, line, state.get()) + &notes.aloud(line))),
            )
            .tabindex(live_attr(move || Some(tab_index.get())))
    }

    fn cell(&self, element: SvgG, cell: Cell, ownership: ReadSignal<Option<Ownership>>) -> SvgG {
        let table = self.table;
        let label = move |ownership: Ownership| {
            table.with_untracked(|table| text::owned_box(table, cell, ownership.owner))
        };
        self.notes
            .cell(element, cell, ownership)
            .attr("role", live_attr(move || ownership.get().map(|_| "img")))
            .attr("aria-label", live_attr(move || ownership.get().map(label)))
    }
}
