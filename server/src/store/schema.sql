-- Service time, in milliseconds. One row.
CREATE TABLE service (now BIGINT NOT NULL);
INSERT INTO service VALUES (0);

CREATE TABLE players (
    id INTEGER PRIMARY KEY,
    token_hash BLOB NOT NULL UNIQUE,
    name TEXT NOT NULL
);

CREATE TABLE rooms (
    -- Counting up keeps the rooms in play on a few neighbouring pages. An id is never used again.
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    code TEXT NOT NULL UNIQUE,
    version BIGINT NOT NULL,
    -- No later than the room's next deadline. Moves that push the deadline back leave it alone.
    wake_at BIGINT NOT NULL,
    state BLOB NOT NULL
);
CREATE INDEX rooms_by_wake ON rooms (wake_at);
