//! What every other layer may use.

pub mod logs;
pub mod settings;
