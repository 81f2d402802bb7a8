//! An event's task. In each turn it counts finished games, obeys orders and pairs, and saves all
//! that as one version.

use std::collections::HashSet;
use std::net::IpAddr;
use std::sync::{Arc, Weak};
use std::time::Duration;

use dots_protocol::{EventPhase, Refusal, RoomCode};
use tokio::sync::{mpsc, oneshot};
use tokio::time::{Instant, sleep_until, timeout_at};

use super::boards::Boards;
use super::{Scene, Venue, no_event};
use crate::store::{EventRow, EventSave, NewRoom, StoreError, Write};
use crate::{App, live, matchmaker};
use dots_core::event::{Command as Order, Event, WaitTimes};
use dots_core::player::PlayerId;
use dots_core::room::{Command, PauseCount, Room};

/// From one turn to the next, unless a job comes first.
pub const TICK: Duration = Duration::from_millis(400);
/// A save writes the whole event, so a larger one takes turns less often. None then costs the disk
/// over 1 MB/s.
const SPACING_PER_BYTE: Duration = Duration::from_micros(1);
/// For the limits, a turn of an event this large counts as one game.
const BYTES_PER_GAME: f64 = 400_000.0;
const LEAST_SPACING: Duration = Duration::from_millis(20);
/// In a cluster, how often the store is asked for a version that no node has told of.
const CHECK_EVERY: Duration = Duration::from_secs(2);
/// How often a turn is tried against other nodes that win.
const RACES: usize = 20;

/// With no order, it only brings the copy up to date.
#[derive(Default)]
pub struct Job {
    pub order: Option<(PlayerId, Order)>,
    /// Of whoever asked, if that was a stranger.
    pub address: Option<IpAddr>,
    pub answer: Option<oneshot::Sender<Result<Arc<Scene>, Refusal>>>,
}

#[derive(Default)]
pub struct Host {
    /// A committed version.
    row: Option<EventRow>,
    /// When that was last known to be the latest. None after a save that did not surely win.
    checked: Option<Instant>,
    /// What every game under way is known to have heard.
    pauses: PauseCount,
    wait_times: WaitTimes,
    boards: Boards,
}

type Verdicts = Vec<Result<(), Refusal>>;

impl Host {
    pub async fn run(mut self, venue: Weak<Venue>, mut queue: mpsc::UnboundedReceiver<Job>) {
        let (mut jobs, mut began) = (Vec::new(), Instant::now());
        loop {
            timeout_at(began + TICK, queue.recv_many(&mut jobs, usize::MAX))
                .await
                .ok();
            // Held through the turn and its spacing, so that a node has one task at work on an
            // event.
            let Some(venue) = venue.upgrade() else { return };
            began = Instant::now();
            let outcome = self.turn(&venue, &jobs).await;
            for (index, job) in jobs.drain(..).enumerate() {
                let verdict = outcome.as_ref().map_err(Clone::clone);
                let verdict = verdict
                    .and_then(|(scene, verdicts)| verdicts[index].clone().map(|()| scene.clone()));
                job.answer.map(|answer| answer.send(verdict));
            }
            sleep_until(began + LEAST_SPACING.max(SPACING_PER_BYTE * self.bytes())).await;
        }
    }

    fn bytes(&self) -> u32 {
        self.row.as_ref().map_or(0, |row| row.bytes as u32)
    }

    async fn turn(
        &mut self,
        venue: &Venue,
        jobs: &[Job],
    ) -> Result<(Arc<Scene>, Verdicts), Refusal> {
        let Venue { app, code, .. } = venue;
        if app.is_stopping() {
            return Err(StoreError.into());
        }
        app.expect_to_save().await?;
        let sponsor = venue
            .audience()
            .sponsor(app, jobs.iter().filter_map(|job| job.address))?;
        self.checked
            .take_if(|at| !jobs.is_empty() || app.cluster.is_some() && at.elapsed() >= CHECK_EVERY);

        let here = venue.audience().present();
        let online = venue.remote().everyone(app, &here);
        let (verdicts, games) = self.commit(venue, jobs, &online).await?;
        if let Some(sponsor) = sponsor {
            app.limits.charge_event(
                sponsor,
                games as f64 + f64::from(self.bytes()) / BYTES_PER_GAME,
            );
        }
        let EventRow { version, event, .. } = self.row.as_ref().expect("it was committed");
        venue.remote().report(app, *code, *version, here);
        tell_rooms(app, event.called_off().collect(), Command::CallOff);
        tell_rooms(app, event.deserted(&online).collect(), Command::EventClosed);
        if self.pauses != event.pauses() {
            live::tell(
                app,
                &Vec::from_iter(event.rooms()),
                Command::Pause(event.pauses()),
            )
            .await?;
            self.pauses = event.pauses();
        }

        let standings = event.standings(&online);
        let is_watched = venue.audience().is_watched();
        let boards = if is_watched {
            self.boards.update(app, &standings).await?
        } else {
            Vec::new()
        };
        let view = event.view(*code, &standings, app.clock.now());
        Ok((venue.audience().show(view, standings, boards), verdicts))
    }

