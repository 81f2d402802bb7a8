use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpListener;

use crate::support::{Server, program, refusal_to_start};

#[tokio::test]
async fn a_bad_setting_stops_the_start_and_is_named() {
    let folder = TempDir::new().unwrap();
    for (name, value, named) in [
        ("DOTS_LISTEN", "8080", "listen"),
        ("DOTS_PUBLIC_URL", "example.org", "public_url"),
        ("DOTS_PUBLIC_URL", "example.org:8080", "public_url"),
        ("DOTS_LIMITS__ENABELD", "false", "enabeld"),
        ("DOTS_LIMITS__ROOMS_PER_HOUR", "0", "rooms_per_hour"),
        (
            "DOTS_TRUSTED_PROXIES",
            "127.0.0.1, my proxy",
            "trusted_proxies",
        ),
        ("DOTS_LOG_FORMAT", "xml", "log_format"),
        (
            "DOTS_DATABASE_URL",
            "mysql://localhost/dots",
            "database_url",
        ),
        ("DOTS_NATS_URL", "nats://localhost", "set together"),
        (
            "DOTS_DATABASE_URL",
            "postgres://127.0.0.1/dots?sslmod=verify-full",
            "sslmod",
        ),
        ("DOTS_DATA_DIR", "", "data_dir"),
        ("DOTS_DATA_DIR", " ", "data_dir"),
        ("DOTS_GUEST_LIFETIME", "0s", "guest_lifetime"),
    ] {
        assert!(
            refusal_to_start(folder.path(), &[(name, value)])
                .await
                .contains(named),
            "{name}={value}"
        );
    }
    std::fs::write(
        folder.path().join("dots.toml"),
        "\u{feff}# mine\r\n\r\nheartbeat = \"soon\"\r\n",
    )
    .unwrap();
    assert!(
        refusal_to_start(folder.path(), &[])
            .await
            .contains("heartbeat")
    );
}

/// What `settings` prints, or its complaint.
async fn settings(file: &str, variables: &[(&str, &str)]) -> Result<String, String> {
    let folder = TempDir::new().unwrap();
    std::fs::write(folder.path().join("mine.toml"), file).unwrap();
    let mut command = program();
    command
        .args(["settings", "--config", "mine.toml"])
        .current_dir(folder.path())
        .envs(variables.iter().copied());
    let output = command.output().await.unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() {
        Ok(text(output.stdout))
    } else {
        Err(text(output.stderr))
    }
}

async fn settings_in_effect(file: &str, variables: &[(&str, &str)]) -> String {
    settings(file, variables).await.unwrap()
}

