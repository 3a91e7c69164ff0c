-- Format 3: rounds, a roster with leavers, edited forms, and the indexes for questions, words and accuracy.
-- `upgrade.rs` then derives every record again.

CREATE TABLE rounds (name TEXT PRIMARY KEY, opens TEXT NOT NULL, closes TEXT NOT NULL);

ALTER TABLE roster ADD COLUMN email TEXT;
ALTER TABLE roster ADD COLUMN left_on TEXT;
-- Derived: the last word of `name_key`.
ALTER TABLE roster ADD COLUMN surname TEXT NOT NULL DEFAULT '';
CREATE INDEX roster_by_surname ON roster (surname);
CREATE INDEX roster_by_email ON roster (email) WHERE email IS NOT NULL;
-- The roster as it was before its last change, as JSON. There is one row at most.
CREATE TABLE earlier_roster (body TEXT NOT NULL);

-- Lists that were sent to be searched for or previewed. They are dropped after a day.
CREATE TABLE lists (id TEXT PRIMARY KEY, made_at TEXT NOT NULL, body TEXT NOT NULL);

-- The id that an edited form first had, and its earlier profiles as a JSON array.
ALTER TABLE forms ADD COLUMN first_id TEXT;
ALTER TABLE forms ADD COLUMN earlier TEXT NOT NULL DEFAULT '[]';

-- What `matched_roster_id` rests on.
ALTER TABLE records ADD COLUMN matched_by TEXT;
UPDATE records SET matched_by = 'id' WHERE matched_roster_id IS NOT NULL;
-- What makes it the same return when it comes in another file.
ALTER TABLE records ADD COLUMN fingerprint TEXT;
CREATE INDEX records_by_fingerprint ON records (fingerprint) WHERE fingerprint IS NOT NULL;
-- How often its form was edited after it was read, and the keys that its items have had since, as a JSON object.
ALTER TABLE records ADD COLUMN stale BIGINT NOT NULL DEFAULT 0;
CREATE INDEX records_stale ON records (id) WHERE stale > 0;
ALTER TABLE records ADD COLUMN aliases TEXT NOT NULL DEFAULT '{}';
-- Derived. `placed_on` is the day that decides its round, and `own_period` the period that it has in none.
ALTER TABLE records ADD COLUMN linked_by TEXT;
ALTER TABLE records ADD COLUMN email TEXT;
ALTER TABLE records ADD COLUMN placed_on TEXT;
ALTER TABLE records ADD COLUMN own_period TEXT;
ALTER TABLE records ADD COLUMN unclear BIGINT NOT NULL DEFAULT 0;
-- Derived: a hash of what its rows say.
ALTER TABLE records ADD COLUMN says TEXT;
CREATE INDEX records_by_link ON records (kind, linked_by, roster_id, name_key, id);
CREATE INDEX records_unclear ON records (name_key, id, kind, period, superseded_by) WHERE unclear > 0;
CREATE INDEX records_compared ON records (kind, superseded_by, person, period, dated, form, says, name_key, id);

-- The other files that a return has come in.
CREATE TABLE repeats (record BIGINT NOT NULL, file TEXT NOT NULL, part TEXT NOT NULL, PRIMARY KEY (file, part));
CREATE INDEX repeats_of_record ON repeats (record);

-- Derived. `withheld` is 1 where a name is kept from publication by default, and 2 where an officer keeps it.
ALTER TABLE names ADD COLUMN withheld BIGINT NOT NULL DEFAULT 0;
CREATE INDEX names_withheld ON names (withheld, period, record, position, match_key) WHERE withheld > 0;
-- Derived: each section of each declaration. Answers that say the same in the same words share `same`.
CREATE TABLE answers (
  record BIGINT NOT NULL,
  position BIGINT NOT NULL,
  section TEXT NOT NULL,
  period TEXT NOT NULL,
  state TEXT NOT NULL,
  same TEXT NOT NULL,
  unreviewed BIGINT NOT NULL,
  superseded BIGINT NOT NULL,
  PRIMARY KEY (record, position)
);
CREATE INDEX answers_by_question ON answers (section, same, period, unreviewed, superseded, state, position, record);
-- Derived: a declaration's words that are in no name. `words` is `quote` as a search compares it.
CREATE TABLE passages (
  record BIGINT NOT NULL,
  position BIGINT NOT NULL,
  period TEXT NOT NULL,
  words TEXT NOT NULL,
  body TEXT NOT NULL,
  PRIMARY KEY (record, position)
);
-- Derived: what reviewers made of the reader's rows, by their confidence.
CREATE TABLE checks (
  record BIGINT NOT NULL,
  band TEXT NOT NULL,
  form TEXT NOT NULL,
  period TEXT NOT NULL,
  confirmed BIGINT NOT NULL,
  corrected BIGINT NOT NULL,
  missed BIGINT NOT NULL,
  PRIMARY KEY (record, band)
);

-- The rest of an original that is too large for one row of `files`.
CREATE TABLE chunks (file TEXT NOT NULL, position BIGINT NOT NULL, content {bytes} NOT NULL, PRIMARY KEY (file, position));
-- The units of the roster that an account is limited to, as a JSON array. An empty one is no limit.
ALTER TABLE accounts ADD COLUMN units TEXT NOT NULL DEFAULT '[]';
-- How many steps of wiping the store's own files are still due. Until it is reported done, `subject` is as `person 7`.
ALTER TABLE erasures ADD COLUMN due BIGINT NOT NULL DEFAULT 0;
ALTER TABLE erasures ADD COLUMN subject TEXT;
-- `name` is now the hash of a name with its address, and `account` that of the name alone.
ALTER TABLE attempts ADD COLUMN account TEXT;
