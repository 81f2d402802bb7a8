//! The real binary, from outside: over sockets, through HTTP, and under `kill -9`.

mod crashes;
mod games;
mod http;
mod limits;
mod lobby;
mod matches;
mod players;
mod presence;
mod refusals;
mod startup;
mod support;