#[tokio::test]
async fn a_data_folder_is_named_exactly_as_written() {
    for name in ["007", "1.10", "1e3", "TRUE", "nan", "+5", "a,b"] {
        let printed = settings_in_effect("", &[("DOTS_DATA_DIR", name)]).await;
        assert!(
            printed.contains(&format!("data_dir = \"{name}\"")),
            "{printed}"
        );
    }
    assert!(
        settings("data_dir = ''", &[])
            .await
            .unwrap_err()
            .contains("data_dir is empty")
    );
    let others = [
        ("DOTS_LIMITS__COMPUTERS", "7"),
        ("DOTS_TRUSTED_PROXIES", "::1, 10.0.0.0/8"),
    ];
    let printed = settings_in_effect("", &others).await;
    assert!(
        printed.contains("computers = 7\n") && printed.contains(r#"["::1/128", "10.0.0.0/8"]"#),
        "{printed}"
    );
}

#[tokio::test]
async fn a_password_that_cuts_its_url_short_is_refused_and_never_printed() {
    for (name, url) in [
        ("DOTS_DATABASE_URL", "postgres://me:4711/secret@db/dots"),
        ("DOTS_DATABASE_URL", "postgres://me:4711?secret@db/dots"),
        ("DOTS_DATABASE_URL", "postgres://me:4711?secret=x@db/dots"),
        ("DOTS_DATABASE_URL", "postgres://me:4711#secret@db/dots"),
        ("DOTS_DATABASE_URL", "postgres://me:x@4711/secret@db/dots"),
        ("DOTS_NATS_URL", "nats://a, nats://4711/secret@b"),
    ] {
        let complaint = settings("", &[(name, url)]).await.unwrap_err();
        assert!(
            complaint.contains("%2F")
                && !complaint.contains("4711")
                && !complaint.contains("secret"),
            "{complaint}"
        );
    }
    let escaped = [(
        "DOTS_DATABASE_URL",
        "postgres://me:4711%2Fsecret@db/dots?sslmode=require&user=me@example.org",
    )];
    assert!(
        settings_in_effect("", &escaped)
            .await
            .contains("postgres://***@db/dots\"")
    );
}

#[tokio::test]
async fn a_server_that_is_waiting_for_its_database_stops_when_asked() {
    let silent = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = silent.local_addr().unwrap();
    let mut command = program();
    command
        .arg("serve")
        .env("DOTS_DATABASE_URL", format!("postgres://{address}/dots"));
    let mut server = command
        .env("DOTS_NATS_URL", format!("nats://{address}"))
        .spawn()
        .unwrap();

    let _unanswered = silent.accept().await.unwrap();
    kill_process(
        Pid::from_raw(server.id().unwrap() as i32).unwrap(),
        Signal::TERM,
    )
    .unwrap();
    assert!(server.wait().await.unwrap().success());
}

#[tokio::test]
async fn sighup_is_logged_and_ends_nothing() {
    let server = Server::start().await;
    let mut client = server.client().await;
    server.signal(Signal::HUP);
    server.until_logged("SIGHUP").await;
    client.heard_nothing().await;
}

#[tokio::test]
async fn the_settings_in_effect_are_printed_as_a_file_that_gives_the_same() {
    let file = "heartbeat = '2m'\nlisten = '127.0.0.1:1'\ntrusted_proxies = ['::1']";
    let printed = settings_in_effect(
        file,
        &[
            ("DOTS_LISTEN", "[::1]:2 "),
            ("DOTS_LIMITS__ENABLED", "False"),
        ],
    )
    .await;
    for line in [
        r#"heartbeat = "2m""#,
        r#"listen = "[::1]:2""#,
        r#"trusted_proxies = ["::1/128"]"#,
        "enabled = false",
    ] {
        assert!(
            printed.lines().any(|found| found == line),
            "{line} is not in {printed}"
        );
    }
    assert_eq!(settings_in_effect(&printed, &[]).await, printed);

    let urls = [
        (
            "DOTS_DATABASE_URL",
            "postgres://me:secret@db/dots?password=secret",
        ),
        ("DOTS_NATS_URL", "nats://secret@a, nats://b"),
    ];
    let printed = settings_in_effect("", &urls).await;
    assert!(
        printed.contains("postgres://***@db/dots")
            && printed.contains("nats://b")
            && !printed.contains("secret")
    );
}

#[tokio::test]
async fn the_example_file_shows_every_setting_with_its_default() {
    let example = include_str!("../../deploy/dots.example.toml");
    let defaults = settings_in_effect(example, &[]).await;
    for line in defaults.lines().filter(|line| line.contains(" = ")) {
        assert!(
            example
                .lines()
                .any(|shown| shown.strip_prefix('#') == Some(line)),
            "{line} is not in the example"
        );
    }
    let uncommented = example.replace("\n# ", "\n## ").replace("\n#", "\n");
    assert!(
        settings_in_effect(&uncommented, &[])
            .await
            .contains("admin_listen")
    );
}

#[tokio::test]
async fn a_data_folder_or_port_in_use_is_refused() {
    let (server, folder) = (Server::alone(&[]).await, TempDir::new().unwrap());
    let same_data = [("DOTS_DATA_DIR", server.data().to_str().unwrap())];
    assert!(
        refusal_to_start(folder.path(), &same_data)
            .await
            .contains("another server is using it")
    );
    let address = format!("127.0.0.1:{}", server.port);
    assert!(
        refusal_to_start(folder.path(), &[("DOTS_LISTEN", &address)])
            .await
            .contains(&format!("cannot listen on {address}"))
    );
}

#[tokio::test]
async fn the_engine_command_answers_on_its_standard_streams() {
    let mut engine = program()
        .arg("engine")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut input, mut answers) = (
        engine.stdin.take().unwrap(),
        BufReader::new(engine.stdout.take().unwrap()).lines(),
    );
    input
        .write_all(b"move 1x1 oracle 0\nmove 1x1 steady 0 0 1 3\n")
        .await
        .unwrap();
    assert!(
        answers
            .next_line()
            .await
            .unwrap()
            .unwrap()
            .starts_with("error ")
    );
    assert_eq!(answers.next_line().await.unwrap().unwrap(), "2");
}

#[tokio::test]
async fn the_match_command_plays_two_engines_and_reports_an_interval() {
    let output = program()
        .args(["match", "sharp", "rookie", "--board", "4x3", "--games", "4"])
        .output()
        .await
        .unwrap();
    let report = String::from_utf8(output.stdout).unwrap();
    assert!(
        output.status.success() && report.lines().count() > 4 && report.contains("95%"),
        "{report}"
    );
}
