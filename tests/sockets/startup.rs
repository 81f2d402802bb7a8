use std::path::Path;
use std::process::Stdio;

use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};

use crate::support::{Server, program};

async fn complaint(folder: &Path, settings: &[(&str, &str)]) -> String {
    let mut command = program();
    command.arg("serve").current_dir(folder).env("DOTS_LISTEN", "127.0.0.1:0").envs(settings.iter().copied());
    let output = command.output().await.unwrap();
    assert!(!output.status.success());
    String::from_utf8(output.stderr).unwrap()
}

#[tokio::test]
async fn a_bad_setting_stops_the_start_and_is_named() {
    let folder = TempDir::new().unwrap();
    for (name, value, named) in [
        ("DOTS_LISTEN", "8080", "listen"),
        ("DOTS_PUBLIC_URL", "example.org", "public_url"),
        ("DOTS_PUBLIC_URL", "example.org:8080", "public_url"),
        ("DOTS_LIMITS__ENABELD", "false", "enabeld"),
    ] {
        assert!(complaint(folder.path(), &[(name, value)]).await.contains(named), "{name}={value}");
    }
    std::fs::write(folder.path().join("dots.toml"), "\u{feff}# mine\r\n\r\nheartbeat = \"soon\"\r\n").unwrap();
    assert!(complaint(folder.path(), &[]).await.contains("heartbeat"));
}

#[tokio::test]
async fn a_data_folder_or_port_in_use_is_refused() {
    let (server, folder) = (Server::start().await, TempDir::new().unwrap());
    let same_data = [("DOTS_DATA_DIR", server.data().to_str().unwrap())];
    assert!(complaint(folder.path(), &same_data).await.contains("another server is using it"));
    let address = format!("127.0.0.1:{}", server.port);
    assert!(
        complaint(folder.path(), &[("DOTS_LISTEN", &address)]).await.contains(&format!("cannot listen on {address}"))
    );
}

#[tokio::test]
async fn the_engine_command_answers_on_its_standard_streams() {
    let mut engine = program().arg("engine").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut answers) =
        (engine.stdin.take().unwrap(), BufReader::new(engine.stdout.take().unwrap()).lines());
    input.write_all(b"move 1x1 oracle 0\nmove 1x1 steady 0 0 1 3\n").await.unwrap();
    assert!(answers.next_line().await.unwrap().unwrap().starts_with("error "));
    assert_eq!(answers.next_line().await.unwrap().unwrap(), "2");
}

#[tokio::test]
async fn the_match_command_plays_two_engines_and_reports_an_interval() {
    let output = program().args(["match", "sharp", "rookie", "--board", "4x3", "--games", "4"]).output().await.unwrap();
    let report = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success() && report.lines().count() > 4 && report.contains("95%"), "{report}");
}
