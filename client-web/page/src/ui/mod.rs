//! What screens are made of: the board, the table, widgets, and the frame around them. Styles are
//! in
//! `client-web/styles`.

mod app;
pub mod board;
pub mod computer_delay;
pub mod double_tap;
pub mod frame;
pub mod icons;
pub mod input;
pub mod invite;
pub mod lazy;
pub mod menus;
pub mod navigation;
pub mod pickers;
pub mod reveal;
pub mod stepper;
pub mod styles;
pub mod table;
pub mod tables;
pub mod thumbnail;
pub mod widgets;

pub use app::{App, Sheet};
