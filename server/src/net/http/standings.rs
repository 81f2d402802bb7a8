//! An event's standings as a file for spreadsheets.

use axum::http::header::{CACHE_CONTROL, CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use csv::{QuoteStyle, Terminator, WriterBuilder};
use dots_protocol::EntrantView;
use dots_text::standings;

use crate::events::Snapshot;

/// Without it, Excel reads the file in the computer's own code page.
const BYTE_ORDER_MARK: &str = "\u{feff}";

/// The standings as a CSV attachment.
pub fn download(snapshot: &Snapshot) -> Response {
    let headers = [
        (CONTENT_TYPE, "text/csv; charset=utf-8".into()),
        (
            CONTENT_DISPOSITION,
            format!(
                "attachment; filename=\"standings-{}.csv\"",
                snapshot.view.code
            ),
        ),
        (CACHE_CONTROL, "no-store".to_owned()),
    ];
    (
        headers,
        table(&snapshot.standings.rows).expect("a vector takes any length"),
    )
        .into_response()
}

/// The name comes first, so that its quotes hold even in a spreadsheet that splits rows at
/// semicolons.
fn table(lines: &[EntrantView]) -> anyhow::Result<Vec<u8>> {
    let mut file = WriterBuilder::new()
        .quote_style(QuoteStyle::NonNumeric)
        .terminator(Terminator::CRLF)
        .from_writer(Vec::from(BYTE_ORDER_MARK));
    file.write_record([
        standings::name(),
        standings::place(),
        standings::points(),
        standings::games(),
        standings::wins(),
        standings::ties(),
        standings::losses(),
        standings::boxes(),
    ])?;
    for &EntrantView {
        ref name,
        place,
        points,
        wins,
        ties,
        losses,
        boxes,
        ..
    } in lines
    {
        let games = wins + ties + losses;
        // As on the page, nobody has a place until a game of theirs has counted.
        let place = (games > 0).then_some(place);
        file.serialize((
            as_text(name),
            place,
            points,
            games,
            wins,
            ties,
            losses,
            boxes,
        ))?;
    }
    Ok(file.into_inner()?)
}

/// An apostrophe keeps a spreadsheet from reading a name as a formula, a number or a truth value.
fn as_text(name: &str) -> String {
    let is_plain =
        name.starts_with(char::is_alphabetic) && name.to_lowercase().parse::<bool>().is_err();
    if is_plain {
        name.into()
    } else {
        format!("'{name}")
    }
}
