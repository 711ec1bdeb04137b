-- +goose Up
-- Times are microseconds since 1970.
CREATE TABLE runs (
    position     INTEGER PRIMARY KEY, -- the order of creation, whatever the clock did
    id           TEXT    NOT NULL UNIQUE,
    conversation TEXT    NOT NULL,
    question     TEXT    NOT NULL,
    status       TEXT    NOT NULL,
    format       INTEGER NOT NULL,
    created      INTEGER NOT NULL,
    updated      INTEGER NOT NULL,
    owner        INTEGER NOT NULL,
    owner_lock   TEXT    NOT NULL     -- the file that the owner keeps locked while it lives
) STRICT;
CREATE INDEX runs_by_conversation ON runs (conversation, position);

CREATE TABLE events (
    run  INTEGER NOT NULL REFERENCES runs (position) ON DELETE CASCADE,
    seq  INTEGER NOT NULL,
    kind TEXT    NOT NULL,
    key  TEXT    NOT NULL,
    at   INTEGER NOT NULL,
    data TEXT    NOT NULL,
    PRIMARY KEY (run, seq)
) STRICT;
CREATE UNIQUE INDEX events_by_key ON events (run, kind, key) WHERE key <> '';

CREATE TABLE blobs (
    hash TEXT NOT NULL PRIMARY KEY,
    data BLOB
) STRICT;

CREATE TABLE notes (
    key     TEXT NOT NULL PRIMARY KEY,
    value   TEXT NOT NULL,
    expires INTEGER
) STRICT;
