-- Format 1. A migration that has been released is never edited: its checksum is stored.

CREATE TABLE service (
    -- Service time, in milliseconds.
    now BIGINT NOT NULL,
    notice TEXT NOT NULL,
    -- The rest is for several nodes: their name on NATS, how many gaps their service time has skipped, and when it
    -- was right by the database's own clock.
    name TEXT,
    run BIGINT NOT NULL,
    stamped BIGINT NOT NULL
);
INSERT INTO service VALUES (0, '', NULL, 0, 0);

CREATE TABLE players (
    id INTEGER PRIMARY KEY,
    token_hash BLOB NOT NULL UNIQUE,
    -- Replaces token_hash when it is first used.
    next_token_hash BLOB,
    name TEXT NOT NULL,
    bot BOOLEAN NOT NULL,
    banned BOOLEAN NOT NULL DEFAULT FALSE,
    -- Whether the operator chose the name.
    name_locked BOOLEAN NOT NULL DEFAULT FALSE,
    -- Roughly when a guest last came, in service time. Null for a player who is kept for good.
    seen_at BIGINT,
    rating DOUBLE PRECISION NOT NULL DEFAULT 1500,
    deviation DOUBLE PRECISION NOT NULL DEFAULT 350,
    volatility DOUBLE PRECISION NOT NULL DEFAULT 0.06,
    rated_games BIGINT NOT NULL DEFAULT 0,
    -- Unix time, in seconds.
    rated_at BIGINT NOT NULL DEFAULT 0,
    established BOOLEAN NOT NULL DEFAULT FALSE
);
CREATE UNIQUE INDEX players_by_next_token ON players (next_token_hash) WHERE next_token_hash IS NOT NULL;
CREATE INDEX leaderboard ON players (rating) WHERE established AND NOT bot AND NOT banned;
CREATE INDEX guests ON players (seen_at) WHERE seen_at IS NOT NULL;

CREATE TABLE rooms (
    -- Counting up keeps the rooms in play on a few neighbouring pages. An id is never used again.
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    code TEXT NOT NULL UNIQUE,
    ended BOOLEAN NOT NULL,
    state BLOB NOT NULL
);

-- All that a move changes, and the version of the whole room.
CREATE TABLE room_progress (
    room_id INTEGER PRIMARY KEY REFERENCES rooms ON DELETE CASCADE,
    version BIGINT NOT NULL,
    -- What this version changed, for a node that reads it here before it hears of it.
    news BIGINT NOT NULL,
    -- No later than the room's next deadline. Moves that push the deadline back leave it alone.
    wake_at BIGINT NOT NULL DEFAULT 0,
    progress BLOB NOT NULL
);
CREATE INDEX rooms_by_wake ON room_progress (wake_at);

-- Who is seated in a room, or hosts it.
CREATE TABLE room_players (
    player_id BIGINT NOT NULL,
    room_id BIGINT NOT NULL REFERENCES rooms ON DELETE CASCADE,
    PRIMARY KEY (player_id, room_id)
) WITHOUT ROWID;
CREATE INDEX room_players_by_room ON room_players (room_id);

-- Finished rounds. They hold no names, so renaming or erasing a player reaches every one.
CREATE TABLE games (
    number INTEGER PRIMARY KEY,
    id BIGINT NOT NULL UNIQUE,
    record BLOB NOT NULL
);

CREATE TABLE game_players (
    game BIGINT NOT NULL,
    seat BIGINT NOT NULL,
    player_id BIGINT NOT NULL,
    -- After the game, if it was rated.
    rating BIGINT,
    rating_change BIGINT,
    provisional BOOLEAN,
    PRIMARY KEY (game, seat)
) WITHOUT ROWID;
CREATE INDEX history ON game_players (player_id, game);

CREATE TABLE events (
    id INTEGER PRIMARY KEY,
    code TEXT NOT NULL UNIQUE,
    version BIGINT NOT NULL,
    expires_at BIGINT NOT NULL,
    -- These three repeat the state, for lists.
    organiser BIGINT,
    title TEXT,
    ended BOOLEAN NOT NULL,
    state BLOB NOT NULL
);
CREATE INDEX events_by_expiry ON events (expires_at);

-- Who has entered an event, or organises it.
CREATE TABLE event_players (
    player_id BIGINT NOT NULL,
    event_id BIGINT NOT NULL REFERENCES events ON DELETE CASCADE,
    PRIMARY KEY (player_id, event_id)
) WITHOUT ROWID;
CREATE INDEX event_players_by_event ON event_players (event_id);

PRAGMA user_version = 1;
