use std::path::Path;
use std::process::Stdio;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use sqlx::{Connection, SqliteConnection};
use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;
use tokio::process::{Child, Command};

use super::{Client, Encoding};

pub fn program() -> Command {
    let mut command =
        Command::new(std::env::var("SERVER_BINARY").unwrap_or(env!("CARGO_BIN_EXE_dots-and-boxes").into()));
    command.env_clear().kill_on_drop(true);
    command
}

/// A server process on a free loopback port, with a data folder of its own.
pub struct Server {
    pub port: u16,
    pub child: Child,
    pub log: Arc<Mutex<String>>,
    settings: Vec<(String, String)>,
    data: Arc<TempDir>,
}

pub struct Response {
    pub status: u16,
    pub head: String,
    pub body: Vec<u8>,
}

impl Server {
    pub async fn start() -> Self {
        Self::with(&[]).await
    }

    /// Settings are named as in the environment, less the `DOTS_`.
    pub async fn with(settings: &[(&str, &str)]) -> Self {
        let settings = settings.iter().map(|(name, value)| (format!("DOTS_{name}"), value.to_string())).collect();
        Self::spawn(settings, Arc::new(TempDir::new().unwrap())).await
    }

    async fn spawn(settings: Vec<(String, String)>, data: Arc<TempDir>) -> Self {
        let mut command = program();
        command
            .arg("serve")
            .current_dir(data.path())
            .env("DOTS_LISTEN", "127.0.0.1:0")
            .env("DOTS_DATA_DIR", data.path());
        let mut child = command.envs(settings.clone()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(child.stderr.take().unwrap()).lines();
        let log = Arc::new(Mutex::new(String::new()));
        let port = loop {
            let line = lines.next_line().await.unwrap().unwrap_or_else(|| panic!("no start: {}", log.lock().unwrap()));
            *log.lock().unwrap() += &format!("{line}\n");
            if line.contains("listening address=") {
                break line.rsplit(':').next().unwrap().parse().unwrap();
            }
        };
        let kept = log.clone();
        tokio::spawn(async move {
            while let Ok(Some(line)) = lines.next_line().await {
                eprintln!("server: {line}");
                *kept.lock().unwrap() += &format!("{line}\n");
            }
        });
        Self { port, child, log, settings, data }
    }

    pub fn data(&self) -> &Path {
        self.data.path()
    }

    /// `kill -9`.
    pub async fn kill(&mut self) {
        self.child.kill().await.ok();
    }

    /// Kills the server and starts another on its data, at a new port.
    pub async fn restart(&mut self) {
        self.kill().await;
        *self = Self::spawn(self.settings.clone(), self.data.clone()).await;
    }

    /// A socket that has said nothing yet.
    pub async fn socket(&self, encoding: Encoding) -> Client {
        Client::connect(self.port, encoding, &[]).await
    }

    pub async fn greeted(&self, encoding: Encoding, hello: Value) -> Client {
        let mut client = self.socket(encoding).await;
        client.hello(hello).await;
        client
    }

    /// A new player.
    pub async fn client(&self) -> Client {
        self.greeted(Encoding::MessagePack, json!({})).await
    }

    /// Another socket of the same player.
    pub async fn twin(&self, of: &Client) -> Client {
        self.greeted(Encoding::MessagePack, json!({"token": of.token})).await
    }

    /// The room as a newcomer finds it.
    pub async fn look(&self, code: &str) -> Value {
        self.client().await.ask("watch", json!({"code": code}), "room").await
    }

    pub async fn my_games(&self, player: &Client) -> Value {
        self.twin(player).await.ask("my_games", json!({}), "my_games").await
    }

    pub async fn lobby(&self) -> Value {
        self.client().await.ask("lobby", json!({}), "lobby").await
    }

    pub async fn database(&self) -> SqliteConnection {
        SqliteConnection::connect(self.data().join("dots.sqlite").to_str().unwrap()).await.unwrap()
    }

    pub async fn get(&self, path: &str) -> Response {
        self.request("GET", path, "").await
    }

    pub async fn request(&self, method: &str, path: &str, headers: &str) -> Response {
        let mut stream = TcpStream::connect(("127.0.0.1", self.port)).await.unwrap();
        stream
            .write_all(format!("{method} {path} HTTP/1.0\r\nHost: dots.test\r\n{headers}\r\n").as_bytes())
            .await
            .unwrap();
        let mut response = Vec::new();
        stream.read_to_end(&mut response).await.unwrap();
        let body = response.split_off(response.windows(4).position(|bytes| bytes == b"\r\n\r\n").unwrap() + 4);
        let head = String::from_utf8(response).unwrap();
        Response { status: head[9..12].parse().unwrap(), head, body }
    }
}

impl Response {
    pub fn text(&self) -> &str {
        str::from_utf8(&self.body).unwrap()
    }
}
