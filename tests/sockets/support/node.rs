use std::io::{BufRead, BufReader, pipe};
use std::path::Path;
use std::process::Stdio;
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;

use rustix::process::{Pid, Signal, kill_process};
use tokio::process::{Child, Command};
use tokio::sync::mpsc;
use tokio::time::timeout;

use super::client::TIMEOUT;

/// The binary under test, with no settings.
pub fn program() -> Command {
    program_at(
        std::env::var("SERVER_BINARY").unwrap_or(env!("CARGO_BIN_EXE_dots-and-boxes").into()),
    )
}

pub fn program_at(path: String) -> Command {
    let mut command = Command::new(path);
    command.env_clear().kill_on_drop(true);
    command
}

/// Returns a command's output, or its complaint.
pub(super) async fn outcome(command: &mut Command) -> Result<String, String> {
    let output = timeout(TIMEOUT, command.output())
        .await
        .expect("the command is still running")
        .unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() {
        Ok(text(output.stdout))
    } else {
        Err(text(output.stderr))
    }
}

/// Runs a command on a data folder, and in it.
pub async fn run_in(folder: &Path, arguments: &[&str]) -> Result<String, String> {
    outcome(
        program()
            .args(arguments)
            .current_dir(folder)
            .env("DOTS_DATA_DIR", folder),
    )
    .await
}

/// Why the server does not start on this data folder.
pub async fn refusal_to_start(folder: &Path, variables: &[(&str, &str)]) -> String {
    let mut command = program();
    command
        .arg("serve")
        .current_dir(folder)
        .env("DOTS_DATA_DIR", folder)
        .env("DOTS_LISTEN", "127.0.0.1:0");
    outcome(command.envs(variables.iter().copied()))
        .await
        .unwrap_err()
}

/// One server process, on free loopback ports.
pub struct Node {
    pub port: u16,
    pub admin_port: u16,
    pub child: Child,
    pub log: Arc<Mutex<String>>,
    log_reader: Option<JoinHandle<()>>,
}

impl Node {
    pub async fn spawn(mut command: Command, settings: &[(String, String)], data: &Path) -> Self {
        command
            .arg("serve")
            .current_dir(data)
            .env("DOTS_DATA_DIR", data);
        command
            .env("DOTS_LISTEN", "127.0.0.1:0")
            .env("DOTS_ADMIN_LISTEN", "127.0.0.1:0");
        let (reader, writer) = pipe().unwrap();
        let mut child = command
            .envs(settings.to_vec())
            .stdout(Stdio::null())
            .stderr(writer)
            .spawn()
            .unwrap();
        // It holds the pipe open too.
        drop(command);

        // A thread, since a task would not run between a node's last words and the test's failure.
        let (log, (sender, mut lines)) = (
            Arc::new(Mutex::new(String::new())),
            mpsc::unbounded_channel(),
        );
        let (kept, pid) = (log.clone(), child.id().unwrap());
        let log_reader = std::thread::spawn(move || {
            for line in BufReader::new(reader).lines().map_while(Result::ok) {
                eprintln!("node {pid}: {line}");
                *kept.lock().unwrap() += &format!("{line}\n");
                sender.send(line).ok();
            }
        });
        let mut next_port = async |marker: &str| loop {
            let Some(line) = lines.recv().await else {
                let status = child.wait().await.unwrap();
                panic!("no start ({status}): {}", log.lock().unwrap());
            };
            if let Some((_, rest)) = line
                .split_once(marker)
                .and_then(|(_, rest)| rest.split_once("127.0.0.1:"))
            {
                break rest.split('"').next().unwrap().parse().unwrap();
            }
        };
        let (admin_port, port) = (
            next_port("admin listener").await,
            next_port("listening").await,
        );
        Self {
            port,
            admin_port,
            child,
            log,
            log_reader: Some(log_reader),
        }
    }

    pub fn pid(&self) -> Pid {
        Pid::from_raw(self.child.id().unwrap() as i32).unwrap()
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(self.pid(), signal).unwrap();
    }

    /// Says how the process has ended, if it has.
    pub fn death(&mut self) -> Option<String> {
        let status = self.child.try_wait().ok()??;
        if let Some(log_reader) = self.log_reader.take() {
            log_reader.join().ok();
        }
        Some(format!(
            "the node at port {} (admin port {}) is dead: {status}",
            self.port, self.admin_port
        ))
    }
}

impl Drop for Node {
    /// A node that a signal has killed logs nothing, so a failing test would not show that it had
    /// died.
    fn drop(&mut self) {
        if std::thread::panicking() {
            let running = format!(
                "the node at port {} (admin port {}) was still running",
                self.port, self.admin_port
            );
            eprintln!("{}", self.death().unwrap_or(running));
        }
    }
}
