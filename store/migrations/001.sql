-- Times are nanoseconds, a benchmark's start counts them from 1970, and sizes are bytes.

CREATE TABLE entries (
    id     INTEGER PRIMARY KEY,
    name   TEXT NOT NULL,
    status TEXT NOT NULL
) STRICT;

-- A guest of a benchmark may share its name with an entry of the contest.
CREATE UNIQUE INDEX entries_by_name ON entries (name, status = 'guest');

CREATE TABLE versions (
    id           INTEGER PRIMARY KEY,
    entry_id     INTEGER NOT NULL REFERENCES entries,
    number       INTEGER NOT NULL,
    place        TEXT NOT NULL,
    digest       TEXT NOT NULL,
    form         TEXT NOT NULL,
    main         TEXT NOT NULL,
    source_bytes INTEGER NOT NULL,
    problem      TEXT NOT NULL,
    notes        TEXT NOT NULL, -- one a line
    late         INTEGER NOT NULL,
    modified     TEXT NOT NULL, -- RFC 3339; the year 1 if unknown
    removed      INTEGER NOT NULL,
    UNIQUE (entry_id, number)
) STRICT;

CREATE TABLE files (
    version_id INTEGER NOT NULL REFERENCES versions,
    name       TEXT NOT NULL,
    executable INTEGER NOT NULL,
    data       BLOB,
    PRIMARY KEY (version_id, name)
) STRICT;

CREATE TABLE builds (
    version_id INTEGER PRIMARY KEY REFERENCES versions,
    language   TEXT NOT NULL,
    notes      TEXT NOT NULL, -- one a line
    log        BLOB
) STRICT;

CREATE TABLE mazes (
    id          INTEGER PRIMARY KEY,
    digest      TEXT NOT NULL UNIQUE,
    rows        INTEGER NOT NULL,
    cols        INTEGER NOT NULL,
    best        INTEGER NOT NULL,
    lower_bound INTEGER NOT NULL,
    proven      INTEGER NOT NULL,
    route       TEXT NOT NULL,
    text        BLOB NOT NULL
) STRICT;

CREATE TABLE rounds (
    id            INTEGER PRIMARY KEY,
    kind          TEXT NOT NULL,
    path          TEXT NOT NULL,
    seed          TEXT, -- decimal, since SQLite has no unsigned integers
    count         INTEGER NOT NULL,
    rows          INTEGER NOT NULL,
    cols          INTEGER NOT NULL,
    algorithm     TEXT NOT NULL,
    loops         REAL,
    keys          INTEGER,
    time_limit    INTEGER NOT NULL,
    memory_limit  INTEGER NOT NULL,
    output_limit  INTEGER NOT NULL,
    process_limit INTEGER NOT NULL
) STRICT;

CREATE TABLE round_mazes (
    round_id  INTEGER NOT NULL REFERENCES rounds,
    position  INTEGER NOT NULL,
    name      TEXT NOT NULL,
    algorithm TEXT NOT NULL,
    maze_id   INTEGER NOT NULL REFERENCES mazes,
    PRIMARY KEY (round_id, position)
) STRICT, WITHOUT ROWID;

-- Rows are only ever added. Of those for one round, version and maze, the newest counts.
CREATE TABLE runs (
    id         INTEGER PRIMARY KEY,
    round_id   INTEGER NOT NULL REFERENCES rounds,
    version_id INTEGER NOT NULL REFERENCES versions,
    maze_id    INTEGER NOT NULL REFERENCES mazes,
    recipe     TEXT NOT NULL,
    isolation  TEXT NOT NULL,
    verdict    TEXT NOT NULL,
    message    TEXT NOT NULL,
    length     INTEGER NOT NULL,
    fault      TEXT NOT NULL,
    line       INTEGER NOT NULL,
    col        INTEGER NOT NULL,
    exit_code  INTEGER NOT NULL,
    cpu        INTEGER NOT NULL,
    wall       INTEGER NOT NULL,
    memory     INTEGER NOT NULL,
    forked     INTEGER NOT NULL
) STRICT;

CREATE INDEX runs_by_round ON runs (round_id);

-- Apart from runs, so that a leaderboard reads none of it.
CREATE TABLE outputs (
    run_id INTEGER PRIMARY KEY REFERENCES runs,
    answer BLOB,
    stdout BLOB,
    stderr BLOB
) STRICT;

CREATE TABLE benches (
    id        INTEGER PRIMARY KEY,
    round_id  INTEGER REFERENCES rounds,
    purpose   TEXT NOT NULL,
    kind      TEXT NOT NULL,
    machine   TEXT NOT NULL,
    isolation TEXT NOT NULL,
    started   INTEGER NOT NULL
) STRICT;

CREATE TABLE bench_cases (
    bench_id  INTEGER NOT NULL REFERENCES benches,
    position  INTEGER NOT NULL,
    name      TEXT NOT NULL,
    algorithm TEXT NOT NULL,
    digest    TEXT NOT NULL,
    rows      INTEGER NOT NULL,
    cols      INTEGER NOT NULL,
    best      INTEGER NOT NULL,
    proven    INTEGER NOT NULL,
    PRIMARY KEY (bench_id, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE samples (
    bench_id   INTEGER NOT NULL REFERENCES benches,
    version_id INTEGER NOT NULL REFERENCES versions,
    baseline   INTEGER NOT NULL,
    position   INTEGER NOT NULL, -- of the case; -1 for start-up
    pass       INTEGER NOT NULL,
    verdict    TEXT NOT NULL,
    message    TEXT NOT NULL,
    length     INTEGER NOT NULL,
    cpu        INTEGER NOT NULL,
    wall       INTEGER NOT NULL,
    memory     INTEGER NOT NULL,
    forked     INTEGER NOT NULL
) STRICT;

CREATE INDEX samples_by_bench ON samples (bench_id);
