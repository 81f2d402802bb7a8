//! The real binary, from outside: over sockets, through HTTP, and under `kill -9`.

mod crashes;
mod games;
mod http;
mod limits;
mod presence;
mod refusals;
mod startup;
mod support;
