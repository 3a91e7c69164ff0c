-- Format 2: forms are remembered.

-- `profile` is the form as TOML, and `known_from` is blank or round. `serial` rises with each that is remembered.
CREATE TABLE forms (
  serial {id},
  id TEXT NOT NULL UNIQUE,
  known_from TEXT NOT NULL,
  title TEXT,
  questions BIGINT NOT NULL,
  profile TEXT NOT NULL,
  added_at TEXT NOT NULL,
  -- Whether the returns that were read alone before it came have been tried against it.
  applied BIGINT NOT NULL DEFAULT 0
);

-- The batch that a record came in.
ALTER TABLE records ADD COLUMN batch TEXT;
-- Derived: the id of a form that was known when it was read, and whether it is on none that is remembered.
ALTER TABLE records ADD COLUMN form TEXT;
ALTER TABLE records ADD COLUMN alone BIGINT NOT NULL DEFAULT 0;
CREATE INDEX records_of_batch ON records (batch, kind, form, alone);
CREATE INDEX records_on_form ON records (form) WHERE form IS NOT NULL;
CREATE INDEX records_alone ON records (id) WHERE alone = 1;

-- An upload's files wait until its forms are learned. It then has the serial of the latest form.
ALTER TABLE uploads ADD COLUMN latest_form BIGINT;
ALTER TABLE uploads ADD COLUMN attempts BIGINT NOT NULL DEFAULT 0;
UPDATE uploads SET latest_form = 0;
