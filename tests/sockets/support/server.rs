use std::path::Path;
use std::process::Stdio;
use std::sync::{Arc, Mutex};

use rustix::process::Pid;
use serde_json::{Value, json};
use sqlx::{Connection, SqliteConnection};
use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;
use tokio::process::{Child, Command};

use super::{Client, Encoding, eventually};

pub fn program() -> Command {
    let mut command =
        Command::new(std::env::var("SERVER_BINARY").unwrap_or(env!("CARGO_BIN_EXE_dots-and-boxes").into()));
    command.env_clear().kill_on_drop(true);
    command
}

/// A server process on a free loopback port, with a data folder of its own.
pub struct Server {
    pub port: u16,
    pub admin_port: u16,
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
        Self::spawn(program(), settings, Arc::new(TempDir::new().unwrap())).await
    }

    /// With this as its hard limit on open files.
    pub async fn with_files(files: u32) -> Self {
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!(r#"ulimit -n {files} && exec "$0" "$@""#)]).arg(program().as_std().get_program());
        shell.env_clear().kill_on_drop(true);
        Self::spawn(shell, Vec::new(), Arc::new(TempDir::new().unwrap())).await
    }

    async fn spawn(mut command: Command, settings: Vec<(String, String)>, data: Arc<TempDir>) -> Self {
        command
            .arg("serve")
            .current_dir(data.path())
            .env("DOTS_LISTEN", "127.0.0.1:0")
            .env("DOTS_ADMIN_LISTEN", "127.0.0.1:0")
            .env("DOTS_DATA_DIR", data.path());
        let mut child = command.envs(settings.clone()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(child.stderr.take().unwrap()).lines();
        let log = Arc::new(Mutex::new(String::new()));
        let mut next_port = async |marker: &str| loop {
            let line = lines.next_line().await.unwrap().unwrap_or_else(|| panic!("no start: {}", log.lock().unwrap()));
            *log.lock().unwrap() += &format!("{line}\n");
            if let Some((_, rest)) = line.split_once(marker).and_then(|(_, rest)| rest.split_once("127.0.0.1:")) {
                break rest.split('"').next().unwrap().parse().unwrap();
            }
        };
        let (admin_port, port) = (next_port("admin listener").await, next_port("listening").await);
        let kept = log.clone();
        tokio::spawn(async move {
            while let Ok(Some(line)) = lines.next_line().await {
                eprintln!("server: {line}");
                *kept.lock().unwrap() += &format!("{line}\n");
            }
        });
        Self { port, admin_port, child, log, settings, data }
    }

    pub fn data(&self) -> &Path {
        self.data.path()
    }

    pub fn pid(&self) -> Pid {
        Pid::from_raw(self.child.id().unwrap() as i32).unwrap()
    }

    /// Runs another command of the program on this server's settings. Returns its output, or its complaint.
    pub async fn command(&self, arguments: &[&str]) -> Result<String, String> {
        let mut command = program();
        command.args(arguments).current_dir(self.data()).env("DOTS_DATA_DIR", self.data());
        command.env("DOTS_LISTEN", format!("127.0.0.1:{}", self.port));
        let output = command.env("DOTS_ADMIN_LISTEN", format!("127.0.0.1:{}", self.admin_port)).output().await.unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
    }

    /// `series` is a metric's name, with its labels.
    pub async fn metric(&self, series: &str) -> f64 {
        let metrics = request(self.admin_port, "GET", "/metrics", "", "").await;
        let value = metrics.text().lines().find_map(|line| line.strip_prefix(series)?.strip_prefix(' ')?.parse().ok());
        value.unwrap_or_else(|| panic!("no {series} in {}", metrics.text()))
    }

    pub async fn until_logged(&self, words: &str) {
        eventually(async || self.log.lock().unwrap().contains(words).then_some(())).await;
    }

    /// `kill -9`.
    pub async fn kill(&mut self) {
        self.child.kill().await.ok();
    }

    /// Kills the server and starts another on its data, at a new port.
    pub async fn restart(&mut self) {
        self.kill().await;
        *self = Self::spawn(program(), self.settings.clone(), self.data.clone()).await;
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
        request(self.port, method, path, headers, "").await
    }
}

pub async fn request(port: u16, method: &str, path: &str, headers: &str, body: &str) -> Response {
    let mut stream = TcpStream::connect(("127.0.0.1", port)).await.unwrap();
    let head = format!("Host: dots.test\r\nContent-Length: {}\r\n{headers}", body.len());
    stream.write_all(format!("{method} {path} HTTP/1.0\r\n{head}\r\n{body}").as_bytes()).await.unwrap();
    let mut response = Vec::new();
    stream.read_to_end(&mut response).await.unwrap();
    let body = response.split_off(response.windows(4).position(|bytes| bytes == b"\r\n\r\n").unwrap() + 4);
    let head = String::from_utf8(response).unwrap();
    Response { status: head[9..12].parse().unwrap(), head, body }
}

impl Response {
    pub fn text(&self) -> &str {
        str::from_utf8(&self.body).unwrap()
    }
}
