//! The signals that stop the program.

/// Starts listening for signals, and returns a future that resolves on SIGTERM or Ctrl-C.
///
/// In a terminal it also resolves on SIGHUP, which means that the terminal has closed. Elsewhere
/// SIGHUP is usually a request to reload, so it must not stop the service.
#[cfg(unix)]
pub fn stop() -> std::io::Result<impl Future<Output = ()>> {
    use std::io::IsTerminal;

    use tokio::signal::unix::{SignalKind, signal};

    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut hangup = signal(SignalKind::hangup())?;
    let in_terminal = std::io::stderr().is_terminal();
    // Once SIGXFSZ has a handler, exceeding the file size limit fails the write instead of killing
    // the process. Tokio keeps the handler after the listener is dropped.
    let file_too_large = SignalKind::from_raw(rustix::process::Signal::XFSZ.as_raw());
    drop(signal(file_too_large)?);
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
