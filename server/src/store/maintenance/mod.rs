//! The commands that work on a whole database, outside the running server.

mod backup;
mod check;
mod restore;
mod transfer;

pub use backup::backup;
pub use check::{CheckReport, check_folder, check_postgres};
pub use restore::{RestoreReport, restore};
pub use transfer::move_to_postgres;
