//! Acts on the deadlines of what nobody is attached to: rooms, events, and guests who never came
//! back.

use std::collections::HashMap;
use std::fmt::Display;
use std::hash::Hash;
use std::sync::Arc;
use std::time::Duration;

use dots_protocol::{EventCode, Refusal};
use futures::future::join_all;
use tokio::time::{Instant, sleep};

use crate::base::logs::log_allowed;
use crate::cluster::{Answer, Question};
use crate::player::{self};
use crate::store::{Guest, Write};
use crate::{App, hosting, live};
use dots_core::player::PlayerId;
use dots_core::time::Moment;

const PERIOD: Duration = Duration::from_secs(1);
const TIDY_PERIOD: Duration = Duration::from_secs(60);
/// Few enough that the moves which share their commit are hardly held up.
const AT_ONCE: usize = 64;
/// How long a room or event that could not be swept is left alone.
const RETRY_AFTER: Duration = Duration::from_secs(10);

/// Rooms, events and players each have a loop of their own, so that none waits for another.
pub async fn run(app: &Arc<App>) {
    tokio::join!(
        run_rooms(app),
        run_events(app),
        run_players(app),
        tidy_limits(app)
    );
}

/// Waits until this node is the one that sweeps.
async fn until_leader(app: &App) {
    while app
        .cluster
        .as_ref()
        .is_some_and(|cluster| !cluster.bus.is_up() || cluster.eldest() != cluster.bus.node)
    {
        sleep(PERIOD).await;
    }
}

async fn run_rooms(app: &Arc<App>) {
    let mut rooms = Sweep::new("room");
    loop {
        until_leader(app).await;
        let due = app
            .store
            .rooms_due(app.clock.now())
            .await
            .unwrap_or_default();
        rooms
            .visit(app, due, |app, code| async move {
                live::sweep(&app, code).await
            })
            .await;
        sleep(PERIOD).await;
    }
}

async fn run_events(app: &Arc<App>) {
    let mut events = Sweep::new("event");
    loop {
        until_leader(app).await;
        let expired = app
            .store
            .events_expired(app.clock.now())
            .await
            .unwrap_or_default();
        events.visit(app, expired, delete_event).await;
        let due = app
            .store
            .events_due(app.clock.now())
            .await
            .unwrap_or_default();
        events.visit(app, due, wake_event).await;
        sleep(PERIOD).await;
    }
}

async fn run_players(app: &Arc<App>) {
    loop {
        until_leader(app).await;
        for (id, is_erased) in app.store.pending_removals().await.unwrap_or_default() {
            // What fails stays pending, and is tried again.
            tokio::spawn(finish_removal(app.clone(), id, is_erased))
                .await
                .ok();
        }
        if sweep_guests(app).await < AT_ONCE / 2 {
            sleep(PERIOD).await;
        }
    }
}

async fn tidy_limits(app: &App) {
    loop {
        sleep(TIDY_PERIOD).await;
        app.limits.tidy();
    }
}

/// Visits rooms or events so that one which fails, or panics, holds up no other.
struct Sweep<Code> {
    kind: &'static str,
    failed_at: HashMap<Code, Instant>,
}

impl<Code: Copy + Eq + Hash + Display> Sweep<Code> {
    fn new(kind: &'static str) -> Self {
        Self {
            kind,
            failed_at: HashMap::new(),
        }
    }

    async fn visit<Work>(
        &mut self,
        app: &Arc<App>,
        mut codes: Vec<Code>,
        work: impl Fn(Arc<App>, Code) -> Work,
    ) where
        Work: Future<Output = Result<(), Refusal>> + Send + 'static,
    {
        self.failed_at.retain(|_, at| at.elapsed() < RETRY_AFTER);
        codes.retain(|code| !self.failed_at.contains_key(code));
        for codes in codes.chunks(AT_ONCE) {
            // A task for each, since a panic ends only its own task.
            let outcomes = join_all(
                codes
                    .iter()
                    .map(|&code| tokio::spawn(work(app.clone(), code))),
            )
            .await;
            for (&code, outcome) in codes.iter().zip(outcomes) {
                let cause = match outcome {
                    Ok(Ok(())) => continue,
                    // In an outage all of them fail, and all are due again as soon as it ends.
                    Ok(Err(_)) if !app.is_ready() => return,
                    Ok(Err(refusal)) => refusal.message,
                    Err(panic) => panic.to_string(),
                };
                self.failed_at.insert(code, Instant::now());
                if log_allowed("sweep") {
                    tracing::warn!(row = %format_args!("{} {code}", self.kind), cause, "cannot act on a deadline");
                }
            }
        }
    }
}

