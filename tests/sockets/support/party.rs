//! People in one room, each on a socket of their own, who play on from wherever its game stands.

use serde_json::{Value, json};

use super::{Client, Encoding, Server};

/// A socket, and the room as it has been told to it.
struct Member {
    client: Client,
    room: Value,
}

pub struct Party(Vec<Member>);

impl Member {
    async fn until(&mut self, test: impl Fn(&Value) -> bool) {
        while !test(&self.room) {
            let (kind, body) = self.client.receive().await.expect("the socket closed");
            match kind.as_str() {
                "room" => self.room = body,
                "moved" => {
                    assert_eq!(
                        body["ply"],
                        lines(&self.room).len(),
                        "a gap in {}",
                        self.room
                    );
                    self.room["moves"]
                        .as_array_mut()
                        .unwrap()
                        .push(body["line"].clone());
                    self.room["next"] = body["next"].clone();
                }
                "ended" => self.room["result"] = body,
                "error" => panic!("{body} in {}", self.room),
                _ => {}
            }
        }
    }

    /// Whether this person plays the seat themselves.
    fn plays(&self, seat: &Value) -> bool {
        let index = seat.as_u64().unwrap() as usize;
        self.room["seat"] == *seat && self.room["players"][index]["computer"].is_null()
    }
}

fn lines(room: &Value) -> &[Value] {
    room["moves"].as_array().unwrap()
}

impl Party {
    /// With several nodes, they take these people in turn.
    pub async fn visit(server: &Server, code: &Value, tokens: &[impl AsRef<str>]) -> Self {
        let mut members = Vec::new();
        for token in tokens {
            let mut client = server
                .greeted(Encoding::Json, json!({"token": token.as_ref()}))
                .await;
            let room = client.ask("visit", json!({"code": code}), "room").await;
            members.push(Member { client, room });
        }
        Self(members)
    }

    /// As the first of them knows it.
    pub fn room(&self) -> &Value {
        &self.0[0].room
    }

    /// Waits until everyone has heard of one more line. A person draws the lowest that is open.
    pub async fn draw(&mut self) {
        let room = self.room().clone();
        let ply = lines(&room).len();
        if let Some(mover) = self.0.iter_mut().find(|member| member.plays(&room["next"])) {
            let line = (0..).find(|line| !lines(&room).contains(&json!(line)));
            mover
                .client
                .send(
                    "move",
                    json!({"round": room["round"], "ply": ply, "line": line}),
                )
                .await;
        }
        for member in &mut self.0 {
            member.until(|room| lines(room).len() > ply).await;
        }
        assert!(
            self.0
                .iter()
                .all(|member| lines(&member.room)[..=ply] == lines(self.room())[..=ply])
        );
    }

    /// Draws every line that is left, and returns the result that everyone heard.
    pub async fn finish(&mut self) -> Value {
        while !self.room()["next"].is_null() {
            self.draw().await;
        }
        for member in &mut self.0 {
            member.until(|room| !room["result"].is_null()).await;
        }
        let result = &self.room()["result"];
        assert!(
            self.0
                .iter()
                .all(|member| member.room["result"]["game"] == result["game"])
        );
        assert_eq!(result["reason"], "complete");
        result.clone()
    }

    pub async fn rematch(&mut self) {
        let next = self.room()["round"].as_u64().unwrap() + 1;
        for member in &mut self.0 {
            member.client.send("rematch", json!({})).await;
        }
        for member in &mut self.0 {
            member.until(|room| room["round"] == next).await;
        }
    }
}
