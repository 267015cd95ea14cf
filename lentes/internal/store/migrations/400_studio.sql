-- What has been used of a limit, in the hour or day that ends at resets.
CREATE TABLE quotas (
    name    TEXT NOT NULL,
    resets  BIGINT NOT NULL,
    used    BIGINT NOT NULL,
    largest BIGINT NOT NULL, -- the dearest single use
    PRIMARY KEY (resets, name)
);

-- Only digests of the admin token and of sessions are kept.
CREATE TABLE studio_token (
    single BIGINT PRIMARY KEY CHECK (single = 1),
    digest TEXT NOT NULL
);

CREATE TABLE studio_sessions (
    digest  TEXT PRIMARY KEY,
    expires BIGINT NOT NULL
);
