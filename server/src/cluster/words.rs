//! What nodes say to each other outside any room.

use std::sync::Arc;

use dots_protocol::Refusal;
use serde::{Deserialize, Serialize};

use super::{Cluster, NodeId};
use crate::hosting::EventWord;
use crate::lobby::{self, Digest};
use crate::matchmaker::SeekWord;
use crate::{App, ops::admin};
use dots_core::player::{Player, PlayerId};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Word {
    Hello,
    Heartbeat {
        ready: bool,
    },
    Farewell,
    SignOut {
        player: PlayerId,
        why: Option<Refusal>,
    },
    Seek(SeekWord),
    Event(EventWord),
    Ask {
        serial: u64,
        question: Question,
    },
    Answer {
        serial: u64,
        answer: Answer,
    },
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Question {
    Lobby,
    Rooms,
    /// Which of these have a socket open.
    SignedIn(Vec<PlayerId>),
    // Asked and not just told, so that it holds on every node by the time that its maker has an
    // answer.
    Update(Player),
    Post(String),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Answer {
    Done,
    Lobby(Box<Digest>),
    Rooms(Vec<admin::RoomLine>),
    SignedIn(Vec<PlayerId>),
}

impl Question {
    async fn answer(self, app: &App) -> Answer {
        match self {
            Self::Lobby => return Answer::Lobby(Box::new(lobby::digest(app))),
            Self::Rooms => return Answer::Rooms(admin::room_lines(app).await),
            Self::SignedIn(ids) => return Answer::SignedIn(app.signed_in.among(ids)),
            Self::Update(player) => app.signed_in.update(player),
            Self::Post(text) => app.notice.change(app, |board| board.posted = text),
        }
        Answer::Done
    }
}

impl Cluster {
    pub(super) fn heed(&self, app: &Arc<App>, from: NodeId, word: Word) {
        match word {
            Word::Hello => self.bus.tell_node(
                Some(from),
                &Word::Heartbeat {
                    ready: app.is_ready(),
                },
            ),
            Word::Heartbeat { ready } => self.note_heartbeat(from, ready),
            Word::Farewell => drop(self.nodes().others.remove(&from)),
            Word::SignOut { player, why } => drop(app.signed_in.sign_out(player, why)),
            Word::Seek(word) => self.seeks.heed(app, self, from, word),
            Word::Event(word) => app.events.hear(from, word),
            Word::Answer { serial, answer } => {
                drop(self.asking.get(&serial).map(|asker| asker.send(answer)))
            }
            Word::Ask { serial, question } => {
                let app = app.clone();
                tokio::spawn(async move {
                    let answer = question.answer(&app).await;
                    app.cluster.as_ref().inspect(|cluster| {
                        cluster
                            .bus
                            .tell_node(Some(from), &Word::Answer { serial, answer })
                    });
                });
            }
        }
    }
}
