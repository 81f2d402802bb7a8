//! The settings sheet.

use sycamore::prelude::*;

use super::pickers::{choose, switch};
use crate::app::App;
use crate::browser::{self, Cue};
use crate::model::{Prefs, Table, Theme};
use crate::text;

pub fn view(app: App, table: ReadSignal<Table>) -> View {
    let (locked, classic) = table.with(|table| (Prefs::must_confirm(table.game.grid()), table.classic));
    let confirms =
        create_selector(move || table.with(|table| app.prefs.get().confirms(table, browser::has_touch_screen())));
    let set_confirm = move |on| app.prefs.update(|prefs| prefs.set_confirm(classic, on));
    let confirm_hint = if locked { text::CONFIRM_LOCKED } else { text::CONFIRM_HINT };
    let set_sound = move |on| {
        app.prefs.update(|prefs| prefs.sound = on);
        if on {
            app.sound.play(Cue::Capture);
        }
    };

    let theme = create_signal(app.prefs.get().theme);
    create_effect(on(theme, move || app.prefs.update(|prefs| prefs.theme = theme.get_untracked())));
    let themes = vec![Theme::Auto, Theme::Light, Theme::Dark];
    (
        switch(text::CONFIRM_SWITCH, confirm_hint, confirms, locked, Box::new(set_confirm)),
        switch(
            text::SOUND,
            text::SOUND_HINT,
            create_selector(move || app.prefs.get().sound),
            false,
            Box::new(set_sound),
        ),
        choose(text::THEME, theme, themes, |theme| (text::theme(theme).into(), "")).class("in-a-row"),
    )
        .into()
}
