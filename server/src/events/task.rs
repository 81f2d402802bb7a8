//! An event's task. In each step it counts finished games, applies commands and pairs free
//! entrants, and saves all that as one version, together with the new games' rooms.

use std::collections::HashSet;
use std::net::IpAddr;
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use dots_core::event::{Command, Event, WaitTimes};
use dots_core::player::PlayerId;
use dots_core::room::{self, PauseCount, Room};
use dots_protocol::{EventCode, EventPhase, Refusal, RoomCode};
use tokio::sync::{mpsc, oneshot};
use tokio::time::{Instant, sleep_until, timeout_at};

use super::live_event::LiveEvent;
use super::presence::EventPresence;
use super::projector::Projector;
use super::{Events, Snapshot, no_event};
use crate::base::lock;
use crate::store::{EventRow, EventSave, StoreError, Write};

/// The time from one step to the next, unless a request comes first.
pub const STEP_EVERY: Duration = Duration::from_millis(400);
const SHORTEST_INTERVAL: Duration = Duration::from_millis(20);
/// A save writes the whole event, so a larger one steps less often. None then writes over 1 MB/s.
const INTERVAL_PER_BYTE: Duration = Duration::from_micros(1);
/// For the limits, one step of an event this large counts as one game.
const BYTES_PER_GAME: f64 = 400_000.0;
/// In a cluster, how often the store is asked for a version that no node has reported.
const CHECK_STORE_EVERY: Duration = Duration::from_secs(2);
/// How often a step is tried against other nodes that save first.
const MAX_LOST_RACES: usize = 20;

/// Asks the task for a step now. With no command, that only brings the event up to date.
#[derive(Default)]
pub struct Request {
    pub command: Option<(PlayerId, Command)>,
    /// The asker's, unless the server itself asks.
    pub address: Option<IpAddr>,
    pub reply: Option<oneshot::Sender<Result<Arc<Snapshot>, Refusal>>>,
}

/// What a step has saved.
struct Committed {
    /// Whether each request's command was accepted, in the order of the requests.
    outcomes: Vec<Result<(), Refusal>>,
    games_started: usize,
}

/// The state that only an event's task uses.
pub struct EventTask {
    events: Arc<Events>,
    code: EventCode,
    presence: Arc<Mutex<EventPresence>>,
    /// A committed version.
    row: Option<EventRow>,
    /// When `row` was last known to be the latest. None if the next step must ask the store.
    checked_at: Option<Instant>,
    /// The pauses that every game under way is known to have been told of.
    pauses_told: PauseCount,
    /// Whether the subscribers have been told that the event is waiting for a limit.
    is_over_limit: bool,
    wait_times: WaitTimes,
    projector: Projector,
}

impl EventTask {
    /// For an event that has not been loaded yet.
    pub fn new(events: Arc<Events>, code: EventCode, presence: Arc<Mutex<EventPresence>>) -> Self {
        Self {
            events,
            code,
            presence,
            row: None,
            checked_at: None,
            pauses_told: PauseCount::default(),
            is_over_limit: false,
            wait_times: WaitTimes::default(),
            projector: Projector::default(),
        }
    }

    /// Takes steps until nobody holds the event any longer.
    pub async fn run(mut self, live: Weak<LiveEvent>, mut queue: mpsc::UnboundedReceiver<Request>) {
        let mut requests = Vec::new();
        let mut began_at = Instant::now();
        loop {
            timeout_at(
                began_at + STEP_EVERY,
                queue.recv_many(&mut requests, usize::MAX),
            )
            .await
            .ok();
            // Held through the step and its interval, so a node never has two tasks for one event.
            let Some(live) = live.upgrade() else { break };
            began_at = Instant::now();
            let step = self.step(&live, &requests).await;
            for (index, request) in requests.drain(..).enumerate() {
                let answer = match &step {
                    Ok((snapshot, outcomes)) => outcomes[index].clone().map(|()| snapshot.clone()),
                    Err(refusal) => Err(refusal.clone()),
                };
                if let Some(reply) = request.reply {
                    reply.send(answer).ok();
                }
            }
            let interval = SHORTEST_INTERVAL.max(INTERVAL_PER_BYTE * self.stored_bytes());
            sleep_until(began_at + interval).await;
        }
        lock(&self.presence).report_departure(&self.events.cluster);
    }

