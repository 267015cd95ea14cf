-- How much of a run a Braintrust project has received.
CREATE TABLE braintrust_runs (
    project    TEXT NOT NULL,
    run        TEXT NOT NULL,
    experiment TEXT NOT NULL,
    revision   BIGINT NOT NULL,
    labelled   BIGINT NOT NULL, -- the time of the latest label sent
    PRIMARY KEY (project, run)
);
