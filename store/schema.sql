-- Format 3. Durations are nanoseconds, and sizes are bytes. A time counts
-- nanoseconds from 1970, with NULL for "never" or "unknown". A time that came
-- with a file can lie in any year, so it is RFC 3339 text.

-- The content of every file and case, once. Blobs here and elsewhere are compressed as S2 blocks.
CREATE TABLE contents (
    id     INTEGER PRIMARY KEY,
    sha256 BLOB NOT NULL UNIQUE,
    data   BLOB
) STRICT;

CREATE TABLE entries (
    id           INTEGER PRIMARY KEY,
    name         TEXT NOT NULL,
    status       TEXT NOT NULL,
    disqualified TEXT NOT NULL DEFAULT '' -- the reason
) STRICT;

-- A guest of a benchmark may share its name with an entry of the contest.
CREATE UNIQUE INDEX entries_by_name ON entries (name, status = 'guest');

CREATE TABLE versions (
    id             INTEGER PRIMARY KEY,
    entry_id       INTEGER NOT NULL REFERENCES entries,
    number         INTEGER NOT NULL,
    origin         TEXT NOT NULL,
    digest         TEXT NOT NULL,
    form           TEXT NOT NULL,
    main           TEXT NOT NULL,
    source_bytes   INTEGER NOT NULL,
    problem        TEXT NOT NULL,
    notes          TEXT NOT NULL,              -- one a line
    received       INTEGER,                    -- by the judge's clock
    modified       TEXT NOT NULL,              -- the year 1 if unknown
    modified_file  TEXT NOT NULL,              -- the file that gave that time
    late           INTEGER NOT NULL,           -- Canvas says so
    submitted      TEXT,                       -- by Moodle's worksheet, with UTC for its unknown zone; NULL until one is read
    late_by        INTEGER,                    -- NULL if Moodle is not known to have a due date
    corrects       INTEGER NOT NULL DEFAULT 0, -- the number of the version whose time it keeps
    removed        INTEGER NOT NULL,
    pinned         INTEGER NOT NULL DEFAULT 0, -- a build file beside the same sources makes no new version
    owner_in_doubt INTEGER NOT NULL DEFAULT 0, -- the number in its origin may be part of a group's name
    compile_error  INTEGER NOT NULL DEFAULT 0, -- the verdict of its newest run
    rejudge_up_to  INTEGER NOT NULL DEFAULT 0, -- its runs up to this one are to be made again
    rejudges       INTEGER NOT NULL DEFAULT 0, -- how often that was asked for
    wanted_in      INTEGER NOT NULL DEFAULT 0, -- a round in which it is judged although it cannot count
    language       TEXT,                       -- NULL until it has been built
    build_notes    TEXT NOT NULL DEFAULT '',   -- one a line
    build_log      BLOB,                       -- last, so that no other query reads it
    UNIQUE (entry_id, number)
) STRICT;

CREATE TABLE files (
    version_id INTEGER NOT NULL REFERENCES versions,
    name       TEXT NOT NULL,
    executable INTEGER NOT NULL,
    content_id INTEGER NOT NULL REFERENCES contents,
    PRIMARY KEY (version_id, name)
) STRICT, WITHOUT ROWID;

-- Files that are not source. A changed one is a further row, so none is lost.
CREATE TABLE attachments (
    id         INTEGER PRIMARY KEY,
    entry_id   INTEGER NOT NULL REFERENCES entries,
    name       TEXT NOT NULL,
    content_id INTEGER NOT NULL REFERENCES contents,
    UNIQUE (entry_id, name, content_id)
) STRICT;

