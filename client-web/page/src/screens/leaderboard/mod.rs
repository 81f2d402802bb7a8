//! The best established players.

use dots_protocol::{ClientMessage, ServerMessage, Standing};
use sycamore::web::tags;

use crate::platform::prelude::*;
use crate::text::{self, browse};
use crate::ui::App;
use crate::ui::frame;
use crate::ui::widgets::{block, each, hint, keyed, proper_name};

/// The table of ratings.
pub fn screen(app: App) -> View {
    let (channel, leaders) = (app.channel(), create_signal(None));
    channel.ask(
        || vec![ClientMessage::Leaderboard {}],
        move |message| {
            if let ServerMessage::Leaderboard { players } = message {
                leaders.set(Some(players));
            }
        },
    );
    let body = (
        hint(browse::leaderboard_hint()),
        keyed(
            move || leaders.get_clone(),
            |leaders| leaders.map(table).into(),
        ),
    );
    frame::online_page(app, text::leaderboard(), channel, body.into())
}

fn table(leaders: Vec<Standing>) -> View {
    if leaders.is_empty() {
        return block("empty", browse::no_leaders()).into();
    }
    let row = |(
        place,
        Standing {
            name,
            rating,
            games,
        },
    ): (u32, Standing)| {
        let cells: [View; 4] = [
            place.to_string().into(),
            proper_name(name).into(),
            rating.to_string().into(),
            games.to_string().into(),
        ];
        tags::tr().children(each(cells.map(|cell| tags::td().children(cell))))
    };
    let head = tags::thead().children(tags::tr().children(each(
        browse::leaderboard_columns().map(|column| tags::th().children(column)),
    )));
    tags::table()
        .class("leaders")
        .children((
            head,
            tags::tbody().children(each((1..).zip(leaders).map(row))),
        ))
        .into()
}
