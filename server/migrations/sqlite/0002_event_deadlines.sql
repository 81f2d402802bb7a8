-- When an event must take a turn even if nobody follows it, and the version for which that was worked out.
-- An older release saves events without these, so the two versions then differ and the sweeper works it out again.
ALTER TABLE events ADD COLUMN wake_at BIGINT;
ALTER TABLE events ADD COLUMN wake_version BIGINT NOT NULL DEFAULT 0;
CREATE INDEX events_by_wake ON events (wake_at) WHERE wake_at IS NOT NULL;
CREATE INDEX events_with_stale_wake ON events (code) WHERE wake_version <> version;
