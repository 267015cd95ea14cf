-- Version 1 is built in, and has no row.
CREATE TABLE guidance (
    version BIGINT PRIMARY KEY,
    body    TEXT NOT NULL,
    note    TEXT NOT NULL,
    created BIGINT NOT NULL
);

-- What the agent wrote, or would have. Two processes that decide on the same
-- entries ask for the same place, and only one gets it.
CREATE TABLE ledger (
    id      TEXT PRIMARY KEY,
    shopper TEXT NOT NULL,
    live    BOOLEAN NOT NULL,
    place   BIGINT NOT NULL,
    sent    BOOLEAN NOT NULL,
    made    BIGINT NOT NULL,
    body    TEXT NOT NULL,
    UNIQUE (shopper, live, place)
);
CREATE INDEX ledger_pending ON ledger (made) WHERE live AND NOT sent;

CREATE TABLE chat_turns (
    chat     TEXT NOT NULL,
    place    BIGINT NOT NULL,
    shopper  TEXT NOT NULL,
    agent    TEXT NOT NULL,
    guidance BIGINT NOT NULL,
    body     TEXT NOT NULL,
    PRIMARY KEY (chat, place)
);
CREATE INDEX chat_turns_shopper ON chat_turns (shopper);

-- Steps that happen once in the life of a store.
CREATE TABLE milestones (
    name TEXT PRIMARY KEY
);
