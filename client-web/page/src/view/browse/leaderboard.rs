//! The best established players.

use dots_protocol::{ClientMessage, ServerMessage, Standing};
use sycamore::prelude::*;
use sycamore::web::{GlobalProps, tags};

use super::page;
use crate::app::App;
use crate::browser::Link;
use crate::text::{self, browse};
use crate::view::widgets::{block, each, hint, keyed, proper_name};

pub fn screen(app: App) -> View {
    let (link, leaders) = (Link::new(app.identity), create_signal(None));
    link.open(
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
    page(app, text::leaderboard(), link, body.into())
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
