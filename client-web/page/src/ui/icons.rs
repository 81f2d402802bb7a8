//! Line drawings on a 24 by 24 square.

use sycamore::web::tags;

use crate::platform::prelude::*;

/// An outline, as SVG path data.
#[derive(Clone, Copy)]
pub struct Icon(&'static str);

/// A light bulb.
pub const BULB: Icon = Icon("M9.5 21h5M9 17v-2a6.5 6.5 0 1 1 6 0v2z");
/// A line chart.
pub const CHART: Icon = Icon("M4 4v16h16M8 15l4-6 3 3 5-6");
/// A small arrowhead, pointing down.
pub const CHEVRON: Icon = Icon("M7 10l5 5 5-5");
/// A cross.
pub const CLOSE: Icon = Icon("M6 6l12 12M18 6L6 18");
/// A trophy.
pub const CUP: Icon =
    Icon("M7 4h10v5a5 5 0 0 1-10 0zM7 6H3.5q0 5 4 5M17 6h3.5q0 5-4 5M12 14v6M8 20h8");
/// Four corners.
pub const EXPAND: Icon = Icon("M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5");
/// An eye.
pub const EYE: Icon = Icon("M2 12q10-14 20 0q-10 14-20 0zM12 9.5a2.5 2.5 0 1 0 .01 0");
/// A flag.
pub const FLAG: Icon = Icon("M6 21V4h12l-3 4.5 3 4.5H6");
/// A person with a plus sign.
pub const FRIEND: Icon = Icon("M9 4.5a3.5 3.5 0 1 0 .01 0M2.5 20q0-5 6.5-5t6.5 5M19 7v6M16 10h6");
/// A globe.
pub const GLOBE: Icon = Icon("M12 3a9 9 0 1 0 .01 0M3 12h18M12 3q-7 9 0 18 7-9 0-18");
/// A number sign.
pub const HASH: Icon = Icon("M10 4L8 20M16 4l-2 16M4.5 9h16M3.5 15h16");
/// A question mark.
pub const HELP: Icon = Icon("M8.5 9a3.5 3.5 0 1 1 5 3.2Q12 13 12 14.5M12 18.5h.01");
/// A house.
pub const HOME: Icon = Icon("M4 11l8-7 8 7v9h-5.5v-5h-5v5H4z");
/// An arrowhead against a bar on the left.
pub const FIRST: Icon = Icon("M6 6v12M18 6l-7 6 7 6");
/// An arrowhead, pointing left.
pub const PREVIOUS: Icon = Icon("M15 6l-7 6 7 6");
/// A magnifying glass.
pub const LENS: Icon = Icon("M10.5 4a6.5 6.5 0 1 0 .01 0M15.5 15.5L21 21");
/// An arrowhead, pointing right.
pub const NEXT: Icon = Icon("M9 6l7 6-7 6");
/// An arrowhead against a bar on the right.
pub const LAST: Icon = Icon("M18 6v12M6 6l7 6-7 6");
/// An arrow down to a line.
pub const DOWNLOAD: Icon = Icon("M12 4v11M7 10l5 5 5-5M5 20h14");
/// A triangle.
pub const PLAY: Icon = Icon("M8 5l11 7-11 7z");
/// Two arrows that pass each other.
pub const SEATS: Icon = Icon("M4 8h14l-4-4M20 16H6l4 4");
/// A smiling face.
pub const SMILE: Icon = Icon("M12 3a9 9 0 1 0 .01 0M8.5 14q3.5 4 7 0M9 9.5v.5M15 9.5v.5");
/// An arrow in a circle.
pub const RESTART: Icon = Icon("M19.5 12a7.5 7.5 0 1 1-2.5-5.6L19.5 9M19.5 4v5h-5");
/// Two sliders.
pub const SLIDERS: Icon = Icon("M4 8h16M4 16h16M9 5v6M15 13v6");
/// An arrow that turns back.
pub const UNDO: Icon = Icon("M9 4L4 9l5 5M4 9h10a5.5 5.5 0 0 1 0 11h-3");

/// Draws an icon, hidden from screen readers.
pub fn icon(Icon(outline): Icon) -> View {
    let svg = tags::svg()
        .class("icon")
        .viewBox("0 0 24 24")
        .attr("aria-hidden", "true");
    svg.children(tags::path().d(outline)).into()
}

/// Four dots round a box that is about to be closed.
pub fn logo() -> View {
    let parts = [
        ("fill", "M5 5h14v14H5z"),
        ("sides", "M19 5H5v14h14"),
        ("dots", "M5 5h0M19 5h0M5 19h0M19 19h0"),
    ];
    let svg = tags::svg()
        .class("logo")
        .viewBox("0 0 24 24")
        .attr("aria-hidden", "true");
    svg.children(super::widgets::each(
        parts.map(|(class, outline)| tags::path().class(class).d(outline)),
    ))
    .into()
}
