//! The real binary, from outside: over sockets, through HTTP, and under `kill -9`.

mod admin;
mod cluster;
mod crashes;
mod damage;
mod data_folder;
mod disk;
mod events;
mod fixtures;
mod floods;
mod games;
mod groups;
mod http;
mod limits;
mod lobby;
mod matches;
mod one_connection;
mod players;
mod presence;
mod refusals;
mod restore;
mod retention;
mod startup;
mod support;
mod upgrade;
