-- The studio's spend cap, on the runs that it queued.
ALTER TABLE rehearsal_runs ADD COLUMN daily_cap TEXT;

-- The sections that the sources had at each stamp that a run has taken.
CREATE TABLE knowledge_outlines (
    stamp   TEXT NOT NULL,
    source  TEXT NOT NULL,
    heading TEXT NOT NULL
);
CREATE INDEX knowledge_outlines_by_stamp ON knowledge_outlines (stamp);

-- The River jobs that live processes have in hand.
{{postgres only}} CREATE TABLE queue_leases (job BIGINT NOT NULL, renewed TIMESTAMPTZ NOT NULL);
