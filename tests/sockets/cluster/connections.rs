//! How a node reaches PostgreSQL and NATS: late, through a pooler or a NAT, or with too few rights.

use std::process::Stdio;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use serde_json::json;
use sqlx::{AssertSqlSafe, Connection, PgConnection};
use tempfile::TempDir;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::process::Command;
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};
use url::Url;

use super::{Outage, SCRIPT, until_all};
use crate::support::{
    Encoding, ONE_BOX, Server, Table, cluster, eventually, program, refusal_to_start,
};

async fn play_a_round(server: &Server) {
    let mut table = Table::matched(server, json!({"cols": 1, "rows": 1})).await;
    table.draw_all(&ONE_BOX).await;
    table.both("ended").await;
    assert_eq!(
        server.my_games(&table.players[0]).await["history"]
            .as_array()
            .unwrap()
            .len(),
        1
    );
}

#[tokio::test]
#[ignore = "needs scripts/cluster"]
async fn nodes_that_start_before_nats_wait_for_it() {
    let mut server = Server::start().await;
    let outage = Outage::of("nats");
    server.kill().await;
    server.nodes = vec![server.new_node().await, server.new_node().await];
    assert_eq!(
        (
            server.get("/healthz").await.status,
            server.get("/readyz").await.status
        ),
        (200, 503)
    );
    assert_eq!(
        server
            .socket(Encoding::Json)
            .await
            .refused("hello", json!({"version": 1}))
            .await,
        "unavailable"
    );

    drop(outage);
    until_all(&server, true).await;
    server.until_acquainted().await;
    play_a_round(&server).await;
}

#[tokio::test]
#[ignore = "needs scripts/cluster"]
async fn a_node_works_through_pgbouncer() {
    let [database, nats] = cluster::fresh_settings().await.unwrap();
    let port = TcpListener::bind("127.0.0.1:0")
        .await
        .unwrap()
        .local_addr()
        .unwrap()
        .port();
    let mut pooler = Command::new(SCRIPT);
    pooler
        .args(["pgbouncer", &port.to_string()])
        .stdout(Stdio::null())
        .kill_on_drop(true);
    let _pooler = pooler.spawn().unwrap();
    eventually(async || TcpStream::connect(("127.0.0.1", port)).await.ok()).await;

    let mut database = Url::parse(&database).unwrap();
    database.set_port(Some(port)).unwrap();
    let mut server = Server::of(
        1,
        program,
        &[("DATABASE_URL", database.as_str()), ("NATS_URL", &nats)],
    )
    .await;
    play_a_round(&server).await;
    // The pooler now hands out connections that have been used before.
    server.restart().await;
    play_a_round(&server).await;
}

#[tokio::test]
#[ignore = "needs scripts/cluster"]
async fn a_role_that_does_not_own_its_database_is_told_so() {
    let ([database, nats], role) = (
        cluster::fresh_settings().await.unwrap(),
        format!("guest{}", fastrand::u32(..)),
    );
    let mut admin = PgConnection::connect(&database).await.unwrap();
    let create = format!("CREATE ROLE {role} LOGIN; REVOKE CREATE ON SCHEMA public FROM PUBLIC");
    sqlx::raw_sql(AssertSqlSafe(create))
        .execute(&mut admin)
        .await
        .unwrap();
    let mut url = Url::parse(&database).unwrap();
    url.set_username(&role).unwrap();
    let settings = [
        ("DOTS_DATABASE_URL", url.as_str()),
        ("DOTS_NATS_URL", &nats),
    ];
    let complaint = refusal_to_start(TempDir::new().unwrap().path(), &settings).await;
    assert!(complaint.contains("must own the database"), "{complaint}");
}

/// How long a connection may be idle before the NAT forgets it.
const NAT_MEMORY: Duration = Duration::from_secs(2);

/// Passes bytes on. Returns true if the way has been idle for too long.
async fn forward(mut from: impl AsyncRead + Unpin, mut to: impl AsyncWrite + Unpin) -> bool {
    let mut buffer = [0; 8192];
    loop {
        match timeout(NAT_MEMORY, from.read(&mut buffer)).await {
            Ok(Ok(count @ 1..)) if to.write_all(&buffer[..count]).await.is_ok() => {}
            outcome => return outcome.is_err(),
        }
    }
}

/// Relays connections to a port, and leaves those that it has forgotten open and unanswered.
async fn nat(listener: TcpListener, port: u16, forgotten: Arc<AtomicUsize>) {
    let mut links = JoinSet::new();
    while let Ok((mut near, _)) = listener.accept().await {
        let (mut far, forgotten) = (
            TcpStream::connect(("127.0.0.1", port)).await.unwrap(),
            forgotten.clone(),
        );
        links.spawn(async move {
            let (near, far) = (near.split(), far.split());
            let is_forgotten = tokio::select! {
                idle = forward(near.0, far.1) => idle,
                idle = forward(far.0, near.1) => idle,
            };
            if is_forgotten {
                forgotten.fetch_add(1, SeqCst);
                std::future::pending::<()>().await;
            }
        });
    }
}

#[tokio::test]
#[ignore = "needs scripts/cluster"]
async fn a_connection_that_a_nat_has_dropped_fails_no_move() {
    let [database, nats] = cluster::fresh_settings().await.unwrap();
    let (mut url, listener) = (
        Url::parse(&database).unwrap(),
        TcpListener::bind("127.0.0.1:0").await.unwrap(),
    );
    let (port, forgotten) = (url.port().unwrap(), Arc::new(AtomicUsize::new(0)));
    url.set_port(Some(listener.local_addr().unwrap().port()))
        .unwrap();
    tokio::spawn(nat(listener, port, forgotten.clone()));
    let server = Server::of(
        1,
        program,
        &[("DATABASE_URL", url.as_str()), ("NATS_URL", &nats)],
    )
    .await;

    let mut table = Table::new(&server, 2, 2).await;
    table.draw(0).await;
    // The sleep is the player's thinking.
    sleep(NAT_MEMORY * 3 / 2).await;
    assert!(forgotten.load(SeqCst) > 0);
    table.draw(1).await;
    server.my_games(&table.players[0]).await;
    assert_eq!(
        server.metric("dots_commit_failures_total").await,
        0.0,
        "no commit waited for the dead connection"
    );
}
