{{postgres only}} CREATE EXTENSION IF NOT EXISTS vector;

-- What a user added: a file, a page, a line of JSON Lines or a pasted text.
-- Its passages have consecutive ids, from first_passage.
CREATE TABLE sources (
    id            TEXT PRIMARY KEY,
    title         TEXT NOT NULL,
    origin        TEXT NOT NULL,
    first_passage BIGINT NOT NULL,
    passages      BIGINT NOT NULL,
    added         BIGINT NOT NULL
);
CREATE INDEX sources_by_origin ON sources (origin);

CREATE TABLE passages (
    id      {{id}},
    source  TEXT NOT NULL,
    record  BOOLEAN NOT NULL,
    heading TEXT NOT NULL,
    body    TEXT NOT NULL
);

-- The keyword index, derived from passages; knowledge/postings.go has the layout.
CREATE TABLE postings (
    bucket BIGINT NOT NULL,
    block  BIGINT NOT NULL,
    data   {{blob}} NOT NULL,
    PRIMARY KEY (bucket, block)
);
{{postgres only}} ALTER TABLE postings ALTER data SET STORAGE EXTERNAL;

CREATE TABLE embeddings (
    passage   BIGINT PRIMARY KEY REFERENCES passages ON DELETE CASCADE,
    model     TEXT NOT NULL,
    embedding {{vector}} NOT NULL
);

-- When each request of the last minute went to the embeddings provider.
CREATE TABLE embedding_requests (at BIGINT NOT NULL);

CREATE TABLE knowledge_state (
    name  TEXT PRIMARY KEY,
    value BIGINT NOT NULL
);
