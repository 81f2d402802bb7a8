//! A room's link to its copies on other nodes. Any word may be lost, so none is needed: see
//! `patrol.rs`.

use std::sync::{Arc, Mutex, MutexGuard, Weak};
use std::time::Duration;

use dots_protocol::{Reaction, RoomCode, ServerMessage};
use dots_rules::Seat;
use futures::StreamExt;
use serde::{Deserialize, Serialize};
use tokio::sync::oneshot;
use tokio::time::{Instant, sleep_until};

use super::chores::{Held, PRESENCE_SPACING};
use super::members::Company;
use super::room::LiveRoom;
use crate::cluster::{Cluster, NodeId};
use crate::store::{PackedRow, RoomRow};
use dots_core::room::Command;

/// How long other nodes get to say who is with them.
const ROLL_CALL: Duration = Duration::from_millis(300);
const REPEAT_EVERY: Duration = Duration::from_secs(3);
const BELIEVE_FOR: Duration = Duration::from_secs(10);

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RoomWord {
    Saved(PackedRow),
    Gone,
    Company { company: Company, wants_yours: bool },
    Reacted { seat: Seat, reaction: Reaction },
}

type Inbox = Arc<Mutex<Vec<(NodeId, RoomWord)>>>;

pub struct Remote {
    /// Filled without the room's lock, so that a command which has lost a race finds the winner's
    /// version here.
    inbox: Inbox,
    _listening: oneshot::Sender<()>,
    others: Vec<(NodeId, Company, Instant)>,
    roll_call_ends: Instant,
    /// Whether `others` can be taken to be everyone.
    pub is_known: bool,
    /// What the others were last told, and when. None if they are to be told at once.
    told: Option<(Company, Instant)>,
    /// Whether this node thinks for the computer. The one that saved the last version does.
    pub thinks: bool,
}

impl Remote {
    /// Must come before the room is loaded, so that no version falls between the two.
    pub async fn listen(
        cluster: &Cluster,
        code: RoomCode,
        room: Weak<tokio::sync::Mutex<LiveRoom>>,
    ) -> Option<Box<Self>> {
        let (inbox, (listening, hung_up)) = (Inbox::default(), oneshot::channel::<()>());
        let (words, filled) = (cluster.bus.hear_room(code).await.ok()?, inbox.clone());
        tokio::spawn(words.take_until(hung_up).for_each(move |word| {
            filled.lock().expect("never poisoned").push(word);
            if let Some(room) = room.upgrade() {
                tokio::spawn(async move { Held::wait_for(&room).await.catch_up().await });
            }
            std::future::ready(())
        }));
        cluster.bus.tell_room(
            code,
            &RoomWord::Company {
                company: Company::default(),
                wants_yours: true,
            },
        );
        let roll_call_ends = Instant::now() + ROLL_CALL;
        let others = Vec::new();
        Some(Box::new(Self {
            inbox,
            _listening: listening,
            others,
            roll_call_ends,
            is_known: false,
            told: None,
            thinks: true,
        }))
    }

    fn inbox(&self) -> MutexGuard<'_, Vec<(NodeId, RoomWord)>> {
        self.inbox.lock().expect("never poisoned")
    }

    pub fn next_row(&mut self) -> Option<RoomRow> {
        let mut inbox = self.inbox();
        let place = inbox
            .iter()
            .position(|(_, word)| matches!(word, RoomWord::Saved(_)))?;
        let (_, RoomWord::Saved(row)) = inbox.remove(place) else {
            return None;
        };
        drop(inbox);
        self.thinks = false;
        row.unpack().ok()
    }

    pub fn others(&self) -> impl Iterator<Item = Company> {
        self.others.iter().map(|&(_, company, _)| company)
    }

    /// What has been said since, to a room that has been too busy to take it in.
    pub fn unread(&self) -> Company {
        let said = |(_, word): &(_, RoomWord)| {
            if let RoomWord::Company { company, .. } = word {
                Some(*company)
            } else {
                None
            }
        };
        self.inbox()
            .iter()
            .filter_map(said)
            .fold(Company::default(), Company::with)
    }

    /// Of the nodes that have its players, the oldest lists a room in the lobby.
    pub fn leaves_listing_to_others(&self, own: NodeId) -> bool {
        self.others
            .iter()
            .any(|&(node, company, _)| company.attended && node < own)
    }

    /// Forgets the nodes that have fallen silent. Returns whether the room must think again about
    /// who is here.
    pub fn review(&mut self, cluster: &Cluster) -> bool {
        let (now, before) = (Instant::now(), (self.is_known, self.others.len()));
        self.is_known = now >= self.roll_call_ends && cluster.hears_everyone();
        if self.is_known {
            self.others
                .retain(|&(node, _, heard)| now < heard + BELIEVE_FOR && cluster.is_alive(node));
        }
        (self.is_known, self.others.len()) != before
    }

    /// Returns what the others must now be told of this node's company, if anything.
    pub fn report(&mut self, company: Company) -> Option<RoomWord> {
        let now = Instant::now();
        let is_due = self.told.is_none_or(|(told, at)| {
            let only_the_crowd_changed = Company {
                watchers: company.watchers,
                ..told
            } == company
                && company.watchers > 0;
            if told == company {
                now >= at + REPEAT_EVERY
            } else {
                !only_the_crowd_changed || now >= at + PRESENCE_SPACING
            }
        });
        is_due.then(|| {
            self.told = Some((company, now));
            RoomWord::Company {
                company,
                wants_yours: false,
            }
        })
    }
}

impl LiveRoom {
    /// Takes in all that other nodes have sent.
    pub async fn catch_up(&mut self) {
        self.ledger.catch_up(&mut self.hall);
        let (Some(remote), members) = (&mut self.hall.remote, &self.hall.members) else {
            return;
        };
        let mut company_changed = false;
        let words: Vec<_> = remote
            .inbox()
            .extract_if(.., |(_, word)| !matches!(word, RoomWord::Saved(_)))
            .collect();
        for (node, word) in words {
            match word {
                RoomWord::Saved(_) => {}
                RoomWord::Gone => self.ledger.doubt(),
                RoomWord::Reacted { seat, reaction } => {
                    members.tell_all(&[ServerMessage::Reacted { seat, reaction }])
                }
                RoomWord::Company {
                    company,
                    wants_yours,
                } => {
                    let old = remote
                        .others
                        .extract_if(.., |(other, ..)| *other == node)
                        .next();
                    company_changed |= old.map(|(_, old, _)| old).unwrap_or_default() != company;
                    remote.others.extend(
                        (company != Company::default()).then(|| (node, company, Instant::now())),
                    );
                    remote.told.take_if(|_| wants_yours);
                }
            }
        }
        self.chores.company_changed |= company_changed;
        // A rematch or a clock may have been waiting for someone whom only this node knew to be
        // here.
        if company_changed || !self.ledger.is_certain() || !self.hall.news.is_only_progress() {
            self.run(Command::Tick).await.ok();
        }
    }

    /// For an act that depends on someone's absence, in a room that this node has only just loaded.
    pub async fn finish_roll_call(&mut self) {
        let Some(ends) = self
            .hall
            .remote
            .as_ref()
            .map(|remote| remote.roll_call_ends)
        else {
            return;
        };
        sleep_until(ends).await;
        self.catch_up().await;
        self.chores.company_changed |= self.review_company();
    }

    pub fn review_company(&mut self) -> bool {
        self.hall
            .remote
            .as_mut()
            .zip(self.hall.app.cluster.as_ref())
            .is_some_and(|(remote, cluster)| remote.review(cluster))
    }
}
