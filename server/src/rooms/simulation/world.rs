//! The simulated disk and links, and the checks that they make of the server.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use dots_core::player::PlayerId;
use dots_core::room::{Changes, Command, Messages, Room, Situation, Timeouts};
use dots_core::time::Moment;
use dots_protocol::{ClientMessage, EndReason, GameId, Lineup, Rating, RoomCode, ServerMessage};
use fastrand::Rng;

use super::referee::Referee;
use crate::rooms::commit::Environment;
use crate::store::{RoomRow, RoomSave, StoreError};

const TIMEOUTS: Timeouts = Timeouts {
    lifetime: Duration::from_hours(1000),
    first_move: Duration::from_secs(30),
    absence: Duration::from_secs(5),
    stand_in: Duration::from_secs(20),
    outage: Duration::from_secs(40),
};

pub struct Link {
    pub player: PlayerId,
    /// Whether its page is out of sight.
    pub hidden: bool,
    pub up: VecDeque<ClientMessage>,
    pub down: VecDeque<ServerMessage>,
}

pub struct Simulated {
    pub random: Rng,
    pub now: Moment,
    pub links: [Option<Link>; 4],
    pub is_reliable: bool,
    /// How many more calls to the store will fail.
    pub outage: u8,
    pub faults: usize,
    version: i64,
    changes: Changes,
    state: Vec<u8>,
    /// The bytes last saved, read back.
    pub stored: Room,
    /// The archive, by round.
    pub results: BTreeMap<u32, GameId>,
    pub wins: [u32; 4],
    pub referee: Referee,
    /// The command being carried out.
    pub command: Command,
}

impl Simulated {
    pub fn new(random: Rng, room: &Room, referee: Referee) -> Self {
        Self {
            random,
            now: Moment(0),
            links: Default::default(),
            is_reliable: false,
            outage: 0,
            faults: 0,
            version: 1,
            changes: Changes::empty(),
            state: room.encode_state(),
            stored: room.clone(),
            results: BTreeMap::new(),
            wins: [0; 4],
            referee,
            command: Command::Tick,
        }
    }

    pub fn snapshot(&self, room: &Room, reader: PlayerId) -> Messages {
        let situation = Situation::certain(self.now, TIMEOUTS, [true; 4], GameId(0));
        room.snapshot(RoomCode::from_random(0), Some(reader), &situation)
    }

    fn played_by(&self, room: &Room) -> Option<Lineup> {
        let ServerMessage::Room(view) = self.snapshot(room, PlayerId(1)).remove(0) else {
            panic!()
        };
        view.played_by
    }

    fn fails(&mut self, percent: u8) -> Result<(), StoreError> {
        let fails = !self.is_reliable && (self.outage > 0 || self.random.u8(..100) < percent);
        self.outage = self.outage.saturating_sub(1);
        self.faults += usize::from(fails);
        if fails { Err(StoreError) } else { Ok(()) }
    }

    /// All that is announced is on disk, and the disk only ever goes forward. So no announced move
    /// is lost.
    fn write(&mut self, save: RoomSave) {
        let mut finished = None;
        if let Some(state) = save.state {
            (self.state, finished) = (state.bytes, state.finished);
        }
        let situation = self.situation();
        let (old, new) = (
            &self.stored,
            Room::decode(&self.state, &save.progress).unwrap(),
        );
        self.referee
            .judge_change(old, &new, &self.command, &situation);
        match old.result() {
            None => assert!(
                new.round() == old.round() && new.game().plies().starts_with(old.game().plies())
            ),
            Some(_) if new.result().is_some() => {
                assert_eq!((new.result(), new.game()), (old.result(), old.game()));
                assert_eq!(
                    self.played_by(&new),
                    self.played_by(old),
                    "a result names other players"
                );
            }
            Some(result) => assert_eq!(
                new.round(),
                old.round() + u32::from(result.reason != EndReason::Aborted)
            ),
        }
        if let Some(finished) = finished {
            assert_eq!(
                self.results.insert(new.round(), finished.id),
                None,
                "a result counted twice"
            );
            new.result()
                .unwrap()
                .winner
                .inspect(|seat| self.wins[seat.index()] += 1);
        }
        assert_eq!(
            new.result().and_then(|result| result.game),
            self.results.get(&new.round()).copied()
        );
        (self.stored, self.version, self.changes) = (new, save.version, save.changes);
    }
}

impl Environment for Simulated {
    fn situation(&mut self) -> Situation {
        let (mut online, mut looking) = ([false; 4], [false; 4]);
        for link in self.links.iter().flatten() {
            if let Some(seat) = self.stored.seat_of(link.player) {
                online[seat.index()] = true;
                looking[seat.index()] |= !link.hidden;
            }
        }
        Situation {
            looking,
            ..Situation::certain(self.now, TIMEOUTS, online, GameId(self.random.i64(..)))
        }
    }

    async fn load(&mut self) -> Result<Option<RoomRow>, StoreError> {
        self.fails(10)?;
        Ok(Some(RoomRow {
            id: 1,
            version: self.version,
            changes: self.changes,
            wake_at: Moment(0),
            room: self.stored.clone(),
        }))
    }

    /// It may fail before writing or after, or the server may die just after.
    async fn save(&mut self, save: RoomSave) -> Result<bool, StoreError> {
        self.fails(3)?;
        let won = save.version == self.version + 1;
        if won {
            self.write(save);
        }
        if !self.is_reliable && self.random.u8(..200) == 0 {
            std::future::pending::<()>().await;
        }
        self.fails(3).map(|()| won)
    }

    async fn delete(&mut self, _: i64, _: i64) {
        unreachable!("no room lives that long");
    }

    async fn ratings(&mut self, game: GameId) -> Option<Vec<Option<Rating>>> {
        self.fails(10).ok()?;
        Some(vec![
            Some(Rating {
                value: game.0 as i32,
                provisional: true,
                change: Some(1)
            });
            2
        ])
    }

    fn is_shared(&self) -> bool {
        false
    }

    fn next_remote_version(&mut self) -> Option<RoomRow> {
        None
    }

    async fn wait_for_remote_versions(&mut self) {}

    fn publish(&mut self, _: &RoomRow) {}

    fn announce(&mut self, RoomRow { room, version, .. }: &RoomRow, changes: Changes) {
        assert!(
            *version == self.version && *room == self.stored,
            "told before saved"
        );
        for client in 0..self.links.len() {
            let Some(Link { player, .. }) = self.links[client] else {
                continue;
            };
            let whole = changes.contains(Changes::SNAPSHOT);
            let messages = if whole {
                self.snapshot(room, player)
            } else {
                room.updates(changes, &TIMEOUTS, self.now)
            };
            self.links[client].as_mut().unwrap().down.extend(messages);
        }
    }

    fn announce_deleted(&mut self) {
        unreachable!("no room lives that long");
    }
}
