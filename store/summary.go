package store

import (
	"database/sql"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/mazejudge/mazejudge/store/record"
)

// Reading a row costs microseconds, and ranking needs only a few bytes of a run. So a
// row of run_summaries packs those bytes for consecutive runs of one version, as four
// unsigned varints each: the case's ID, the verdict's code, the length, and the
// score's bits with their bytes reversed, which makes 0 and round numbers short.

// verdictCodes gives each verdict its code, by position. It may only be added to.
var verdictCodes = []record.Verdict{record.Accepted, record.WrongAnswer, record.TimeLimit, record.MemoryLimit,
	record.OutputLimit, record.RuntimeError, record.CompileError, record.Cheated, record.JudgeError}

// A Summary is what ranking and planning need of a run.
type Summary struct {
	ID, VersionID, CaseID   int64
	CommandsHash, Isolation string
	Verdict                 record.Verdict
	Length                  int
	Score                   float64 // 0 if it has none
}

// EachSummary calls use, which must not use the Store, for the runs of a round: by version, and then oldest first.
func (s *Store) EachSummary(round int64, use func(Summary)) error {
	return s.eachSummary(use, `round_id = ?`, round)
}

// EachSummaryOf is EachSummary for the versions of one entry that have some numbers, or else for all of them.
func (s *Store) EachSummaryOf(round, entry int64, use func(Summary), numbers ...int) error {
	where, arg := numbered(numbers)
	return s.eachSummary(use, `round_id = ? AND version_id IN (SELECT id FROM versions WHERE entry_id = ? AND `+where+`)`, round, entry, arg)
}

var errDamagedSummary = errors.New("a summary of runs is damaged")

func (s *Store) eachSummary(use func(Summary), where string, args ...any) error {
	return s.eachRow(func(rows *sql.Rows) error {
		var run Summary
		var packed sql.RawBytes
		if err := rows.Scan(&run.ID, &run.VersionID, &run.CommandsHash, &run.Isolation, &packed); err != nil {
			return err
		}
		for ; len(packed) > 0; run.ID++ {
			var fields [4]uint64
			for i := range fields {
				value, size := binary.Uvarint(packed)
				if size <= 0 {
					return errDamagedSummary
				}
				fields[i], packed = value, packed[size:]
			}
			if fields[1] >= uint64(len(verdictCodes)) {
				return errDamagedSummary
			}
			run.CaseID, run.Verdict, run.Length = int64(fields[0]), verdictCodes[fields[1]], int(fields[2])
			run.Score = math.Float64frombits(bits.ReverseBytes64(fields[3]))
			use(run)
		}
		return nil
	}, `SELECT first_run, version_id, commands_hash, isolation, packed FROM run_summaries WHERE `+where+` ORDER BY version_id, first_run`, args...)
}

// A summariser writes the summaries of runs, which it is given in order of ID.
type summariser struct {
	tx *sql.Tx

	// The row that is being filled.
	key         summaryKey
	first, last int64
	packed      []byte
}

type summaryKey struct {
	round, version          int64
	commandsHash, isolation string
}

// maxPacked keeps a row within its page.
const maxPacked = 800

func (s *summariser) add(round int64, r record.Run) error {
	code := slices.Index(verdictCodes, r.Verdict)
	if code < 0 {
		return fmt.Errorf("a run has the unknown verdict %q", r.Verdict)
	}
	if key := (summaryKey{round, r.VersionID, r.CommandsHash, r.Isolation}); key != s.key || r.ID != s.last+1 || len(s.packed) > maxPacked {
		if err := s.flush(); err != nil {
			return err
		}
		s.key, s.first = key, r.ID
	}
	s.last = r.ID
	var score uint64
	if r.Score != nil {
		score = bits.ReverseBytes64(math.Float64bits(*r.Score))
	}
	for _, field := range []uint64{uint64(r.MazeID), uint64(code), uint64(r.Length), score} {
		s.packed = binary.AppendUvarint(s.packed, field)
	}
	return nil
}

func (s *summariser) flush() error {
	if len(s.packed) == 0 {
		return nil
	}
	_, err := s.tx.Exec(`INSERT INTO run_summaries (round_id, version_id, first_run, last_run, commands_hash, isolation, packed) VALUES (?, ?, ?, ?, ?, ?, ?)`,
		s.key.round, s.key.version, s.first, s.last, s.key.commandsHash, s.key.isolation, s.packed)
	s.packed = s.packed[:0]
	return err
}

// summariseAll makes the summaries afresh from the runs.
func summariseAll(tx *sql.Tx) error {
	if _, err := tx.Exec(`DELETE FROM run_summaries`); err != nil {
		return err
	}
	summaries := summariser{tx: tx}
	err := eachRow(tx, func(rows *sql.Rows) error {
		var round int64
		var r record.Run
		if err := rows.Scan(&round, &r.ID, &r.VersionID, &r.MazeID, &r.CommandsHash, &r.Isolation, (*string)(&r.Verdict), &r.Length, &r.Score); err != nil {
			return err
		}
		return summaries.add(round, r)
	}, `SELECT round_id, id, version_id, case_id, commands_hash, isolation, verdict, length, score FROM runs ORDER BY id`)
	if err != nil {
		return err
	}
	return summaries.flush()
}
