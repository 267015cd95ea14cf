CREATE TABLE rehearsal_runs (
    id       TEXT PRIMARY KEY,
    number   BIGINT NOT NULL UNIQUE,
    kind     TEXT NOT NULL,
    parent   TEXT NOT NULL,
    gap      TEXT NOT NULL,
    demo     BOOLEAN NOT NULL,
    origin   TEXT NOT NULL,
    created  BIGINT NOT NULL,
    trials   BIGINT NOT NULL,
    total    BIGINT NOT NULL,
    players  TEXT NOT NULL,
    guidance BIGINT NOT NULL,
    judging  BIGINT NOT NULL,  -- the current one; 0 when there is none
    paused   BOOLEAN NOT NULL,
    revision BIGINT NOT NULL,  -- rises whenever a finished conversation may change
    world    TEXT NOT NULL     -- large, so it stays last
);
CREATE INDEX rehearsal_runs_by_parent ON rehearsal_runs (parent, number);

-- A scenario as it was, with its shopper's masked account.
CREATE TABLE rehearsal_cases (
    run      TEXT NOT NULL REFERENCES rehearsal_runs,
    scenario TEXT NOT NULL,
    shopper  TEXT NOT NULL,
    body     TEXT NOT NULL,
    PRIMARY KEY (run, scenario)
);
CREATE INDEX rehearsal_cases_by_shopper ON rehearsal_cases (shopper);

-- Every trial has its row from the start: the pending ones are the queue.
CREATE TABLE rehearsal_conversations (
    id       TEXT PRIMARY KEY,
    run      TEXT NOT NULL,
    place    BIGINT NOT NULL,
    scenario TEXT NOT NULL,
    trial    BIGINT NOT NULL,
    code     TEXT NOT NULL,
    judge    TEXT NOT NULL,
    failed   TEXT NOT NULL DEFAULT '', -- the judge's failed criteria, spaced
    cause    TEXT NOT NULL DEFAULT '',
    problem  TEXT NOT NULL DEFAULT '',
    opening  TEXT NOT NULL DEFAULT '',
    turns    BIGINT NOT NULL DEFAULT 0,
    tokens   BIGINT NOT NULL DEFAULT 0,
    cost     DOUBLE PRECISION NOT NULL DEFAULT 0,
    finished BIGINT NOT NULL DEFAULT 0,
    UNIQUE (run, place),
    FOREIGN KEY (run, scenario) REFERENCES rehearsal_cases ON DELETE CASCADE
);
CREATE INDEX rehearsal_conversations_by_scenario ON rehearsal_conversations (run, scenario, place);
CREATE INDEX rehearsal_conversations_by_cause ON rehearsal_conversations (run, cause, place) WHERE cause <> '';
CREATE INDEX rehearsal_conversations_failed ON rehearsal_conversations (run, place) WHERE cause <> '';
CREATE INDEX rehearsal_conversations_broken ON rehearsal_conversations (run, place) WHERE problem <> '';
CREATE INDEX rehearsal_conversations_pending ON rehearsal_conversations (run, place) WHERE code = 'pending' OR judge = 'pending';

CREATE TABLE rehearsal_transcripts (
    conversation TEXT PRIMARY KEY REFERENCES rehearsal_conversations ON DELETE CASCADE,
    body         TEXT NOT NULL
);

-- Version 1 is stored with the first edit or the first judging.
CREATE TABLE rehearsal_judge_prompts (
    version BIGINT PRIMARY KEY,
    body    TEXT NOT NULL,
    note    TEXT NOT NULL,
    created BIGINT NOT NULL
);

-- One pass of one judge over a run.
CREATE TABLE rehearsal_judgings (
    run     TEXT NOT NULL REFERENCES rehearsal_runs,
    number  BIGINT NOT NULL,
    prompt  BIGINT NOT NULL REFERENCES rehearsal_judge_prompts,
    model   TEXT NOT NULL,
    PRIMARY KEY (run, number)
);

CREATE TABLE rehearsal_verdicts (
    conversation TEXT NOT NULL REFERENCES rehearsal_conversations ON DELETE CASCADE,
    judging      BIGINT NOT NULL,
    status       TEXT NOT NULL,
    failed       TEXT NOT NULL,
    body         TEXT NOT NULL,
    PRIMARY KEY (conversation, judging)
);

CREATE TABLE rehearsal_labels (
    conversation TEXT NOT NULL REFERENCES rehearsal_conversations ON DELETE CASCADE,
    criterion    TEXT NOT NULL,
    run          TEXT NOT NULL,
    pass         BOOLEAN NOT NULL,
    note         TEXT NOT NULL,
    labelled     BIGINT NOT NULL,
    PRIMARY KEY (conversation, criterion)
);
CREATE INDEX rehearsal_labels_by_run ON rehearsal_labels (run);

-- Reports on finished runs. All of it can be worked out again.
CREATE TABLE rehearsal_reports (
    name  TEXT PRIMARY KEY,
    stamp TEXT NOT NULL,
    body  TEXT NOT NULL
);