-- What the last download from Canvas or Moodle held for one student, beyond a version.
CREATE TABLE downloads (
    origin           TEXT PRIMARY KEY,
    canvas_prefix    TEXT NOT NULL,
    only_attachments INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- The folders and archives that were given as --entries, which no entry may read.
CREATE TABLE collections (
    path TEXT PRIMARY KEY -- relative to the contest if it lies inside
) STRICT, WITHOUT ROWID;

-- A case is what an entry is given, such as a maze, with the reference result.
CREATE TABLE cases (
    id          INTEGER PRIMARY KEY,
    digest      TEXT NOT NULL UNIQUE,
    content_id  INTEGER NOT NULL REFERENCES contents,
    rows        INTEGER NOT NULL,
    cols        INTEGER NOT NULL,
    best        INTEGER NOT NULL,
    best_score  REAL NOT NULL,
    lower_bound INTEGER NOT NULL,
    proven      INTEGER NOT NULL,
    solution    TEXT NOT NULL
) STRICT;

-- The files that a case names, and that are read only when it is run.
CREATE TABLE case_parts (
    case_id    INTEGER NOT NULL REFERENCES cases,
    content_id INTEGER NOT NULL REFERENCES contents,
    PRIMARY KEY (case_id, content_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE rounds (
    id            INTEGER PRIMARY KEY,
    case_set      TEXT NOT NULL, -- '' for the contest's own cases
    kind          TEXT NOT NULL,
    path          TEXT NOT NULL,
    seed          TEXT,          -- decimal, since SQLite has no unsigned integers
    count         INTEGER NOT NULL,
    rows          INTEGER NOT NULL,
    cols          INTEGER NOT NULL,
    algorithm     TEXT NOT NULL,
    loops         REAL,
    keys          INTEGER,
    time_limit    INTEGER NOT NULL,
    memory_limit  INTEGER NOT NULL,
    output_limit  INTEGER NOT NULL,
    process_limit INTEGER NOT NULL,
    skipped       TEXT NOT NULL  -- the digests of the cases that were left out, one a line
) STRICT;

CREATE TABLE round_cases (
    round_id  INTEGER NOT NULL REFERENCES rounds,
    position  INTEGER NOT NULL,
    name      TEXT NOT NULL,
    algorithm TEXT NOT NULL,
    case_id   INTEGER NOT NULL REFERENCES cases,
    PRIMARY KEY (round_id, position)
) STRICT, WITHOUT ROWID;

-- Rows are only ever added. Of those for one round, version and case, the newest counts.
CREATE TABLE runs (
    id            INTEGER PRIMARY KEY,
    round_id      INTEGER NOT NULL REFERENCES rounds,
    version_id    INTEGER NOT NULL REFERENCES versions,
    case_id       INTEGER NOT NULL REFERENCES cases,
    commands_hash TEXT NOT NULL,
    isolation     TEXT NOT NULL,
    worker        TEXT NOT NULL, -- '' for the judge's own machine
    verdict       TEXT NOT NULL,
    message       TEXT NOT NULL,
    length        INTEGER NOT NULL,
    score         REAL,          -- in a kind that ranks by one
    details       TEXT,          -- the kind's further measures, as a JSON object
    fault         TEXT NOT NULL,
    line          INTEGER NOT NULL,
    col           INTEGER NOT NULL,
    exit_code     INTEGER NOT NULL,
    cpu           INTEGER NOT NULL,
    wall          INTEGER NOT NULL,
    memory        INTEGER NOT NULL,
    forked        INTEGER NOT NULL
) STRICT;

-- Apart from runs, so that listing those reads none of this.
CREATE TABLE outputs (
    run_id        INTEGER PRIMARY KEY REFERENCES runs,
    answer        BLOB,
    stdout        BLOB,
    stderr        BLOB,
    judge_message BLOB,
    image         BLOB
) STRICT;

-- What each entry's uploads take, for its quota. See storage.go.
CREATE TABLE storage (
    entry_id INTEGER PRIMARY KEY REFERENCES entries,
    kept     INTEGER NOT NULL,
    logs     INTEGER NOT NULL
) STRICT;

-- Derived from runs: their index, and all that ranking needs of them. See summary.go.
CREATE TABLE run_summaries (
    round_id      INTEGER NOT NULL,
    version_id    INTEGER NOT NULL,
    first_run     INTEGER NOT NULL,
    last_run      INTEGER NOT NULL,
    commands_hash TEXT NOT NULL,
    isolation     TEXT NOT NULL,
    packed        BLOB NOT NULL,
    PRIMARY KEY (round_id, version_id, first_run)
) STRICT, WITHOUT ROWID;

CREATE TABLE benches (
    id        INTEGER PRIMARY KEY,
    round_id  INTEGER REFERENCES rounds,
    purpose   TEXT NOT NULL,
    kind      TEXT NOT NULL,
    machine   TEXT NOT NULL,
    isolation TEXT NOT NULL,
    started   INTEGER
) STRICT;

CREATE TABLE bench_cases (
    bench_id   INTEGER NOT NULL REFERENCES benches,
    position   INTEGER NOT NULL,
    name       TEXT NOT NULL,
    algorithm  TEXT NOT NULL,
    digest     TEXT NOT NULL,
    rows       INTEGER NOT NULL,
    cols       INTEGER NOT NULL,
    best       INTEGER NOT NULL,
    best_score REAL NOT NULL,
    proven     INTEGER NOT NULL,
    PRIMARY KEY (bench_id, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE samples (
    bench_id   INTEGER NOT NULL REFERENCES benches,
    number     INTEGER NOT NULL, -- in the order in which they were taken
    version_id INTEGER NOT NULL REFERENCES versions,
    baseline   INTEGER NOT NULL,
    position   INTEGER NOT NULL, -- of the case; -1 for start-up
    pass       INTEGER NOT NULL,
    verdict    TEXT NOT NULL,
    message    TEXT NOT NULL,
    length     INTEGER NOT NULL,
    score      REAL,
    details    TEXT,
    cpu        INTEGER NOT NULL,
    wall       INTEGER NOT NULL,
    memory     INTEGER NOT NULL,
    forked     INTEGER NOT NULL,
    PRIMARY KEY (bench_id, number)
) STRICT, WITHOUT ROWID;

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
    seen        INTEGER
) STRICT, WITHOUT ROWID;

-- The one certificate by which workers know the coordinator, in PEM.
CREATE TABLE certificate (
    id          INTEGER PRIMARY KEY CHECK (id = 1),
    certificate BLOB NOT NULL,
    private_key BLOB NOT NULL
) STRICT;

-- When each part of the contest was last written, so that a server reads only what is new.
CREATE TABLE changes (
    topic    TEXT NOT NULL,
    entry    TEXT NOT NULL,
    version  INTEGER NOT NULL, -- its number; 0 for the entry as a whole
    revision INTEGER NOT NULL,
    PRIMARY KEY (topic, entry, version)
) STRICT, WITHOUT ROWID;

CREATE INDEX changes_by_revision ON changes (revision);

-- The tables from here on are those of a served contest. They give an entry by
-- its name, since an account has one before it has handed anything in.

CREATE TABLE site (
    id        INTEGER PRIMARY KEY CHECK (id = 1),
    opened    INTEGER NOT NULL, -- when the folder was first served
    secret    BLOB NOT NULL,    -- encrypts the positions in the event feed
    salt      TEXT NOT NULL,
    hash      TEXT NOT NULL,    -- of the salt and the final cases
    thawed    INTEGER,
    published INTEGER
) STRICT;

CREATE TABLE accounts (
    id            INTEGER PRIMARY KEY,
    name          TEXT NOT NULL,
    folded_name   TEXT NOT NULL UNIQUE,
    role          TEXT NOT NULL,
    entry         TEXT NOT NULL,    -- its own, which a roster overrules; '' if it has never been an entrant
    password_hash TEXT NOT NULL,
    token_hash    TEXT NOT NULL,
    signed_up     INTEGER NOT NULL, -- its holder chose the name
    disabled      INTEGER NOT NULL,
    generation    INTEGER NOT NULL, -- counts the times that its logins were ended
    created       INTEGER NOT NULL,
    unused        INTEGER NOT NULL, -- it is known never to have logged in or used its token
    keeps_entry   INTEGER NOT NULL, -- its entry is from format 2, and holds even against the roster
    rostered      TEXT NOT NULL,    -- the entry that an import gave it, for a database that is restored without the roster
    former        TEXT              -- its name and entry before each edit, as JSON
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

CREATE INDEX choices_by_entry ON choices (entry);

CREATE TABLE extensions (
    entry    TEXT PRIMARY KEY,
    deadline INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE messages (
    id        INTEGER PRIMARY KEY,
    time      INTEGER NOT NULL,
    author    TEXT NOT NULL,
    asker     TEXT NOT NULL, -- the entry that asks; '' in what staff write
    receiver  TEXT NOT NULL, -- the one entry that staff write to, or ''
    reply_to  INTEGER REFERENCES messages,
    text      TEXT NOT NULL,
    question  TEXT NOT NULL DEFAULT '', -- in an answer to everyone, as staff have worded it
    corrected INTEGER
) STRICT;

-- The forms that were acted on lately, by a hash of all that each held.
CREATE TABLE forms (
    id     INTEGER PRIMARY KEY,
    hash   BLOB NOT NULL UNIQUE,
    target TEXT NOT NULL -- the address to which it led
) STRICT;

CREATE TABLE audit_log (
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

CREATE INDEX events_by_subject ON events (subject);
