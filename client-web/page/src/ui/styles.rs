//! Style sheets that only some screens need. Each travels with the code that uses it, and applies
//! while that screen is shown. The others are in the HTML.

use sycamore::web::tags;

use crate::platform::prelude::*;

/// Lists, thumbnails and the stepper.
pub const LISTS: &str = include_str!("../../../styles/screens/lists.css");
/// Review, analysis and lessons.
pub const STUDY: &str = include_str!("../../../styles/screens/study.css");
/// An event's pages.
pub const EVENT: &str = include_str!("../../../styles/screens/event.css");
/// An event's projector.
pub const PROJECTOR: &str = include_str!("../../../styles/screens/projector.css");

/// All of them. The security policy allows no other.
pub const SCREEN_STYLES: [&str; 4] = [LISTS, STUDY, EVENT, PROJECTOR];

/// A screen, under these style sheets.
pub fn styled(sheets: &[&'static str], screen: View) -> View {
    let mut parts = Vec::new();
    for &sheet in sheets {
        parts.push(View::from(
            tags::style().attr("translate", "no").children(sheet),
        ));
    }
    parts.push(screen);
    parts.into()
}
