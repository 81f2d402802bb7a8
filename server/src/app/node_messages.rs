//! All that a node does because it is one of several. Each message from another node is passed
//! from here to the layer that it concerns.

use std::sync::Arc;

use futures::StreamExt;
use tokio::time::sleep;

use crate::cluster::{Answer, HEARTBEAT, Inbox, NodeId, NodeMessage, Question};
use crate::net::Services;
use crate::ops::admin;

/// Returns at once for a server on its own.
pub async fn run(services: &Arc<Services>, mut inbox: Inbox<NodeMessage>) {
    if !services.cluster.is_shared() {
        return;
    }
    let receive = async {
        while let Some((from, message)) = inbox.next().await {
            handle(services, from, message);
        }
    };
    tokio::join!(
        receive,
        send_heartbeats(services),
        reload_after_missed_messages(services),
        services.rooms.reconcile(),
    );
}

fn handle(services: &Arc<Services>, from: NodeId, message: NodeMessage) {
    let cluster = &services.cluster;
    match message {
        NodeMessage::Hello => cluster.send(from, &heartbeat(services)),
        NodeMessage::Heartbeat { ready } => cluster.handle_heartbeat(from, ready),
        NodeMessage::Farewell => cluster.handle_farewell(from),
        NodeMessage::SignOut { player, why } => services.connections.sign_out(player, why).close(),
        NodeMessage::Seek(message) => services.matchmaker.handle(from, message),
        NodeMessage::Event(report) => services.events.handle_report(from, report),
        NodeMessage::Answer { serial, answer } => cluster.handle_answer(serial, answer),
        NodeMessage::Ask { serial, question } => {
            let services = services.clone();
            tokio::spawn(async move {
                let answer = answer(&services, question).await;
                services
                    .cluster
                    .send(from, &NodeMessage::Answer { serial, answer });
            });
        }
    }
}

async fn answer(services: &Services, question: Question) -> Answer {
    match question {
        Question::Lobby => Answer::Lobby(Box::new(services.lobby.own_part())),
        Question::Rooms => Answer::Rooms(admin::room_summaries(&services.rooms).await),
        Question::SignedIn(ids) => Answer::SignedIn(services.connections.signed_in_among(ids)),
        Question::UpdatePlayer(player) => {
            services.connections.update(player);
            Answer::Done
        }
        Question::SetNotice(text) => {
            services.notice.set_text(text);
            Answer::Done
        }
    }
}

fn heartbeat(services: &Services) -> NodeMessage {
    NodeMessage::Heartbeat {
        ready: services.health.is_ready(),
    }
}

async fn send_heartbeats(services: &Services) {
    loop {
        services.cluster.publish(&heartbeat(services));
        services.store.set_node_count(services.cluster.node_count());
        sleep(HEARTBEAT).await;
        services.cluster.check_peers();
    }
}

/// A new notice, name or ban is published only once. So a node that was disconnected or frozen
/// reads them from the store when it has recovered.
async fn reload_after_missed_messages(services: &Services) {
    let mut last_recovery = services.cluster.recovers_at();
    loop {
        sleep(HEARTBEAT).await;
        let recovery = services.cluster.recovers_at();
        if recovery > last_recovery
            && services.cluster.hears_all_nodes()
            && let Ok((_, notice_text)) = services.store.time_and_notice().await
        {
            last_recovery = recovery;
            services.notice.set_text(notice_text);
            for id in services.connections.player_ids() {
                services.players.reload(id).await;
            }
        }
    }
}
