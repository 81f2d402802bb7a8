//! The real binary, from outside: over sockets, through HTTP, and under `kill -9`.

mod admin;
mod cluster;
mod crashes;
mod disk;
mod events;
mod floods;
mod games;
mod groups;
mod http;
mod limits;
mod lobby;
mod matches;
mod players;
mod presence;
mod refusals;
mod retention;
mod startup;
mod support;