async fn delete_event(app: Arc<App>, code: EventCode) -> Result<(), Refusal> {
    // Read first, so that a damaged event is set aside, and one from a newer release is left alone.
    match app.store.event(code).await? {
        Some(_) => hosting::close(&app, code).await,
        None => Ok(()),
    }
}

async fn wake_event(app: Arc<App>, code: EventCode) -> Result<(), Refusal> {
    let Some(row) = app.store.event(code).await? else {
        return Ok(());
    };
    let at = row.event.wake_at();
    if at.is_some_and(|at| at <= app.clock.now()) {
        return hosting::sweep(&app, code).await;
    }
    app.store
        .write(Write::EventWakeAt {
            code,
            version: row.version,
            at,
        })
        .await?;
    Ok(())
}

/// Takes an erased or banned player out of the rooms and events that a restore has brought back.
async fn finish_removal(app: Arc<App>, id: PlayerId, is_erased: bool) -> Result<(), Refusal> {
    if is_erased {
        player::erase(app.clone(), id).await?;
    } else {
        player::unseat(&app, id).await?;
    }
    app.store.write(Write::Removed(id)).await?;
    Ok(())
}

/// Returns how many were dealt with.
async fn sweep_guests(app: &App) -> usize {
    let now = app.clock.now();
    let long_ago = Moment(now.0 - (Moment(0) + app.settings.guest_lifetime).0);
    let due = app
        .store
        .guests_unseen_since(long_ago, AT_ONCE)
        .await
        .unwrap_or_default();
    let Some(here) = signed_in(app, due.iter().map(|guest| guest.id).collect()).await else {
        return 0;
    };
    let fate = |Guest {
                    id,
                    seen_at,
                    on_record,
                    has_rooms,
                }| {
        if on_record || has_rooms || here.contains(&id) {
            Write::Seen(id, (!on_record).then_some(now))
        } else {
            Write::ForgetGuest(id, seen_at)
        }
    };
    join_all(due.into_iter().map(|guest| app.store.write(fate(guest))))
        .await
        .iter()
        .flatten()
        .count()
}

/// Those of them who have a socket on any node. None unless every node has said.
async fn signed_in(app: &App, ids: Vec<PlayerId>) -> Option<Vec<PlayerId>> {
    let mut found = app.signed_in.among(ids.clone());
    if let Some(cluster) = app.cluster.as_ref().filter(|_| !ids.is_empty()) {
        let answers = cluster.ask(Question::SignedIn(ids)).await;
        (cluster.hears_everyone() && answers.len() + 1 >= cluster.node_count()).then_some(())?;
        for answer in answers {
            let Answer::SignedIn(theirs) = answer else {
                return None;
            };
            found.extend(theirs);
        }
    }
    Some(found)
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use super::*;
    use crate::{Server, Settings};

    #[tokio::test]
    async fn a_panic_ends_only_its_own_visit_and_is_not_repeated_at_once() {
        let folder = tempfile::tempdir().unwrap();
        let settings = Settings {
            listen: ([127, 0, 0, 1], 0).into(),
            data_dir: folder.path().into(),
            ..Settings::default()
        };
        let app = Server::bind(settings).await.unwrap().app;
        let (mut sweep, visited) = (Sweep::new("room"), Mutex::new(Vec::new()));
        let work = |_, code: u8| {
            visited.lock().unwrap().push(code);
            async move {
                if code == 2 {
                    panic!("a bug in one room")
                } else {
                    Ok(())
                }
            }
        };
        sweep.visit(&app, vec![1, 2, 3], &work).await;
        sweep.visit(&app, vec![1, 2, 3], &work).await;
        assert_eq!(*visited.lock().unwrap(), [1, 2, 3, 1, 3]);
    }
}
