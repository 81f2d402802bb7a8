//! Acts on the deadlines of what nobody is connected to: rooms, events, and guests who never came
//! back. In a cluster, only the leader does this.

use std::collections::HashMap;
use std::fmt::Display;
use std::hash::Hash;
use std::sync::Arc;
use std::time::Duration;

use dots_core::player::PlayerId;
use dots_core::time::Moment;
use dots_protocol::{EventCode, Refusal};
use futures::future::join_all;
use tokio::time::{Instant, sleep};

use crate::base::logs::log_allowed;
use crate::cluster::{Answer, Cluster, Question};
use crate::net::Services;
use crate::store::Write;

const SWEEP_EVERY: Duration = Duration::from_secs(1);
const FORGET_ADDRESSES_EVERY: Duration = Duration::from_secs(60);
/// Few enough that the moves which share their commit are hardly held up.
const BATCH_SIZE: usize = 64;
/// How long a room or event that could not be swept is left alone.
const RETRY_AFTER: Duration = Duration::from_secs(10);

/// Rooms, events and players each have a loop of their own, so that none waits for another.
pub async fn run(services: &Arc<Services>) {
    let forget_addresses = async {
        loop {
            sleep(FORGET_ADDRESSES_EVERY).await;
            services.limits.forget_idle_addresses();
        }
    };
    tokio::join!(
        sweep_rooms(services),
        sweep_events(services),
        sweep_players(services),
        forget_addresses
    );
}

async fn wait_until_leader(cluster: &Cluster) {
    while !cluster.is_connected() || cluster.leader() != cluster.id() {
        sleep(SWEEP_EVERY).await;
    }
}

async fn sweep_rooms(services: &Services) {
    let Services {
        store,
        cluster,
        clock,
        health,
        rooms,
        ..
    } = services;
    let mut sweep = Sweep::new("room", || health.is_ready());
    loop {
        wait_until_leader(cluster).await;
        let due = store.rooms_due(clock.now()).await.unwrap_or_default();
        let wake = |code| {
            let rooms = rooms.clone();
            async move { rooms.sweep(code).await }
        };
        sweep.visit(due, wake).await;
        sleep(SWEEP_EVERY).await;
    }
}

async fn sweep_events(services: &Arc<Services>) {
    let Services {
        store,
        cluster,
        clock,
        health,
        ..
    } = &**services;
    let mut sweep = Sweep::new("event", || health.is_ready());
    loop {
        wait_until_leader(cluster).await;
        let expired = store.events_expired(clock.now()).await.unwrap_or_default();
        sweep
            .visit(expired, |code| delete_event(services.clone(), code))
            .await;
        let due = store.events_due(clock.now()).await.unwrap_or_default();
        sweep
            .visit(due, |code| wake_event(services.clone(), code))
            .await;
        sleep(SWEEP_EVERY).await;
    }
}

async fn sweep_players(services: &Arc<Services>) {
    loop {
        wait_until_leader(&services.cluster).await;
        for (id, is_erased) in services.store.pending_removals().await.unwrap_or_default() {
            // A task, so that a panic ends only that. What fails stays pending, and is tried again.
            tokio::spawn(finish_removal(services.clone(), id, is_erased))
                .await
                .ok();
        }
        let may_be_more = sweep_guests(services).await >= BATCH_SIZE / 2;
        if !may_be_more {
            sleep(SWEEP_EVERY).await;
        }
    }
}

/// Visits rooms or events so that one which fails, or panics, holds up no other.
struct Sweep<Code, IsReady> {
    /// For the log.
    kind: &'static str,
    /// Whether the node can save.
    is_ready: IsReady,
    failed_at: HashMap<Code, Instant>,
}

impl<Code: Copy + Eq + Hash + Display, IsReady: Fn() -> bool> Sweep<Code, IsReady> {
    fn new(kind: &'static str, is_ready: IsReady) -> Self {
        Self {
            kind,
            is_ready,
            failed_at: HashMap::new(),
        }
    }

