//! The signals that stop the program.

/// Listens from now on, and resolves on SIGTERM or Ctrl-C.
///
/// SIGHUP stops only a program that runs in a terminal, where it means that the terminal has
/// closed. Elsewhere it is sent to ask for a reload, and nobody expects that to end the service.
#[cfg(unix)]
pub fn stop() -> std::io::Result<impl Future<Output = ()>> {
    use std::io::IsTerminal;

    use tokio::signal::unix::{SignalKind, signal};

    let (mut terminate, mut interrupt) = (
        signal(SignalKind::terminate())?,
        signal(SignalKind::interrupt())?,
    );
    let (mut hangup, in_terminal) = (
        signal(SignalKind::hangup())?,
        std::io::stderr().is_terminal(),
    );
    // With this caught, a limit on the size of files fails a write instead of killing the process.
    drop(signal(SignalKind::from_raw(
        rustix::process::Signal::XFSZ.as_raw(),
    ))?);
    Ok(async move {
        loop {
            tokio::select! {
                _ = terminate.recv() => return,
                _ = interrupt.recv() => return,
                _ = hangup.recv() => {}
            }
            if in_terminal {
                return tracing::info!("SIGHUP: the terminal has closed");
            }
            tracing::warn!("SIGHUP is ignored: restart the server to apply new settings");
        }
    })
}

/// Resolves on Ctrl-C.
#[cfg(not(unix))]
pub fn stop() -> std::io::Result<impl Future<Output = ()>> {
    Ok(async { tokio::signal::ctrl_c().await.unwrap_or_default() })
}
