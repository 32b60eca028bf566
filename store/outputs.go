package store

import (
	"database/sql"
	"encoding/json"

	"github.com/mazejudge/mazejudge/store/record"
)

// EachOutput calls use with the place in runIDs and the Output of each run that
// exists, from one query. The bytes last only until use returns.
func (s *Store) EachOutput(runIDs []int64, use func(i int, out record.Output)) error {
	list, _ := json.Marshal(runIDs) // Numbers cannot fail.
	_, err := queryFormat1(s, func(rows *sql.Rows, _ *struct{}) error {
		var i int
		var answer, stdout, stderr sql.RawBytes
		err := rows.Scan(&i, &answer, &stdout, &stderr)
		if err == nil {
			use(i, record.Output{Answer: answer, Stdout: stdout, Stderr: stderr})
		}
		return err
	}, `SELECT wanted.key, answer, stdout, iif(verdict = ?, (SELECT log FROM builds WHERE version_id = runs.version_id), stderr)
		FROM json_each(?) wanted CROSS JOIN outputs ON run_id = wanted.value JOIN runs ON runs.id = run_id`, record.CompileError, string(list))
	return err
}