    fn stored_bytes(&self) -> u32 {
        self.row.as_ref().map_or(0, |row| row.bytes as u32)
    }

    /// Returns the new snapshot, and whether each request's command was accepted.
    async fn step(
        &mut self,
        live: &LiveEvent,
        requests: &[Request],
    ) -> Result<(Arc<Snapshot>, Vec<Result<(), Refusal>>), Refusal> {
        let events = self.events.clone();
        if events.health.is_stopping() {
            return Err(StoreError.into());
        }
        events.health.check_can_save().await?;
        let billed_address = self.choose_billed_address(live, requests)?;
        let is_check_due =
            |at: Instant| events.cluster.is_shared() && at.elapsed() >= CHECK_STORE_EVERY;
        if !requests.is_empty() || self.checked_at.is_some_and(is_check_due) {
            self.checked_at = None;
        }

        let here = lock(&live.subscribers).present_players();
        let online = lock(&self.presence).everyone(&events.cluster, &here);
        let committed = self.commit(live, requests, &online).await?;
        if let Some(address) = billed_address {
            let for_size = f64::from(self.stored_bytes()) / BYTES_PER_GAME;
            events
                .limits
                .charge_event_games(address, committed.games_started as f64 + for_size);
        }

        let EventRow { version, event, .. } = self.row.as_ref().expect("it was committed");
        lock(&self.presence).report(&events.cluster, *version, here);
        self.tell_rooms(event.rooms_to_call_off().collect(), room::Command::CallOff);
        self.tell_rooms(
            event.deserted_rooms(&online).collect(),
            room::Command::EventClosed,
        );
        if self.pauses_told != event.pauses() {
            let rooms: Vec<_> = event.open_rooms().collect();
            events
                .rooms
                .execute_in(&rooms, room::Command::SetPauses(event.pauses()))
                .await?;
            self.pauses_told = event.pauses();
        }

        let standings = event.standings(&online);
        let mut boards = Vec::new();
        if lock(&live.subscribers).is_watched() {
            boards = self.projector.games(&events.store, &standings).await?;
        }
        let view = event.view(self.code, &standings, events.clock.now());
        let snapshot = lock(&live.subscribers).update(view, standings, boards);
        Ok((snapshot, committed.outcomes))
    }

    /// Whose limit this step counts against. If everyone is over theirs, they are told so once.
    fn choose_billed_address(
        &mut self,
        live: &LiveEvent,
        requests: &[Request],
    ) -> Result<Option<IpAddr>, Refusal> {
        let subscribers = lock(&live.subscribers);
        let askers = requests.iter().filter_map(|request| request.address);
        let chosen = self
            .events
            .limits
            .choose_billed_address(askers.chain(subscribers.addresses()));
        if let Err(refusal) = &chosen
            && !self.is_over_limit
        {
            subscribers.refuse_all(refusal);
        }
        self.is_over_limit = chosen.is_err();
        chosen
    }

    async fn commit(
        &mut self,
        live: &LiveEvent,
        requests: &[Request],
        online: &HashSet<PlayerId>,
    ) -> Result<Committed, Refusal> {
        let events = self.events.clone();
        for _ in 0..MAX_LOST_RACES {
            if self.checked_at.is_none() {
                events.store.refresh_event(self.code, &mut self.row).await?;
                self.checked_at = Some(Instant::now());
            }
            let Some(mut event) = self.row.as_ref().map(|row| row.event.clone()) else {
                let mut subscribers = lock(&live.subscribers);
                subscribers.refuse_all(&no_event());
                subscribers.clear();
                return Err(no_event());
            };

            let under_way: Vec<_> = event.open_rooms().collect();
            event.count_ended_games(&events.store.ended_among(&under_way).await?);
            let now = events.clock.now();
            event.advance_time(now);
            let apply = |request: &Request| match &request.command {
                Some((asker, command)) => event.apply(*asker, command, now),
                None => Ok(()),
            };
            let outcomes = requests.iter().map(apply).collect();
            let new_rooms = self.pair(&mut event, online).await?;

            if self.save(event, &new_rooms).await? {
                return Ok(Committed {
                    outcomes,
                    games_started: new_rooms.len(),
                });
            }
        }
        Err(StoreError.into())
    }

