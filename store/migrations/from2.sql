-- Copies format 2, whose tables now have the prefix old_, into today's empty schema.

CREATE TEMP VIEW blobs (data) AS
    SELECT data FROM old_files UNION ALL SELECT data FROM old_attachments UNION ALL SELECT text FROM old_mazes;
INSERT OR IGNORE INTO contents (sha256, data) SELECT sha256(data), compress(data) FROM blobs;
DROP VIEW blobs;

INSERT INTO entries
SELECT id, name, status, coalesce(reason, '') FROM old_entries LEFT JOIN old_disqualifications ON entry_id = id;

-- A version that format 1 stored has no receipt.
INSERT INTO versions
SELECT id, entry_id, number, place, digest, form, main, source_bytes, problem, v.notes,
    received, modified, coalesce(modified_file, ''), late, submitted, late_by,
    coalesce(original, 0), removed, false, false, false, coalesce(last_run, 0), last_run NOTNULL, 0, language, coalesce(b.notes, ''), compress(log)
FROM old_versions v
    LEFT JOIN old_receipts r ON r.version_id = id
    LEFT JOIN old_corrections c ON c.version_id = id
    LEFT JOIN old_worksheet_rows w ON w.version_id = id
    LEFT JOIN old_rejudges j ON j.version_id = id
    LEFT JOIN old_builds b ON b.version_id = id;

-- Format 1 left out a Makefile or Cargo.toml. Taking it in now would give untouched work another size,
-- time and build, or bring back what was set aside. Only a version that never worked gains by it.
UPDATE versions SET pinned = true
WHERE received ISNULL AND (removed OR id IN (SELECT version_id FROM old_runs WHERE verdict = 'accepted'));

-- Format 1 stored team_101_45015_9000105_hw.py as the file 9000105_hw.py of user 101, and the number between them is lost.
-- Canvas's LATE follows the whole name, so it left no doubt.
UPDATE versions SET owner_in_doubt = true
WHERE received ISNULL AND origin GLOB 'canvas:*' AND NOT late AND matches(CAST(main AS BLOB), '^[1-9]\d{2,}_');

UPDATE versions SET compile_error = true
WHERE id IN (SELECT version_id FROM (SELECT version_id, max(id), verdict FROM old_runs GROUP BY version_id) WHERE verdict = 'compile_error');

-- Scripts had no syntax check. One was taken as not built if it crashed on every sample, the first time with a syntax error.
UPDATE versions SET compile_error = true
WHERE language NOT IN ('c', 'c++', 'go', 'rust', 'java', 'mazesolver', 'custom', '') AND id IN (
    SELECT version_id
    FROM (
        SELECT version_id, min(id) AS first FROM old_runs
        WHERE verdict != 'judge_error' AND round_id IN (SELECT round_id FROM old_round_sets WHERE maze_set = 'samples')
        GROUP BY version_id HAVING min(verdict = 'runtime_error')
    ) JOIN old_outputs ON run_id = first
    WHERE matches(substr(stderr, 1, 2000), '(?i)syntax ?error|parse error|(Indentation|Tab)Error|due to compilation errors|'
        || 'unexpected (EOF while|newline)|string terminator|runaway string|missing . near|sed: file .* line')
);

INSERT INTO files
SELECT version_id, name, executable, c.id FROM old_files f JOIN contents c ON c.sha256 = sha256(f.data);

INSERT OR IGNORE INTO attachments
SELECT a.id, entry_id, name, c.id FROM old_attachments a JOIN contents c ON c.sha256 = sha256(a.data) ORDER BY a.id;

INSERT INTO cases
SELECT m.id, digest, c.id, rows, cols, best, coalesce(optimal_trip, 0), lower_bound, proven, route
FROM old_mazes m JOIN contents c ON c.sha256 = sha256(m.text) LEFT JOIN old_optimal_trips ON maze_id = m.id;

INSERT INTO rounds
SELECT id, coalesce(maze_set, ''), kind, path, seed, count, rows, cols, algorithm, loops, keys, time_limit, memory_limit, output_limit, process_limit, ''
FROM old_rounds LEFT JOIN old_round_sets ON round_id = id;

INSERT INTO runs
SELECT id, round_id, version_id, maze_id, recipe, isolation, coalesce(worker, ''), verdict, message, length,
    total, iif(total NOTNULL, json_object('best_trip', json(quote(best_trip)), 'turns', turns, 'distance', json(quote(distance))), NULL),
    fault, line, col, exit_code, cpu, wall, memory, forked
FROM old_runs LEFT JOIN old_scores s ON s.run_id = id LEFT JOIN old_run_workers w ON w.run_id = id;

INSERT INTO outputs (run_id, answer, stdout, stderr) SELECT run_id, compress(answer), compress(stdout), compress(stderr) FROM old_outputs;

INSERT INTO bench_cases
SELECT bench_id, position, name, algorithm, digest, rows, cols, best, coalesce(optimal_trip, 0), proven
FROM old_bench_cases LEFT JOIN old_bench_optimal_trips USING (bench_id, position);

INSERT INTO samples
SELECT bench_id, sample, version_id, baseline, position, pass, verdict, message, length,
    total, iif(total NOTNULL, json_object('best_trip', json(quote(best_trip)), 'turns', turns, 'distance', json(quote(distance))), NULL),
    cpu, wall, memory, forked
FROM (SELECT *, row_number() OVER (PARTITION BY bench_id ORDER BY rowid) - 1 AS sample FROM old_samples)
    LEFT JOIN old_sample_scores USING (bench_id, sample);

INSERT INTO workers
SELECT name, secret_hash, removed, platform, isolation, slots, speed, runs, doing, nullif(seen, 0) * 1000000000 FROM old_workers;

-- Neither a token's use nor a login that was ended left a trace, so no account is known to be unused.
INSERT INTO accounts SELECT *, false, entry != '', '', NULL FROM old_accounts;

INSERT INTO audit_log SELECT * FROM old_acts;
INSERT INTO benches SELECT * FROM old_benches;
INSERT INTO certificate SELECT * FROM old_certificate;
INSERT INTO choices SELECT * FROM old_choices;
INSERT INTO collections SELECT * FROM old_collections;
INSERT INTO downloads SELECT * FROM old_downloads;
INSERT INTO events SELECT * FROM old_events;
INSERT INTO extensions SELECT * FROM old_extensions;
INSERT INTO messages SELECT *, '', NULL FROM old_messages;
INSERT INTO round_cases SELECT * FROM old_round_mazes;
INSERT INTO sessions SELECT * FROM old_sessions;
INSERT INTO site SELECT * FROM old_site;