    /// Also returns how many games it started.
    async fn commit(
        &mut self,
        venue: &Venue,
        jobs: &[Job],
        online: &HashSet<PlayerId>,
    ) -> Result<(Verdicts, usize), Refusal> {
        let Venue { app, code, .. } = venue;
        for _ in 0..RACES {
            if self.checked.is_none() {
                app.store.refresh_event(*code, &mut self.row).await?;
                self.checked = Some(Instant::now());
            }
            let Some(row) = &mut self.row else {
                venue.audience().dismiss(&no_event());
                return Err(no_event());
            };

            let mut event = row.event.clone();
            event.count(
                &app.store
                    .ended_among(&Vec::from_iter(event.rooms()))
                    .await?,
            );
            let now = app.clock.now();
            event.advance_time(now);
            let obey = |job: &Job| {
                job.order
                    .as_ref()
                    .map_or(Ok(()), |(asker, order)| event.apply(*asker, order, now))
            };
            let verdicts = jobs.iter().map(obey).collect();
            let rooms = seat_the_free(venue, &mut event, online, &mut self.wait_times).await?;
            if event == row.event {
                return Ok((verdicts, 0));
            }

            let (games, players) = (rooms.len(), event.newcomers(&row.event).collect());
            let paired: Vec<_> = rooms
                .iter()
                .flat_map(|(_, room)| room.player_ids())
                .collect();
            let rooms = rooms
                .into_iter()
                .map(|(code, room)| {
                    NewRoom::new(code, &room, room.wake_at(&app.settings.timeouts(), now))
                })
                .collect();
            let save = EventSave::new(
                *code,
                row.version + 1,
                &event,
                now + app.settings.room_lifetime,
                players,
                rooms,
            );
            let (bytes, checked) = (save.bytes, self.checked.take());
            if app.store.write(Write::Event(Box::new(save))).await? {
                paired
                    .into_iter()
                    .for_each(|player| matchmaker::cancel_player(app, player));
                for (room, command) in event.renames_since(&row.event) {
                    tell_rooms(app, vec![room], command);
                }
                (*row, self.checked) = (
                    EventRow {
                        version: row.version + 1,
                        event,
                        bytes,
                    },
                    checked,
                );
                return Ok((verdicts, games));
            }
        }
        Err(StoreError.into())
    }
}

/// Returns the new games' rooms.
async fn seat_the_free(
    venue: &Venue,
    event: &mut Event,
    online: &HashSet<PlayerId>,
    wait_times: &mut WaitTimes,
) -> Result<Vec<(RoomCode, Room)>, StoreError> {
    let Venue { app, code, .. } = venue;
    // While people are still coming back, or not yet heard of, the first few would get only each
    // other.
    let is_everyone_back = app.clock.pause_left().is_zero() && venue.remote().knows_everyone(app);
    if event.phase() == EventPhase::Running && !is_everyone_back {
        return Ok(Vec::new());
    }
    // Whoever is on a clock elsewhere is paired once that game is over.
    let elsewhere = app
        .store
        .live_clocks(&event.free_players(online), app.clock.now())
        .await?;
    let available = online
        .iter()
        .copied()
        .filter(|player| !elsewhere.contains_key(player))
        .collect();
    let games = event.pair(&available, wait_times, app.clock.now(), &mut rand::rng());
    // A game whose code turns out to be taken is paired again in the next turn.
    let codes: HashSet<_> = games
        .iter()
        .map(|_| RoomCode::from_random(rand::random()))
        .collect();
    let codes = Vec::from_iter(codes);
    let taken = app.store.ended_among(&codes).await?;
    let rooms = codes
        .into_iter()
        .filter(|room| !taken.contains_key(room))
        .zip(games);
    Ok(rooms
        .map(|(room, sides)| (room, event.seat(*code, room, sides, app.clock.now())))
        .collect())
}

/// In the background, so that no slow room holds up the event.
fn tell_rooms(app: &Arc<App>, rooms: Vec<RoomCode>, command: Command) {
    if !rooms.is_empty() {
        let app = app.clone();
        tokio::spawn(async move { live::tell(&app, &rooms, command).await });
    }
}
