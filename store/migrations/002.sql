-- Format 2 only adds tables. withoutFormat2 in schema.go lists their columns too.

-- A version that format 1 stored has no receipt.
CREATE TABLE receipts (
    version_id    INTEGER PRIMARY KEY REFERENCES versions,
    received      INTEGER NOT NULL, -- by the judge's clock, from 1970
    modified_file TEXT NOT NULL,    -- the file that gave versions.modified
    packed        INTEGER NOT NULL  -- that file lay in an archive
) STRICT;

-- A correction keeps the time of the version of its entry that has the number original.
CREATE TABLE corrections (
    version_id INTEGER PRIMARY KEY REFERENCES versions,
    original   INTEGER NOT NULL
) STRICT;

CREATE TABLE worksheet_rows (
    version_id INTEGER PRIMARY KEY REFERENCES versions,
    submitted  TEXT NOT NULL, -- like versions.modified, with UTC for the worksheet's unknown zone
    late_by    INTEGER        -- NULL if Moodle is not known to have a due date
) STRICT;

CREATE TABLE disqualifications (
    entry_id INTEGER PRIMARY KEY REFERENCES entries,
    reason   TEXT NOT NULL
) STRICT;

-- Files that are not source. A changed one is a further row, so none is lost.
CREATE TABLE attachments (
    id       INTEGER PRIMARY KEY,
    entry_id INTEGER NOT NULL REFERENCES entries,
    name     TEXT NOT NULL,
    data     BLOB
) STRICT;
CREATE INDEX attachments_by_name ON attachments (entry_id, name);

-- What the last download held for one student, beyond a version.
CREATE TABLE downloads (
    place            TEXT PRIMARY KEY, -- as in versions
    canvas_prefix    TEXT NOT NULL,
    only_attachments INTEGER NOT NULL
) STRICT;

-- The folders and archives that were given as --entries, which no entry may read.
CREATE TABLE collections (
    path TEXT PRIMARY KEY -- relative to the contest if it lies inside
) STRICT;

-- A round that is not listed here is on the contest's own mazes.
CREATE TABLE round_sets (
    round_id INTEGER PRIMARY KEY REFERENCES rounds,
    maze_set TEXT NOT NULL
) STRICT;

-- A run that is not listed here was made on the judge's own machine.
CREATE TABLE run_workers (
    run_id INTEGER PRIMARY KEY REFERENCES runs,
    worker TEXT NOT NULL
) STRICT;

CREATE TABLE workers (
    name        TEXT PRIMARY KEY,
    secret_hash BLOB, -- NULL if it came through an existing cluster
    removed     INTEGER NOT NULL DEFAULT 0,
    -- The rest is what the coordinator last knew of it.
    platform    TEXT NOT NULL DEFAULT '',
    isolation   TEXT NOT NULL DEFAULT '',
    slots       INTEGER NOT NULL DEFAULT 0, -- 0 once it has left
    speed       REAL NOT NULL DEFAULT 0,
    runs        INTEGER NOT NULL DEFAULT 0,
    doing       TEXT NOT NULL DEFAULT '',   -- a line for each task
    seen        INTEGER NOT NULL DEFAULT 0  -- seconds from 1970
) STRICT;

-- The one certificate by which workers know the coordinator, in PEM.
CREATE TABLE certificate (
    id          INTEGER PRIMARY KEY CHECK (id = 1),
    certificate BLOB NOT NULL,
    private_key BLOB NOT NULL
) STRICT;

-- These four have rows only in a kind that ranks by score.
CREATE TABLE scores (
    run_id    INTEGER PRIMARY KEY REFERENCES runs,
    total     REAL NOT NULL,
    best_trip REAL NOT NULL,
    turns     INTEGER NOT NULL,
    distance  REAL NOT NULL
) STRICT;

CREATE TABLE optimal_trips (
    maze_id      INTEGER PRIMARY KEY REFERENCES mazes,
    optimal_trip REAL NOT NULL
) STRICT;

