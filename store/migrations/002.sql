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

-- These two have rows only in a kind that ranks by score.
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
