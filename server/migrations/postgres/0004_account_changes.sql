-- What `restore` needs, so that an older backup undoes no erasure, ban or revoked token.

-- When the player's tokens, ban or locked name last changed: Unix time, in milliseconds.
ALTER TABLE players ADD COLUMN access_changed_at BIGINT NOT NULL DEFAULT 0;

CREATE TABLE erased_players (
    player_id BIGINT PRIMARY KEY
);

-- Erased or banned players whom a restore has brought back into rooms and events. The sweeper takes them out.
CREATE TABLE pending_removals (
    player_id BIGINT PRIMARY KEY
);