    /// Pairs the free entrants, and returns their new rooms.
    async fn pair(
        &mut self,
        event: &mut Event,
        online: &HashSet<PlayerId>,
    ) -> Result<Vec<(RoomCode, Room)>, StoreError> {
        let Events {
            store,
            cluster,
            clock,
            ..
        } = &*self.events;
        // While people are still coming back, the first few would get only each other.
        let is_everyone_back =
            clock.pause_left().is_zero() && lock(&self.presence).is_complete(cluster);
        if event.phase() == EventPhase::Running && !is_everyone_back {
            return Ok(Vec::new());
        }

        // Whoever is on a clock elsewhere is paired once that game is over.
        let busy = store
            .live_clocks(&event.free_players(online), clock.now())
            .await?;
        let available = online
            .iter()
            .copied()
            .filter(|player| !busy.contains_key(player))
            .collect();
        let pairs = event.pair(
            &available,
            &mut self.wait_times,
            clock.now(),
            &mut rand::rng(),
        );

        // A pair that is left without a free code is paired again in the next step.
        let codes: HashSet<_> = pairs
            .iter()
            .map(|_| RoomCode::from_random(rand::random()))
            .collect();
        let mut codes = Vec::from_iter(codes);
        let taken = store.ended_among(&codes).await?;
        codes.retain(|code| !taken.contains_key(code));
        let start_game =
            |(code, sides)| (code, event.start_game(self.code, code, sides, clock.now()));
        Ok(codes.into_iter().zip(pairs).map(start_game).collect())
    }

    /// Saves the event with its new rooms, if it has changed. False if another node saved first.
    async fn save(
        &mut self,
        event: Event,
        new_rooms: &[(RoomCode, Room)],
    ) -> Result<bool, StoreError> {
        let Events {
            store,
            clock,
            rooms,
            matchmaker,
            lifetime,
            ..
        } = &*self.events;
        let previous = self.row.as_ref().expect("it was loaded");
        if event == previous.event {
            return Ok(true);
        }
        let version = previous.version + 1;
        let newcomers = event.newcomers(&previous.event).collect();
        let prepared = new_rooms
            .iter()
            .map(|(code, room)| rooms.prepare(*code, room))
            .collect();
        let save = EventSave::new(
            self.code,
            version,
            &event,
            clock.now() + *lifetime,
            newcomers,
            prepared,
        );
        let bytes = save.bytes;

        // Unless the save certainly wins, the next try must ask the store.
        let checked_at = self.checked_at.take();
        if !store.write(Write::SaveEvent(Box::new(save))).await? {
            return Ok(false);
        }
        for player in new_rooms.iter().flat_map(|(_, room)| room.player_ids()) {
            matchmaker.cancel_seek_of(player);
        }
        for (room, command) in event.renames_since(&previous.event) {
            self.tell_rooms(vec![room], command);
        }
        self.row = Some(EventRow {
            version,
            event,
            bytes,
        });
        self.checked_at = checked_at;
        Ok(true)
    }

    /// In the background, so that no slow room holds up the event.
    fn tell_rooms(&self, codes: Vec<RoomCode>, command: room::Command) {
        if !codes.is_empty() {
            let rooms = self.events.rooms.clone();
            tokio::spawn(async move { rooms.execute_in(&codes, command).await });
        }
    }
}
