-- Damaged rooms, events and games, with their bytes as they were found.
CREATE TABLE set_aside (
    id INTEGER PRIMARY KEY,
    -- 'room', 'event' or 'game'.
    kind TEXT NOT NULL,
    -- The code, or a game's id in hexadecimal.
    name TEXT NOT NULL,
    cause TEXT NOT NULL,
    state BLOB NOT NULL,
    -- For a room.
    progress BLOB
);
CREATE INDEX set_aside_by_name ON set_aside (name);
