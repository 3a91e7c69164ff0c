-- Format 1. {id} is a number that is never used twice, and {bytes} the store's type for them.

-- Originals, and the texts that offsets refer to. Neither ever changes.
CREATE TABLE files (sha256 TEXT PRIMARY KEY, size BIGINT NOT NULL, content {bytes} NOT NULL);
CREATE TABLE texts (id TEXT PRIMARY KEY, file TEXT NOT NULL, body TEXT NOT NULL);
CREATE INDEX texts_of_file ON texts (file);
-- Where a model's replies about a file were cached, so that they can be deleted with it.
CREATE TABLE replies (file TEXT NOT NULL, path TEXT NOT NULL, PRIMARY KEY (file, path));

CREATE TABLE people (id {id}, added_at TEXT NOT NULL);
CREATE TABLE roster (id_key TEXT PRIMARY KEY, id TEXT NOT NULL, name TEXT NOT NULL, name_key TEXT NOT NULL, unit TEXT);
CREATE INDEX roster_by_name ON roster (name_key);

-- A declaration, a pack, a filing, or a file that gave none of these.
CREATE TABLE records (
  id {id},
  kind TEXT NOT NULL,
  -- What makes it the same record when its file comes again.
  identity TEXT NOT NULL UNIQUE,
  added_at TEXT NOT NULL,
  added_by TEXT NOT NULL,
  how TEXT NOT NULL,
  reading BIGINT NOT NULL DEFAULT 0,
  -- What was decided on arrival. Reviews override it.
  matched_person BIGINT,
  matched_roster_id TEXT,
  matched_successor BIGINT,
  -- On a document that waits for the rest of its pack, its batch.
  held TEXT,
  -- The rest is derived from the reading and the reviews.
  title TEXT NOT NULL DEFAULT '',
  name_key TEXT NOT NULL DEFAULT '',
  source TEXT NOT NULL DEFAULT '',
  person BIGINT,
  reference TEXT,
  roster_id TEXT,
  period TEXT,
  dated TEXT,
  superseded_by BIGINT,
  status TEXT NOT NULL DEFAULT 'open',
  doubt BIGINT NOT NULL DEFAULT 0,
  gaps BIGINT NOT NULL DEFAULT 0,
  summary TEXT NOT NULL DEFAULT '{}'
);
CREATE INDEX records_in_order ON records (kind, id);
CREATE INDEX records_by_name ON records (kind, name_key, id, period, superseded_by, gaps, status);
CREATE INDEX records_queue ON records (doubt DESC, id, kind, status) WHERE status IN ('open', 'reopened');
CREATE INDEX records_counted ON records (kind, status, period, superseded_by, doubt, gaps, person, roster_id);
CREATE INDEX records_of_person ON records (person);
CREATE INDEX records_by_reference ON records (reference);
CREATE INDEX records_by_roster_id ON records (roster_id, person) WHERE roster_id IS NOT NULL;
CREATE INDEX records_superseded ON records (superseded_by) WHERE superseded_by IS NOT NULL;
CREATE INDEX records_held ON records (held) WHERE held IS NOT NULL;

-- The files of a record. `role` is main, shared (a booklet that other packs may have too) or attachment.
CREATE TABLE sources (
  record BIGINT NOT NULL,
  position BIGINT NOT NULL,
  file TEXT NOT NULL,
  name TEXT NOT NULL,
  part TEXT,
  role TEXT NOT NULL,
  PRIMARY KEY (record, position)
);
CREATE INDEX sources_of_file ON sources (file);

-- Both are only ever appended to, until their record is deleted.
CREATE TABLE readings (
  id {id},
  record BIGINT NOT NULL,
  made_at TEXT NOT NULL,
  reader TEXT NOT NULL,
  documents TEXT NOT NULL,
  body TEXT NOT NULL
);
CREATE INDEX readings_of_record ON readings (record);
CREATE TABLE reviews (
  id {id},
  record BIGINT NOT NULL,
  reading BIGINT NOT NULL,
  made_at TEXT NOT NULL,
  made_by TEXT NOT NULL,
  body TEXT NOT NULL
);
CREATE INDEX reviews_of_record ON reviews (record);

-- Derived: the names in each declaration's rows, and the sections that could hide one.
CREATE TABLE names (record BIGINT NOT NULL, position BIGINT NOT NULL, match_key TEXT NOT NULL, period TEXT NOT NULL);
CREATE INDEX names_of_record ON names (record);
CREATE INDEX names_by_key ON names (match_key, period, record, position);
CREATE TABLE holes (
  record BIGINT NOT NULL,
  kind TEXT NOT NULL,
  section TEXT NOT NULL,
  reason TEXT NOT NULL,
  period TEXT NOT NULL,
  PRIMARY KEY (record, kind, section, reason)
);
CREATE INDEX holes_counted ON holes (kind, section, reason, period, record);

CREATE TABLE uploads (
  id {id},
  made_at TEXT NOT NULL,
  made_by TEXT NOT NULL,
  touched_at TEXT NOT NULL,
  how TEXT NOT NULL,
  target BIGINT,
  state TEXT NOT NULL
);
CREATE TABLE arrivals (
  id {id},
  upload BIGINT NOT NULL,
  name TEXT NOT NULL,
  file TEXT NOT NULL,
  state TEXT NOT NULL,
  queued BIGINT NOT NULL DEFAULT 0,
  attempts BIGINT NOT NULL DEFAULT 0,
  error TEXT
);
CREATE INDEX arrivals_of_upload ON arrivals (upload, state);
CREATE INDEX arrivals_of_file ON arrivals (file);
CREATE INDEX arrivals_waiting ON arrivals (queued) WHERE state = 'waiting';

CREATE TABLE accounts (name TEXT PRIMARY KEY, role TEXT NOT NULL, password TEXT NOT NULL);
CREATE TABLE tokens (
  id {id},
  hash TEXT NOT NULL UNIQUE,
  account TEXT NOT NULL,
  -- A session has no label, and an API token no expiry.
  label TEXT,
  made_at TEXT NOT NULL,
  expires_at TEXT
);
-- Failed sign-ins, against a name and against an address. Both are hashed.
CREATE TABLE attempts (subject TEXT NOT NULL, made_at TEXT NOT NULL, name TEXT NOT NULL);
CREATE INDEX attempts_of_subject ON attempts (subject);

-- That something was deleted, and never what.
CREATE TABLE erasures (id {id}, made_at TEXT NOT NULL, made_by TEXT NOT NULL, reason TEXT NOT NULL, records BIGINT NOT NULL, files BIGINT NOT NULL);
