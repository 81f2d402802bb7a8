//! Finding the timed games that players are in.
