mod client;
pub mod cluster;
mod node;
mod party;
mod server;

pub use client::{Client, Encoding};
pub use node::{Node, program, program_at, refusal_to_start, run_in};
pub use party::Party;
use serde_json::{Value, json};
pub use server::{Server, request};

/// Every line of a 1x1 board. The second player takes the box.
pub const ONE_BOX: [u8; 4] = [0, 1, 2, 3];

/// Asks again and again, for what the server does with no socket there to tell.
pub async fn eventually<T>(mut ask: impl AsyncFnMut() -> Option<T>) -> T {
    let mut beat = tokio::time::interval(std::time::Duration::from_millis(50));
    let answer = async {
        loop {
            beat.tick().await;
            if let Some(answer) = ask().await {
                return answer;
            }
        }
    };
    tokio::time::timeout(client::TIMEOUT, answer)
        .await
        .expect("it never happened")
}

/// Two players in a room that has just started.
pub struct Table {
    pub code: String,
    pub players: [Client; 2],
    pub round: u64,
    pub ply: u64,
    pub turn: Option<usize>,
}

impl Table {
    pub async fn new(server: &Server, cols: u8, rows: u8) -> Self {
        Self::seat(
            [server.client().await, server.client().await],
            json!({"cols": cols, "rows": rows}),
        )
        .await
    }

    pub async fn seat([mut host, mut guest]: [Client; 2], setup: Value) -> Self {
        let code = host.create(setup).await;
        assert_eq!(
            guest.ask("join", json!({"code": code}), "room").await["seat"],
            1
        );
        assert_eq!(host.expect("room").await["phase"], "playing");
        Self {
            code,
            players: [host, guest],
            round: 1,
            ply: 0,
            turn: Some(0),
        }
    }

    /// Two new players, paired by quick match.
    pub async fn matched(server: &Server, seek: Value) -> Self {
        let mut players = [server.client().await, server.client().await];
        let rooms = futures::future::join_all(
            players
                .iter_mut()
                .map(|player| player.ask("seek", seek.clone(), "room")),
        )
        .await;
        players.rotate_left(rooms[0]["seat"].as_u64().unwrap() as usize);
        Self {
            code: rooms[0]["code"].as_str().unwrap().into(),
            players,
            round: 1,
            ply: 0,
            turn: Some(0),
        }
    }

    /// Draws a line for whoever is to move, and returns the `moved` that both players got.
    pub async fn draw(&mut self, line: u8) -> Value {
        let request = json!({"round": self.round, "ply": self.ply, "line": line});
        self.players[self.turn.unwrap()].send("move", request).await;
        let moved = self.both("moved").await;
        assert_eq!(
            (&moved["round"], &moved["ply"], &moved["line"]),
            (&json!(self.round), &json!(self.ply), &json!(line))
        );
        self.ply += 1;
        self.turn = moved["next"].as_u64().map(|seat| seat as usize);
        moved
    }

    pub async fn draw_all(&mut self, lines: &[u8]) {
        for &line in lines {
            self.draw(line).await;
        }
    }

    /// Plays 2x2 rounds for ever, telling of each one's id as it ends.
    pub async fn play_on(&mut self, mut on_end: impl FnMut(Value)) {
        loop {
            self.draw_all(&Vec::from_iter(0..12)).await;
            on_end(self.both("ended").await["game"].take());
            self.rematch().await;
        }
    }

    /// The next message, which must be the same for both players.
    pub async fn both(&mut self, kind: &str) -> Value {
        let message = self.players[0].expect(kind).await;
        assert_eq!(self.players[1].expect(kind).await, message);
        message
    }

    /// Returns the next round's `room`, as the host sees it.
    pub async fn rematch(&mut self) -> Value {
        for player in &mut self.players {
            player.send("rematch", json!({})).await;
        }
        self.players[1].expect("room").await;
        let room = self.players[0].expect("room").await;
        (self.round, self.ply) = (room["round"].as_u64().unwrap(), 0);
        self.turn = room["first"].as_u64().map(|seat| seat as usize);
        room
    }
}
