//! What nodes say to each other outside any room.

use std::sync::Arc;

use dots_protocol::Refusal;
use serde::{Deserialize, Serialize};

use super::{Cluster, NodeId};
use crate::lobby::{self, Digest};
use crate::matchmaker::SeekWord;
use crate::player::{Player, PlayerId};
use crate::{App, admin};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Word {
    Hello,
    Heartbeat { ready: bool },
    Farewell,
    Updated(Player),
    SignOut { player: PlayerId, why: Option<Refusal> },
    Notice(String),
    Seek(SeekWord),
    Ask { serial: u64, question: Question },
    Answer { serial: u64, answer: Answer },
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Question {
    Lobby,
    Rooms,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Answer {
    Lobby(Box<Digest>),
    Rooms(Vec<admin::RoomLine>),
}

impl Cluster {
    pub(super) fn heed(&self, app: &Arc<App>, from: NodeId, word: Word) {
        match word {
            Word::Hello => self.bus.tell_node(Some(from), &Word::Heartbeat { ready: app.is_ready() }),
            Word::Heartbeat { ready } => self.note_heartbeat(from, ready),
            Word::Farewell => drop(self.nodes().others.remove(&from)),
            Word::Updated(player) => app.signed_in.update(player),
            Word::SignOut { player, why } => drop(app.signed_in.sign_out(player, why)),
            Word::Notice(text) => app.notice.change(app, |board| board.posted = text),
            Word::Seek(word) => self.seeks.heed(app, self, from, word),
            Word::Answer { serial, answer } => drop(self.asking.get(&serial).map(|asker| asker.send(answer))),
            Word::Ask { serial, question } => {
                let app = app.clone();
                tokio::spawn(async move {
                    let answer = match question {
                        Question::Lobby => Answer::Lobby(Box::new(lobby::digest(&app))),
                        Question::Rooms => Answer::Rooms(admin::room_lines(&app).await),
                    };
                    app.cluster
                        .as_ref()
                        .inspect(|cluster| cluster.bus.tell_node(Some(from), &Word::Answer { serial, answer }));
                });
            }
        }
    }
}
