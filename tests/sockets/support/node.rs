use std::path::Path;
use std::process::Stdio;
use std::sync::{Arc, Mutex};

use rustix::process::{Pid, Signal, kill_process};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};

pub fn program() -> Command {
    let mut command =
        Command::new(std::env::var("SERVER_BINARY").unwrap_or(env!("CARGO_BIN_EXE_dots-and-boxes").into()));
    command.env_clear().kill_on_drop(true);
    command
}

/// One server process, on free loopback ports.
pub struct Node {
    pub port: u16,
    pub admin_port: u16,
    pub child: Child,
    pub log: Arc<Mutex<String>>,
}

impl Node {
    pub async fn spawn(mut command: Command, settings: &[(String, String)], data: &Path) -> Self {
        command.arg("serve").current_dir(data).env("DOTS_DATA_DIR", data);
        command.env("DOTS_LISTEN", "127.0.0.1:0").env("DOTS_ADMIN_LISTEN", "127.0.0.1:0");
        let mut child = command.envs(settings.to_vec()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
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
        Self { port, admin_port, child, log }
    }

    pub fn pid(&self) -> Pid {
        Pid::from_raw(self.child.id().unwrap() as i32).unwrap()
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(self.pid(), signal).unwrap();
    }
}