CREATE TABLE sample_scores (
    bench_id  INTEGER NOT NULL REFERENCES benches,
    sample    INTEGER NOT NULL, -- its position among the benchmark's samples
    total     REAL NOT NULL,
    best_trip REAL NOT NULL,
    turns     INTEGER NOT NULL,
    distance  REAL NOT NULL,
    PRIMARY KEY (bench_id, sample)
) STRICT, WITHOUT ROWID;

CREATE TABLE bench_optimal_trips (
    bench_id     INTEGER NOT NULL REFERENCES benches,
    position     INTEGER NOT NULL, -- of the case
    optimal_trip REAL NOT NULL,
    PRIMARY KEY (bench_id, position)
) STRICT, WITHOUT ROWID;

-- The tables from here on are those of a served contest. Their times count from
-- 1970, with NULL for "not yet". They name an entry by its name, since an account
-- has one before it has a row in entries.
CREATE INDEX runs_by_version ON runs (version_id);
CREATE INDEX runs_not_built ON runs (version_id) WHERE verdict = 'compile_error';
CREATE INDEX runs_crashed ON runs (version_id) WHERE verdict = 'runtime_error';

CREATE TABLE site (
    id        INTEGER PRIMARY KEY CHECK (id = 1),
    opened    INTEGER NOT NULL, -- when the folder was first served
    secret    BLOB NOT NULL,    -- encrypts the positions in the event feed
    salt      TEXT NOT NULL,
    hash      TEXT NOT NULL,    -- of the salt and the final mazes
    thawed    INTEGER,
    published INTEGER
) STRICT;

CREATE TABLE accounts (
    id            INTEGER PRIMARY KEY,
    name          TEXT NOT NULL,
    folded_name   TEXT NOT NULL UNIQUE,
    role          TEXT NOT NULL,
    entry         TEXT NOT NULL, -- '' for staff
    password_hash TEXT NOT NULL,
    token_hash    TEXT NOT NULL,
    signed_up     INTEGER NOT NULL, -- its holder chose the name
    disabled      INTEGER NOT NULL,
    generation    INTEGER NOT NULL, -- counts the times that its logins were ended
    created       INTEGER NOT NULL
) STRICT;

CREATE TABLE sessions (
    hash       TEXT PRIMARY KEY,
    account_id INTEGER NOT NULL REFERENCES accounts,
    generation INTEGER NOT NULL,
    expires    INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- Rows are only ever added, so that a freeze can hide the later ones.
CREATE TABLE choices (
    id      INTEGER PRIMARY KEY,
    entry   TEXT NOT NULL,
    version INTEGER NOT NULL, -- its number; 0 for the newest that built
    time    INTEGER NOT NULL
) STRICT;

CREATE TABLE extensions (
    entry    TEXT PRIMARY KEY,
    deadline INTEGER NOT NULL
) STRICT;

-- The version's runs up to last_run are to be made again.
CREATE TABLE rejudges (
    version_id INTEGER PRIMARY KEY REFERENCES versions,
    last_run   INTEGER NOT NULL
) STRICT;

CREATE TABLE messages (
    id       INTEGER PRIMARY KEY,
    time     INTEGER NOT NULL,
    author   TEXT NOT NULL,
    asker    TEXT NOT NULL, -- the entry that asks; '' in what staff write
    receiver TEXT NOT NULL, -- the one entry that an answer is for, or ''
    reply_to INTEGER REFERENCES messages,
    text     TEXT NOT NULL
) STRICT;

CREATE TABLE acts (
    id      INTEGER PRIMARY KEY,
    time    INTEGER NOT NULL,
    account TEXT NOT NULL,
    action  TEXT NOT NULL,
    subject TEXT NOT NULL,
    detail  TEXT NOT NULL
) STRICT;

-- A row says that an object changed for one audience. It does not hold the object.
CREATE TABLE events (
    id          INTEGER PRIMARY KEY,
    public      INTEGER NOT NULL,
    type        TEXT NOT NULL,
    subject     TEXT NOT NULL,
    fingerprint TEXT NOT NULL
) STRICT;
