//! Makes up, once a second, for whatever other nodes said that was lost, or died before they could
//! say.

use std::sync::Arc;
use std::time::Duration;

use super::chores::Held;
use crate::App;
use dots_core::room::Command;

const PERIOD: Duration = Duration::from_secs(1);

pub async fn patrol(app: &App) {
    loop {
        tokio::time::sleep(PERIOD).await;
        let mut held = Vec::new();
        for room in app.rooms.all() {
            tokio::task::consume_budget().await;
            // A room that is busy is saving or loading, which tells it as much.
            let Some(mut live) = Held::if_free(&room) else {
                continue;
            };
            held.extend(
                live.ledger
                    .row()
                    .map(|row| (row.id, row.version, Arc::downgrade(&room))),
            );
            super::contain_panic(move || {
                if live.review_company() {
                    tokio::spawn(async move { live.company_changed(Command::Tick).await });
                }
            });
        }

        let Ok(stored) = app
            .store
            .versions(&Vec::from_iter(held.iter().map(|&(id, ..)| id)))
            .await
        else {
            continue;
        };
        for (id, version, room) in held {
            let stored = stored.get(&id).copied().unwrap_or(i64::MAX);
            let Some(room) = room.upgrade().filter(|_| stored > version) else {
                continue;
            };
            tokio::spawn(async move {
                let mut live = Held::wait_for(&room).await;
                if live.ledger.row().is_some_and(|row| row.version < stored) {
                    live.ledger.doubt();
                    live.run(Command::Tick).await.ok();
                }
            });
        }
    }
}
