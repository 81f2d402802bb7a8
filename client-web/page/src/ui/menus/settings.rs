//! The settings sheet.

use crate::model::{Prefs, Table, Theme};
use crate::platform::prelude::*;
use crate::platform::{self, Cue};
use crate::text;
use crate::ui::App;
use crate::ui::pickers::{choose, switch};

/// Confirmation depends on the board, so it is offered only where there is one.
pub fn view(app: App, table: Option<ReadSignal<Table>>) -> View {
    let set_sound = move |on| {
        app.prefs.update(|prefs| prefs.sound = on);
        app.play(Cue::Capture);
    };

    let theme = create_signal(app.prefs.get().theme);
    create_effect(on(theme, move || {
        app.prefs
            .update(|prefs| prefs.theme = theme.get_untracked());
    }));
    let themes = vec![Theme::Auto, Theme::Light, Theme::Dark];
    (
        table.map(|table| confirm_switch(app, table)),
        switch(
            text::sound(),
            text::sound_hint(),
            create_selector(move || app.prefs.get().sound),
            false,
            Box::new(set_sound),
        ),
        choose(text::theme_label(), theme, themes, |theme| {
            (text::theme(theme).into(), String::new())
        })
        .class("in-a-row"),
    )
        .into()
}

fn confirm_switch(app: App, table: ReadSignal<Table>) -> View {
    let (locked, classic) =
        table.with(|table| (Prefs::must_confirm(table.game.grid()), table.classic));
    let confirms = create_selector(move || {
        table.with(|table| {
            app.prefs
                .get()
                .confirms(table, platform::has_touch_screen())
        })
    });
    let hint = if locked {
        text::confirm_locked()
    } else {
        text::confirm_hint()
    };
    switch(
        text::confirm_switch(),
        hint,
        confirms,
        locked,
        Box::new(move |on| app.prefs.update(|prefs| prefs.set_confirm(classic, on))),
    )
}
