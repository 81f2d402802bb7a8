//! An entrant who plays whatever games come, and keeps their own score.

use std::collections::HashMap;

use serde_json::{Value, json};

use crate::support::Client;

pub struct Pupil {
    pub client: Client,
    pub name: String,
    /// By room: this pupil's seat, and the result.
    pub results: HashMap<String, (usize, Value)>,
    /// The game that the event has given them, until they have seen its result.
    pub game: Option<String>,
    rng: fastrand::Rng,
}

impl Pupil {
    pub async fn join(mut client: Client, code: &str, number: u64) -> Self {
        let name = format!("Pupil {number}");
        let role = client
            .ask("join_event", json!({"code": code, "name": name}), "role")
            .await;
        assert_eq!(role["entrant"]["name"], name);
        Self {
            client,
            name,
            results: HashMap::new(),
            game: None,
            rng: fastrand::Rng::with_seed(number),
        }
    }

    /// Plays random lines on 2x2 until the event has ended. `on_result` hears how many games this
    /// pupil has finished.
    pub async fn play(&mut self, code: &str, on_result: impl Fn(usize)) {
        if let Some(room) = &self.game {
            self.client.send("visit", json!({"code": room})).await;
        }
        self.client.send("visit_event", json!({"code": code})).await;
        let (mut room, mut next_game, mut is_over) = (Value::Null, None, false);
        while !is_over || self.game.is_some() {
            let (kind, body) = self.client.receive().await.unwrap();
            match kind.as_str() {
                "event" => is_over = body["phase"] == "ended",
                "role" => next_game = body["entrant"]["room"].as_str().map(String::from),
                "room" => room = body,
                "moved" if body["ply"] != json!(room["moves"].as_array().map(Vec::len)) => continue,
                "moved" => {
                    room["moves"]
                        .as_array_mut()
                        .unwrap()
                        .push(body["line"].clone());
                    room["next"] = body["next"].clone();
                }
                "ended" => room["result"] = body,
                "error" => assert_eq!(body["code"], "stale", "{}: {body}", self.name),
                _ => {}
            }
            if let Some(game) = self
                .game
                .take_if(|game| room["code"] == *game && !room["result"].is_null())
            {
                self.results.insert(
                    game,
                    (
                        room["seat"].as_u64().unwrap() as usize,
                        room["result"].clone(),
                    ),
                );
                on_result(self.results.len());
            }
            if let Some(game) =
                next_game.take_if(|game| self.game.is_none() && !self.results.contains_key(game))
            {
                self.client
                    .send("visit", json!({"code": self.game.insert(game)}))
                    .await;
            } else if matches!(kind.as_str(), "room" | "moved") && room["next"] == room["seat"] {
                let moves = room["moves"].as_array().unwrap();
                let line = self.rng.choice(Vec::from_iter(
                    (0..12).filter(|&line| !moves.contains(&json!(line))),
                ));
                self.client
                    .send(
                        "move",
                        json!({"round": 1, "ply": moves.len(), "line": line}),
                    )
                    .await;
            }
        }
    }

    /// Wins, ties, losses and boxes, by the games as this pupil saw them.
    pub fn record(&self) -> [u64; 4] {
        let mut record = [0; 4];
        for (seat, result) in self.results.values() {
            assert_eq!(result["reason"], "complete");
            record[result["winner"]
                .as_u64()
                .map_or(1, |winner| if winner == *seat as u64 { 0 } else { 2 })] += 1;
            record[3] += result["scores"][seat].as_u64().unwrap();
        }
        record
    }
}
