//! Tests the load tool against the real server, which `cargo test --workspace` also builds.

use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

const TOOL: &str = env!("CARGO_BIN_EXE_dots-load");

struct Server {
    process: Child,
    address: String,
}

impl Server {
    fn start(address: &str, data: &Path) -> Self {
        let beside = Path::new(TOOL).with_file_name("dots-and-boxes");
        let mut command =
            Command::new(std::env::var_os("SERVER_BINARY").map_or(beside, PathBuf::from));
        command
            .arg("serve")
            .env_clear()
            .env("DOTS_LISTEN", address)
            .env("DOTS_DATA_DIR", data);
        let mut process = command
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .expect("a built server");
        let address = read_past(process.stderr.as_mut().unwrap(), "listening address=");
        Self { process, address }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

/// Waits for a line with this marker, and returns the rest of it.
fn read_past(output: impl Read, marker: &str) -> String {
    let mut lines = BufReader::new(output).lines().map(Result::unwrap);
    lines
        .find_map(|line| Some(line.split_once(marker)?.1.to_owned()))
        .expect(marker)
}

/// Runs the tool while the server is killed and started again. Returns whether the tool succeeded,
/// and its report.
fn run_across_a_crash(crowd: &str, keep_data: bool) -> (bool, Value) {
    let (data, empty) = (TempDir::new().unwrap(), TempDir::new().unwrap());
    let server = Server::start("127.0.0.1:0", data.path());
    let address = server.address.clone();
    let mut command = Command::new(TOOL);
    command
        .arg(format!("http://{address}"))
        .args(crowd.split(' '))
        .args("--board 2x2 --rate 50 --warm-up 0s --duration 8s --json".split(' '));
    let mut tool = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();

    read_past(tool.stderr.as_mut().unwrap(), "measuring");
    drop(server);
    let _server = Server::start(&address, if keep_data { data.path() } else { empty.path() });

    let output = tool.wait_with_output().unwrap();
    (
        output.status.success(),
        serde_json::from_slice(&output.stdout).unwrap(),
    )
}

#[test]
fn a_mixed_crowd_plays_on_after_a_crash() {
    let crowd = "--games 3 --watchers 4 --lobby 2 --seekers 2 --entrants 4 \
        --computer rookie=1 --churn 5 --reconnects 2 --browse";
    let (passed, report) = run_across_a_crash(crowd, true);
    assert!(passed, "{report:#}");
    assert!(
        report["restarts"][0]["all_back_seconds"].is_number(),
        "{report:#}"
    );
    assert!(report["rounds"]["complete"].is_number(), "{report:#}");
    for kind in [
        "move_to_opponent",
        "move_to_watcher",
        "pairing",
        "next_game",
        "lobby",
        "return",
        "leaderboard",
    ] {
        assert!(
            report["latency_ms"][kind]["p99"].is_number(),
            "no {kind} in {report:#}"
        );
    }
}

#[test]
fn a_server_that_forgets_fails_the_run() {
    let (passed, report) = run_across_a_crash("--games 1", false);
    assert!(!passed);
    assert!(
        report["first_faults"][0].as_str().unwrap().contains("lost"),
        "{report:#}"
    );
}