    async fn visit<Work>(&mut self, mut codes: Vec<Code>, work: impl Fn(Code) -> Work)
    where
        Work: Future<Output = Result<(), Refusal>> + Send + 'static,
    {
        self.failed_at.retain(|_, at| at.elapsed() < RETRY_AFTER);
        codes.retain(|code| !self.failed_at.contains_key(code));
        for batch in codes.chunks(BATCH_SIZE) {
            // A task for each, since a panic ends only its own task.
            let outcomes = join_all(batch.iter().map(|&code| tokio::spawn(work(code)))).await;
            for (&code, outcome) in batch.iter().zip(outcomes) {
                let cause = match outcome {
                    Ok(Ok(())) => continue,
                    // In an outage all of them fail, and all are due again as soon as it ends.
                    Ok(Err(_)) if !(self.is_ready)() => return,
                    Ok(Err(refusal)) => refusal.message,
                    Err(panic) => panic.to_string(),
                };
                self.failed_at.insert(code, Instant::now());
                if log_allowed("sweep") {
                    let row = format!("{} {code}", self.kind);
                    tracing::warn!(%row, cause, "cannot act on a deadline");
                }
            }
        }
    }
}

async fn delete_event(services: Arc<Services>, code: EventCode) -> Result<(), Refusal> {
    // Read first, so that a damaged event is set aside, and one from a newer release is left alone.
    match services.store.event(code).await? {
        Some(_) => services.events.delete(code).await,
        None => Ok(()),
    }
}

async fn wake_event(services: Arc<Services>, code: EventCode) -> Result<(), Refusal> {
    let Some(row) = services.store.event(code).await? else {
        return Ok(());
    };
    let at = row.event.wake_at();
    if at.is_some_and(|at| at <= services.clock.now()) {
        return services.events.sweep(code).await;
    }
    // An older release has saved it, without its deadline.
    services
        .store
        .write(Write::EventWakeAt {
            code,
            version: row.version,
            at,
        })
        .await?;
    Ok(())
}

/// Takes an erased or banned player out of the rooms and events that a restore has brought back.
async fn finish_removal(
    services: Arc<Services>,
    id: PlayerId,
    is_erased: bool,
) -> Result<(), Refusal> {
    if is_erased {
        services.removal.erase(id).await?;
    } else {
        services.removal.remove_from_games(id).await?;
    }
    services.store.write(Write::FinishRemoval(id)).await?;
    Ok(())
}

/// Deletes a batch of guests who have long been away and left nothing behind. Returns how many
/// guests it dealt with.
async fn sweep_guests(services: &Services) -> usize {
    let now = services.clock.now();
    let lifetime_ms = services.settings.guest_lifetime.as_millis() as i64;
    let due = services
        .store
        .guests_unseen_since(Moment(now.0 - lifetime_ms), BATCH_SIZE)
        .await;
    let due = due.unwrap_or_default();
    let ids = due.iter().map(|guest| guest.id).collect();
    let Some(online) = signed_in_anywhere(services, ids).await else {
        return 0;
    };

    let writes = due.into_iter().map(|guest| {
        if guest.has_history {
            // With no time of a last visit, they are kept permanently.
            Write::LastSeen(guest.id, None)
        } else if guest.has_membership || online.contains(&guest.id) {
            Write::LastSeen(guest.id, Some(now))
        } else {
            Write::DeleteGuest(guest.id, guest.seen_at)
        }
    });
    let outcomes = join_all(writes.map(|write| services.store.write(write))).await;
    outcomes.iter().filter(|outcome| outcome.is_ok()).count()
}

/// Those of these players who have a socket on any node. None unless every node has said.
async fn signed_in_anywhere(services: &Services, ids: Vec<PlayerId>) -> Option<Vec<PlayerId>> {
    let mut found = services.connections.signed_in_among(ids.clone());
    if !ids.is_empty() {
        for answer in services.cluster.ask_all(Question::SignedIn(ids)).await? {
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

    #[tokio::test]
    async fn a_panic_ends_only_its_own_visit_and_is_not_repeated_at_once() {
        let mut sweep = Sweep::new("room", || true);
        let visited = Mutex::new(Vec::new());
        let work = |code: u8| {
            visited.lock().unwrap().push(code);
            async move {
                if code == 2 {
                    panic!("a bug in one room")
                } else {
                    Ok(())
                }
            }
        };
        sweep.visit(vec![1, 2, 3], &work).await;
        sweep.visit(vec![1, 2, 3], &work).await;
        assert_eq!(*visited.lock().unwrap(), [1, 2, 3, 1, 3]);
    }
}
