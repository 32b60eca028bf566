-- Format 2 only adds tables. withoutFormat2 in schema.go lists their columns too.

-- A version that format 1 stored has no receipt.
CREATE TABLE receipts (
    version_id    INTEGER PRIMARY KEY REFERENCES versions,
    received      INTEGER NOT NULL, -- by the judge's clock, from 1970
    modified_file TEXT NOT NULL     -- the file that gave versions.modified
) STRICT;

-- A round that is not listed here is on the contest's own mazes.
CREATE TABLE round_sets (
    round_id INTEGER PRIMARY KEY REFERENCES rounds,
    maze_set TEXT NOT NULL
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
