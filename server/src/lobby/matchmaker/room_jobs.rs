//! Making and aborting the rooms of quick matches.
//!
//! Rooms call the matchmaker, to cancel seeks. So the matchmaker is built first and cannot hold
//! them. It sends its jobs through a channel instead.

use std::sync::Arc;

use dots_core::room::{Command, Room};
use dots_protocol::{Reason, Refusal, RoomCode};
use dots_text::refusal;
use rand::seq::SliceRandom;
use tokio::sync::mpsc;

use super::Matchmaker;
use super::queue::Seeker;
use crate::rooms::Rooms;
use crate::service::ServiceClock;
use crate::store::Store;

pub(super) enum RoomJob {
    Create(Box<[Seeker; 2]>),
    Abort(RoomCode),
}

/// The jobs that a [`Matchmaker`] has for rooms.
pub struct RoomJobs(pub(super) mpsc::UnboundedReceiver<RoomJob>);

impl RoomJobs {
    /// Does each job in a task of its own.
    pub async fn run(
        mut self,
        matchmaker: Arc<Matchmaker>,
        rooms: Arc<Rooms>,
        store: Arc<Store>,
        clock: Arc<ServiceClock>,
    ) {
        while let Some(job) = self.0.recv().await {
            let (matchmaker, rooms) = (matchmaker.clone(), rooms.clone());
            let (store, clock) = (store.clone(), clock.clone());
            tokio::spawn(async move {
                match job {
                    RoomJob::Create(seekers) => {
                        let room = create_room(&rooms, &store, &clock, &seekers).await;
                        for seeker in *seekers {
                            matchmaker
                                .as_leader(|leader| leader.finish_pairing(&seeker, room.clone()));
                        }
                    }
                    RoomJob::Abort(code) => {
                        rooms.execute_in(&[code], Command::CancelMatch).await.ok();
                    }
                }
            });
        }
    }
}

async fn create_room(
    rooms: &Rooms,
    store: &Store,
    clock: &ServiceClock,
    seekers: &[Seeker; 2],
) -> Result<RoomCode, Refusal> {
    // Each was free when they asked, but a game of theirs may have been saved since.
    let ids = seekers.each_ref().map(|seeker| seeker.player.id);
    if !store.live_clocks(&ids, clock.now()).await?.is_empty() {
        return Err(Reason::NotAllowed.because(refusal::pairing_failed()));
    }

    let mut players = seekers.each_ref().map(|seeker| seeker.player.clone());
    players.shuffle(&mut rand::rng());
    let terms = seekers[0].terms;
    rooms
        .create(
            &Room::matched(terms.grid, terms.clock, players, clock.now()),
            None,
        )
        .await
}
