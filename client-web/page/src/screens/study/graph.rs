//! Who was winning, and by how much, after each line. Solid bars are proven, and hollow ones are
//! estimates.

use dots_ai::study::{Review, Verdict};
use dots_rules::{Seat, Seats};
use sycamore::web::{events as ev, tags};
use web_sys::PointerEvent;

use crate::platform::prelude::*;
use crate::ui::board::{badge, seat_class};
use crate::ui::stepper::{Stepper, across};
use crate::ui::widgets::{block, each, live_attr};

/// In the picture's units, which are stretched to fit.
const BAR_WIDTH: usize = 10;
const TALLEST: i32 = 46;
/// A lead of one box is a win too, and must be easy to see.
const SHORTEST: i32 = 12;

/// The graph, which also moves the stepper when it is tapped or dragged.
pub fn view(
    review: ReadSignal<Review>,
    stepper: Stepper,
    position_aloud: impl Fn() -> String + 'static,
) -> View {
    let count = review.with_untracked(|review| review.verdicts().len());
    let path = move |class: String, outline: Box<dyn Fn(&Review) -> String>| {
        tags::path()
            .class(class)
            .d(live_attr(move || Some(review.with(&outline))))
    };
    let kinds = [Some(Seat::FIRST), Some(Seat::SECOND), None]
        .into_iter()
        .flat_map(|it| [(it, true), (it, false)]);
    let bars = kinds.map(|(winner, proven)| {
        let class = format!(
            "{} {}",
            if proven { "proven" } else { "estimate" },
            winner.map_or("", seat_class)
        );
        path(
            class,
            Box::new(move |review| {
                bars(review, |verdict| {
                    (verdict.winner(), verdict.proven) == (winner, proven)
                })
            }),
        )
    });
    let deciding = |review: &Review| {
        review
            .deciding()
            .map(|mistake| format!("M{} 0h0", centre(mistake.ply)))
    };
    let picture = tags::svg()
        .viewBox(format!("0 -50 {} 100", count * BAR_WIDTH))
        .attr("preserveAspectRatio", "none")
        .attr("aria-hidden", "true")
        .children((
            tags::path()
                .class("axis")
                .d(format!("M0 0h{}", count * BAR_WIDTH)),
            each(bars),
            tags::path().class("cursor").d(live_attr(move || {
                Some(format!("M{} -50v100", centre(stepper.ply.get())))
            })),
            each(["rim", "deciding"].map(|class| {
                path(
                    class.into(),
                    Box::new(move |it| deciding(it).unwrap_or_default()),
                )
            })),
        ));

    let point = move |event: PointerEvent| {
        if event.buttons() == 1 {
            stepper.go((across(&event) * count as f64) as usize);
        }
    };
    let slider = stepper
        .slider()
        .attr("aria-valuetext", live_attr(move || Some(position_aloud())));
    let sides = Seats::TWO
        .iter()
        .map(|seat| block(seat_class(seat), badge(seat, false)));
    let plot = block("plot", (picture, slider))
        .listen(ev::pointerdown, point)
        .listen(ev::pointermove, point);
    block("graph", (block("sides-key", each(sides)), plot)).into()
}

fn centre(ply: usize) -> usize {
    ply * BAR_WIDTH + BAR_WIDTH / 2
}

/// Upwards for the first seat. A tie is a sliver on the axis.
fn bars(review: &Review, is_wanted: impl Fn(Verdict) -> bool) -> String {
    let margin = |verdict: Verdict| i32::from(verdict.margin(Seat::FIRST));
    let widest = review
        .verdicts()
        .iter()
        .flatten()
        .map(|&verdict| margin(verdict).abs())
        .max()
        .unwrap_or(0)
        .max(1);
    let bar = |(ply, verdict): (usize, &Option<Verdict>)| {
        let margin = margin(verdict.filter(|&verdict| is_wanted(verdict))?);
        let height = SHORTEST * margin.signum() + (TALLEST - SHORTEST) * margin / widest;
        let (foot, head) = if margin == 0 { (3, -3) } else { (0, -height) };
        Some(format!(
            "M{} {foot}V{head}h{}V{foot}z",
            ply * BAR_WIDTH + 1,
            BAR_WIDTH - 2
        ))
    };
    review
        .verdicts()
        .iter()
        .enumerate()
        .filter_map(bar)
        .collect()
}
