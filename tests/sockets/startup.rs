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
        ("DOTS_LIMITS__ROOMS_PER_HOUR", "0", "rooms_per_hour"),
        ("DOTS_TRUSTED_PROXIES", "127.0.0.1, my proxy", "trusted_proxies"),
        ("DOTS_LOG_FORMAT", "xml", "log_format"),
        ("DOTS_DATABASE_URL", "mysql://localhost/dots", "database_url"),
        ("DOTS_NATS_URL", "nats://localhost", "set together"),
        ("DOTS_GUEST_LIFETIME", "0s", "guest_lifetime"),
    ] {
        assert!(complaint(folder.path(), &[(name, value)]).await.contains(named), "{name}={value}");
    }
    std::fs::write(folder.path().join("dots.toml"), "\u{feff}# mine\r\n\r\nheartbeat = \"soon\"\r\n").unwrap();
    assert!(complaint(folder.path(), &[]).await.contains("heartbeat"));
}

async fn settings_in_effect(file: &str, variables: &[(&str, &str)]) -> String {
    let folder = TempDir::new().unwrap();
    std::fs::write(folder.path().join("mine.toml"), file).unwrap();
    let mut command = program();
    command.args(["settings", "--config", "mine.toml"]).current_dir(folder.path()).envs(variables.iter().copied());
    let output = command.output().await.unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[tokio::test]
async fn the_settings_in_effect_are_printed_as_a_file_that_gives_the_same() {
    let file = "heartbeat = '2m'\nlisten = '127.0.0.1:1'\ntrusted_proxies = ['::1']";
    let printed = settings_in_effect(file, &[("DOTS_LISTEN", "[::1]:2 "), ("DOTS_LIMITS__ENABLED", "False")]).await;
    for line in [r#"heartbeat = "2m""#, r#"listen = "[::1]:2""#, r#"trusted_proxies = ["::1/128"]"#, "enabled = false"]
    {
        assert!(printed.lines().any(|found| found == line), "{line} is not in {printed}");
    }
    assert_eq!(settings_in_effect(&printed, &[]).await, printed);

    let urls = [
        ("DOTS_DATABASE_URL", "postgres://me:secret@db/dots?password=secret"),
        ("DOTS_NATS_URL", "nats://secret@a, nats://b"),
    ];
    let printed = settings_in_effect("", &urls).await;
    assert!(printed.contains("postgres://***@db/dots") && printed.contains("nats://b") && !printed.contains("secret"));
}

#[tokio::test]
async fn the_example_file_shows_every_setting_with_its_default() {
    let example = include_str!("../../deploy/dots.example.toml");
    let defaults = settings_in_effect(example, &[]).await;
    for line in defaults.lines().filter(|line| line.contains(" = ")) {
        assert!(example.lines().any(|shown| shown.strip_prefix('#') == Some(line)), "{line} is not in the example");
    }
    let uncommented = example.replace("\n# ", "\n## ").replace("\n#", "\n");
    assert!(settings_in_effect(&uncommented, &[]).await.contains("admin_listen"));
}

#[tokio::test]
async fn a_data_folder_or_port_in_use_is_refused() {
    let (server, folder) = (Server::alone(&[]).await, TempDir::new().unwrap());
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
