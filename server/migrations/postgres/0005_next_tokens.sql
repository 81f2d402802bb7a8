-- Tokens that have been issued and not yet used. The first to be used replaces the player's token.
CREATE TABLE next_tokens (
    token_hash BYTEA PRIMARY KEY,
    player_id BIGINT NOT NULL REFERENCES players ON DELETE CASCADE,
    -- The row counts only while this is the player's token_hash.
    replaces BYTEA NOT NULL,
    -- Counts up for each player.
    number BIGINT NOT NULL
);
CREATE INDEX next_tokens_by_player ON next_tokens (player_id);
