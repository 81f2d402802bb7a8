//! What nodes tell each other of an event: who is with them, and that there is a new version. Any
//! word may be lost.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use dots_protocol::EventCode;
use serde::{Deserialize, Serialize};
use tokio::time::Instant;

use crate::App;
use crate::cluster::{NodeId, Word};
use dots_core::player::PlayerId;

/// How long other nodes get to say who is with them.
const ROLL_CALL: Duration = Duration::from_secs(1);
const REPEAT_EVERY: Duration = Duration::from_secs(2);
const BELIEVE_FOR: Duration = Duration::from_secs(7);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct EventWord {
    pub(super) code: EventCode,
    version: i64,
    present: HashSet<PlayerId>,
    wants_yours: bool,
}

#[derive(Default)]
pub struct Remote {
    others: HashMap<NodeId, (HashSet<PlayerId>, Instant)>,
    /// What the others were last told, and when. None if they are to be told at once.
    told: Option<(EventWord, Instant)>,
    roll_called: Option<Instant>,
    /// The latest that this node has, or has heard of.
    version: i64,
}

impl Remote {
    /// Returns whether there is a newer version to load.
    pub fn hear(&mut self, from: NodeId, word: EventWord) -> bool {
        self.others.insert(from, (word.present, Instant::now()));
        self.told.take_if(|_| word.wants_yours);
        let is_newer = word.version > self.version;
        self.version = self.version.max(word.version);
        is_newer
    }

    /// Who is present, here or on any other node.
    pub fn everyone(&mut self, app: &App, here: &HashSet<PlayerId>) -> HashSet<PlayerId> {
        let is_alive = |node| {
            app.cluster
                .as_ref()
                .is_some_and(|cluster| cluster.is_alive(node))
        };
        self.others
            .retain(|&node, (_, heard)| heard.elapsed() < BELIEVE_FOR && is_alive(node));
        self.others
            .values()
            .flat_map(|(present, _)| present)
            .chain(here)
            .copied()
            .collect()
    }

    pub fn knows_everyone(&self, app: &App) -> bool {
        let has_called_roll = self.roll_called.is_some_and(|at| at.elapsed() >= ROLL_CALL);
        app.cluster
            .as_ref()
            .is_none_or(|cluster| has_called_roll && cluster.hears_everyone())
    }

    pub fn report(&mut self, app: &App, code: EventCode, version: i64, present: HashSet<PlayerId>) {
        if app.cluster.is_none() {
            return;
        }
        let word = EventWord {
            code,
            version,
            present,
            wants_yours: self.roll_called.is_none(),
        };
        self.version = self.version.max(version);
        self.roll_called.get_or_insert_with(Instant::now);
        if self
            .told
            .as_ref()
            .is_none_or(|(told, at)| *told != word || at.elapsed() >= REPEAT_EVERY)
        {
            app.tell_other_nodes(Word::Event(word.clone()));
            self.told = Some((word, Instant::now()));
        }
    }

    pub fn take_leave(&mut self, app: &App, code: EventCode) {
        if self.roll_called.is_some() {
            self.report(app, code, self.version, HashSet::new());
        }
    }
}
