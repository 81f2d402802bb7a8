//! Acts on the deadlines of what nobody is attached to: rooms, events, and guests who never came back.

use std::sync::Arc;
use std::time::Duration;

use futures::future::join_all;
use tokio::time::{Instant, sleep};

use crate::clock::Moment;
use crate::cluster::{Answer, Question};
use crate::player::PlayerId;
use crate::store::{Guest, Write};
use crate::{App, hosting, live};

const PERIOD: Duration = Duration::from_secs(1);
const TIDY_PERIOD: Duration = Duration::from_secs(60);
/// Few enough that the moves which share their commit are hardly held up.
const AT_ONCE: usize = 64;

pub async fn run(app: &Arc<App>) {
    let mut tidied = Instant::now();
    loop {
        let is_ours = app.cluster.as_ref().is_none_or(|cluster| cluster.eldest() == cluster.bus.node);
        let swept =
            if is_ours { [sweep_rooms(app).await, sweep_events(app).await, sweep_guests(app).await] } else { [0; 3] };
        if tidied.elapsed() >= TIDY_PERIOD {
            tidied = Instant::now();
            app.limits.tidy();
        }
        if swept.iter().all(|&count| count < AT_ONCE / 2) {
            sleep(PERIOD).await;
        }
    }
}

/// Returns how many were dealt with.
async fn sweep_rooms(app: &Arc<App>) -> usize {
    let due = app.store.rooms_due(app.clock.now(), AT_ONCE).await.unwrap_or_default();
    join_all(due.into_iter().map(|code| live::sweep(app, code))).await.iter().flatten().count()
}

async fn sweep_events(app: &Arc<App>) -> usize {
    let expired = app.store.events_expired(app.clock.now(), AT_ONCE).await.unwrap_or_default();
    join_all(expired.into_iter().map(|code| hosting::close(app, code))).await.iter().flatten().count()
}

async fn sweep_guests(app: &App) -> usize {
    let now = app.clock.now();
    let long_ago = Moment(now.0 - (Moment(0) + app.settings.guest_lifetime).0);
    let due = app.store.guests_unseen_since(long_ago, AT_ONCE).await.unwrap_or_default();
    let Some(here) = signed_in(app, due.iter().map(|guest| guest.id).collect()).await else { return 0 };
    let fate = |Guest { id, seen_at, on_record, has_rooms }| {
        if on_record || has_rooms || here.contains(&id) {
            Write::Seen(id, (!on_record).then_some(now))
        } else {
            Write::ForgetGuest(id, seen_at)
        }
    };
    join_all(due.into_iter().map(|guest| app.store.write(fate(guest)))).await.iter().flatten().count()
}

/// Those of them who have a socket on any node. None unless every node has said.
async fn signed_in(app: &App, ids: Vec<PlayerId>) -> Option<Vec<PlayerId>> {
    let mut found = app.signed_in.among(ids.clone());
    if let Some(cluster) = app.cluster.as_ref().filter(|_| !ids.is_empty()) {
        let answers = cluster.ask(Question::SignedIn(ids)).await;
        (cluster.hears_everyone() && answers.len() + 1 >= cluster.node_count()).then_some(())?;
        for answer in answers {
            let Answer::SignedIn(theirs) = answer else { return None };
            found.extend(theirs);
        }
    }
    Some(found)
}
