use std::ops::{Deref, DerefMut};
use std::path::Path;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use futures::future::join_all;
use serde_json::{Value, json};
use sqlx::postgres::PgRow;
use sqlx::sqlite::SqliteRow;
use sqlx::{
    AssertSqlSafe, Connection, FromRow, PgConnection, SqliteConnection, query_scalar, raw_sql,
};
use tempfile::TempDir;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::process::Command;

use super::node::outcome;
use super::{Client, Encoding, Node, cluster, eventually, program};

/// A service with data of its own: one process or, under `make test-cluster`, three that take
/// clients in turn. It dereferences to the first.
pub struct Server {
    pub nodes: Vec<Node>,
    pub settings: Vec<(String, String)>,
    data: TempDir,
    turn: AtomicUsize,
}

impl Deref for Server {
    type Target = Node;

    fn deref(&self) -> &Node {
        &self.nodes[0]
    }
}

impl DerefMut for Server {
    fn deref_mut(&mut self) -> &mut Node {
        &mut self.nodes[0]
    }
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
        let Some([database, nats]) = cluster::fresh_settings().await else {
            return Self::alone(settings).await;
        };
        Self::on_cluster(&database, &nats, settings).await
    }

    /// Three nodes, started together.
    pub async fn on_cluster(database: &str, nats: &str, settings: &[(&str, &str)]) -> Self {
        Self::of(
            3,
            program,
            &[settings, &[("DATABASE_URL", database), ("NATS_URL", nats)]].concat(),
        )
        .await
    }

    /// Alone, on a data folder that is already there.
    pub async fn in_folder(data: TempDir, settings: &[(&str, &str)]) -> Self {
        Self::spawn(1, program, settings, data).await
    }

    /// Always one process on SQLite: for tests of its file, or of what each node has to itself,
    /// such as limits.
    pub async fn alone(settings: &[(&str, &str)]) -> Self {
        Self::of(1, program, settings).await
    }

    /// Alone, with this as its hard limit on open files.
    pub async fn with_files(files: u32) -> Self {
        let limited = || {
            let mut shell = Command::new("sh");
            shell
                .args(["-c", &format!(r#"ulimit -n {files} && exec "$0" "$@""#)])
                .arg(program().as_std().get_program());
            shell.env_clear().kill_on_drop(true);
            shell
        };
        Self::of(1, limited, &[]).await
    }

    /// So many nodes of this program.
    pub async fn of(
        count: usize,
        command: impl Fn() -> Command,
        settings: &[(&str, &str)],
    ) -> Self {
        Self::spawn(count, command, settings, TempDir::new().unwrap()).await
    }

    async fn spawn(
        count: usize,
        command: impl Fn() -> Command,
        settings: &[(&str, &str)],
        data: TempDir,
    ) -> Self {
        let settings: Vec<_> = settings
            .iter()
            .map(|(name, value)| (format!("DOTS_{name}"), value.to_string()))
            .collect();
        let nodes =
            join_all((0..count).map(|_| Node::spawn(command(), &settings, data.path()))).await;
        let server = Self {
            nodes,
            settings,
            data,
            turn: AtomicUsize::new(0),
        };
        server.until_acquainted().await;
        server
    }

    /// Waits until every node has heard of every other.
    pub async fn until_acquainted(&self) {
        for node in &self.nodes {
            eventually(async || {
                (metric(node, "dots_nodes").await == self.nodes.len() as f64).then_some(())
            })
            .await;
        }
    }

    pub fn data(&self) -> &Path {
        self.data.path()
    }

    /// Runs another command of the program on this server's settings. Returns its output, or its
    /// complaint.
    pub async fn command(&self, arguments: &[&str]) -> Result<String, String> {
        let mut command = program();
        command
            .args(arguments)
            .current_dir(self.data())
            .env("DOTS_DATA_DIR", self.data());
        command.env("DOTS_LISTEN", format!("127.0.0.1:{}", self.port));
        command.envs(self.database_url().map(|url| ("DOTS_DATABASE_URL", url)));
        outcome(command.env(
            "DOTS_ADMIN_LISTEN",
            format!("127.0.0.1:{}", self.admin_port),
        ))
        .await
    }

    /// Clients get by on the other nodes, so a node's death could otherwise go unnoticed until much
    /// later.
    pub fn assert_all_alive(&mut self) {
        let deaths = Vec::from_iter(self.nodes.iter_mut().filter_map(Node::death));
        assert!(deaths.is_empty(), "{deaths:?}");
    }

    /// Summed over the nodes. `series` is a metric's name, with its labels.
    pub async fn metric(&self, series: &str) -> f64 {
        join_all(self.nodes.iter().map(|node| metric(node, series)))
            .await
            .into_iter()
            .sum()
    }

    /// By any node.
    pub async fn until_logged(&self, words: &str) {
        let has_logged = |node: &Node| node.log.lock().unwrap().contains(words);
        eventually(async || self.nodes.iter().any(has_logged).then_some(())).await;
    }

    /// `kill -9`, of every node.
    pub async fn kill(&mut self) {
        join_all(self.nodes.iter_mut().map(|node| node.child.kill())).await;
    }

    /// Kills the server and starts another on its data, at new ports.
    pub async fn restart(&mut self) {
        self.kill().await;
        self.nodes = join_all(self.nodes.iter().map(|_| self.new_node())).await;
        self.until_acquainted().await;
    }

    pub async fn new_node(&self) -> Node {
        Node::spawn(program(), &self.settings, self.data()).await
    }

    fn next_port(&self) -> u16 {
        self.nodes[self.turn.fetch_add(1, Relaxed) % self.nodes.len()].port
    }

    /// A socket that has said nothing yet.
    pub async fn socket(&self, encoding: Encoding) -> Client {
        Client::connect(self.next_port(), encoding, &[]).await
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
        self.greeted(Encoding::MessagePack, json!({"token": of.token}))
            .await
    }

    /// The room as a newcomer finds it.
    pub async fn look(&self, code: &str) -> Value {
        self.client()
            .await
            .ask("watch", json!({"code": code}), "room")
            .await
    }

    pub async fn my_games(&self, player: &Client) -> Value {
        self.twin(player)
            .await
            .ask("my_games", json!({}), "my_games")
            .await
    }

    pub async fn lobby(&self) -> Value {
        self.client().await.ask("lobby", json!({}), "lobby").await
    }

    /// Runs a statement that either database understands, and returns its first column.
    pub async fn sql<T>(&self, statement: &'static str) -> Vec<T>
    where
        T: Send + Unpin,
        (T,): for<'r> FromRow<'r, SqliteRow> + for<'r> FromRow<'r, PgRow>,
    {
        match self.database_url() {
            Some(url) => {
                query_scalar(statement)
                    .fetch_all(&mut PgConnection::connect(url).await.unwrap())
                    .await
            }
            None => {
                query_scalar(statement)
                    .fetch_all(&mut self.database().await)
                    .await
            }
        }
        .unwrap()
    }

    /// Runs statements that return nothing.
    pub async fn execute(&self, script: String) {
        let script = raw_sql(AssertSqlSafe(script));
        match self.database_url() {
            Some(url) => drop(
                script
                    .execute(&mut PgConnection::connect(url).await.unwrap())
                    .await
                    .unwrap(),
            ),
            None => {
                let mut database = self.database().await;
                script.execute(&mut database).await.unwrap();
                database.close().await.unwrap();
            }
        }
    }

    /// These bytes, as this server's database writes them in a statement.
    pub fn bytes(&self, hex: &str) -> String {
        if self.database_url().is_some() {
            format!("'\\x{hex}'::bytea")
        } else {
            format!("x'{hex}'")
        }
    }

    /// None on SQLite.
    pub fn database_url(&self) -> Option<&str> {
        self.settings
            .iter()
            .find(|(name, _)| name == "DOTS_DATABASE_URL")
            .map(|(_, url)| url.as_str())
    }

    pub async fn database(&self) -> SqliteConnection {
        Self::database_in(self.data()).await
    }

    pub async fn database_in(folder: &Path) -> SqliteConnection {
        SqliteConnection::connect(folder.join("dots.sqlite").to_str().unwrap())
            .await
            .unwrap()
    }

    pub async fn get(&self, path: &str) -> Response {
        self.request("GET", path, "").await
    }

    pub async fn request(&self, method: &str, path: &str, headers: &str) -> Response {
        request(self.next_port(), method, path, headers, "").await
    }
}

async fn metric(node: &Node, series: &str) -> f64 {
    let metrics = request(node.admin_port, "GET", "/metrics", "", "").await;
    metrics
        .text()
        .lines()
        .find_map(|line| line.strip_prefix(series)?.strip_prefix(' ')?.parse().ok())
        .unwrap_or(0.0)
}

pub async fn request(port: u16, method: &str, path: &str, headers: &str, body: &str) -> Response {
    let mut stream = TcpStream::connect(("127.0.0.1", port)).await.unwrap();
    let head = format!(
        "Host: dots.test\r\nContent-Length: {}\r\n{headers}",
        body.len()
    );
    stream
        .write_all(format!("{method} {path} HTTP/1.0\r\n{head}\r\n{body}").as_bytes())
        .await
        .unwrap();
    let mut response = Vec::new();
    stream.read_to_end(&mut response).await.unwrap();
    let body = response.split_off(
        response
            .windows(4)
            .position(|bytes| bytes == b"\r\n\r\n")
            .unwrap()
            + 4,
    );
    let head = String::from_utf8(response).unwrap();
    Response {
        status: head[9..12].parse().unwrap(),
        head,
        body,
    }
}

impl Response {
    pub fn text(&self) -> &str {
        str::from_utf8(&self.body).unwrap()
    }
}
