package store

import (
	"database/sql"
	"strconv"

	"github.com/mazejudge/mazejudge/store/record"
)

// Round returns the newest round. Its ID is 0 if there is none yet.
func (s *Store) Round() (record.Round, error) {
	round, err := first(query(s.db, func(rows *sql.Rows, r *record.Round) error {
		p, l := &r.Plan, &r.Limits
		return rows.Scan(&r.ID, &r.Kind, &p.Path, &p.Seed, &p.Count, &p.Rows, &p.Cols, &p.Algorithm, &p.Loops, &p.Keys,
			&l.Time, &l.Memory, &l.Output, &l.Processes)
	}, `SELECT * FROM rounds ORDER BY id DESC LIMIT 1`))
	if err != nil {
		return round, err
	}
	round.Mazes, err = query(s.db, func(rows *sql.Rows, m *record.Maze) error {
		return rows.Scan(&m.Name, &m.Algorithm, &m.ID, &m.Digest, &m.Rows, &m.Cols, &m.Best, &m.LowerBound, &m.Proven, &m.Route, &m.Text)
	}, `SELECT name, algorithm, mazes.* FROM round_mazes JOIN mazes ON id = maze_id
		WHERE round_id = ? ORDER BY position`, round.ID)
	return round, err
}

// SaveRound stores r, as a new round if its ID is 0, and fills in the IDs of
// the round and its mazes. A maze keeps one ID in all rounds.
func (s *Store) SaveRound(r *record.Round) error {
	var seed sql.NullString
	if r.Plan.Seed != nil {
		seed = sql.NullString{String: strconv.FormatUint(*r.Plan.Seed, 10), Valid: true}
	}
	return s.write(func(tx *sql.Tx) (err error) {
		if _, err := tx.Exec(`DELETE FROM round_mazes WHERE round_id = ?`, r.ID); err != nil {
			return err
		}
		p, l := r.Plan, r.Limits
		r.ID, err = insert(tx, `REPLACE INTO rounds VALUES (nullif(?, 0), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
			r.ID, r.Kind, p.Path, seed, p.Count, p.Rows, p.Cols, p.Algorithm, p.Loops, p.Keys,
			l.Time, l.Memory, l.Output, l.Processes)
		if err != nil {
			return err
		}
		err = insertEach(tx, `INSERT INTO mazes VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING`,
			r.Mazes, func(_ int, m record.Maze) []any {
				return []any{m.Digest, m.Rows, m.Cols, m.Best, m.LowerBound, m.Proven, m.Route, m.Text}
			})
		if err != nil {
			return err
		}
		err = insertEach(tx, `INSERT INTO round_mazes SELECT ?, ?, ?, ?, id FROM mazes WHERE digest = ?`,
			r.Mazes, func(i int, m record.Maze) []any { return []any{r.ID, i, m.Name, m.Algorithm, m.Digest} })
		if err != nil {
			return err
		}
		return readMazeIDs(tx, r)
	})
}

func readMazeIDs(tx *sql.Tx, r *record.Round) error {
	rows, err := tx.Query(`SELECT maze_id FROM round_mazes WHERE round_id = ? ORDER BY position`, r.ID)
	if err != nil {
		return err
	}
	defer rows.Close()
	for i := 0; rows.Next(); i++ {
		if err := rows.Scan(&r.Mazes[i].ID); err != nil {
			return err
		}
	}
	return rows.Err()
}
