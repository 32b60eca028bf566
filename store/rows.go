package store

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/klauspost/compress/s2"
)

// A querier is a database, a connection or a transaction.
type querier interface {
	QueryContext(ctx context.Context, text string, args ...any) (*sql.Rows, error)
	QueryRowContext(ctx context.Context, text string, args ...any) *sql.Row
}

func readError(err error) error { return fmt.Errorf("read the database: %w", err) }

// eachRow calls use for each row of a query, without keeping any.
func eachRow(q querier, use func(*sql.Rows) error, text string, args ...any) error {
	rows, err := q.QueryContext(context.Background(), text, args...)
	if err != nil {
		return readError(err)
	}
	defer rows.Close()
	for err == nil && rows.Next() {
		err = use(rows)
	}
	if err := errors.Join(err, rows.Err()); err != nil {
		return readError(err)
	}
	return nil
}

// scanRows returns what scan makes of each row of a query.
func scanRows[T any](q querier, scan func(*sql.Rows, *T) error, text string, args ...any) (all []T, err error) {
	err = eachRow(q, func(rows *sql.Rows) error {
		all = append(all, *new(T))
		return scan(rows, &all[len(all)-1])
	}, text, args...)
	return all, err
}

// querier returns the Store's transaction, or else the database.
func (s *Store) querier() (querier, error) {
	if s.tx != nil {
		return s.tx, nil
	}
	db, err := s.file.reader()
	if err != nil {
		return nil, readError(err)
	}
	return db, nil
}

func (s *Store) eachRow(use func(*sql.Rows) error, text string, args ...any) error {
	q, err := s.querier()
	if err != nil {
		return err
	}
	return eachRow(q, use, text, args...)
}

func query[T any](s *Store, scan func(*sql.Rows, *T) error, text string, args ...any) ([]T, error) {
	q, err := s.querier()
	if err != nil {
		return nil, err
	}
	return scanRows(q, scan, text, args...)
}

// scanColumn scans a row of one column.
func scanColumn[T any](rows *sql.Rows, value *T) error { return rows.Scan(value) }

// first returns a query's first row, or the zero value if it has none.
func first[T any](rows []T, err error) (T, error) {
	if len(rows) == 0 || err != nil {
		return *new(T), err
	}
	return rows[0], nil
}

// exec runs one statement in a transaction, and notes what that changes.
func (s *Store) exec(what subject, text string, args ...any) error {
	return s.write(func(tx *sql.Tx) error {
		if _, err := tx.Exec(text, args...); err != nil {
			return err
		}
		return what.touch(tx)
	})
}

// insert runs an INSERT and returns the new row's id.
func insert(tx *sql.Tx, text string, args ...any) (int64, error) {
	result, err := tx.Exec(text, args...)
	if err != nil {
		return 0, err
	}
	return result.LastInsertId()
}

// insertEach runs an INSERT for every item.
func insertEach[T any](tx *sql.Tx, text string, items []T, values func(int, T) []any) error {
	for i, item := range items {
		if _, err := tx.Exec(text, values(i, item)...); err != nil {
			return err
		}
	}
	return nil
}

// A moment stores a time as nanoseconds from 1970, and the zero time as NULL.
type moment struct{ time *time.Time }

func (m moment) Value() (driver.Value, error) {
	if m.time.IsZero() {
		return nil, nil
	}
	return m.time.UnixNano(), nil
}

func (m moment) Scan(value any) error {
	if nanoseconds, ok := value.(int64); ok {
		*m.time = time.Unix(0, nanoseconds).UTC()
	}
	return nil
}

// A date stores a time as text, which can hold any year.
type date struct{ time *time.Time }

func (d date) Value() (driver.Value, error) { return d.time.UTC().Format(time.RFC3339Nano), nil }

func (d date) Scan(value any) (err error) {
	if text, ok := value.(string); ok {
		*d.time, err = time.Parse(time.RFC3339Nano, text)
	}
	return err
}

// lines stores a list as one text.
type lines struct{ list *[]string }

func (l lines) Value() (driver.Value, error) { return strings.Join(*l.list, "\n"), nil }

func (l lines) Scan(value any) error {
	if text, _ := value.(string); text != "" {
		*l.list = strings.Split(text, "\n")
	}
	return nil
}

// A list is an argument for json_each, which lets one prepared statement take any number of values.
type list[T int | string] []T

func (l list[T]) Value() (driver.Value, error) {
	text, err := json.Marshal(l)
	return string(text), err
}

// compress uses S2, which costs a run a few microseconds and needs nothing set up at the start.
func compress(data []byte) []byte {
	if len(data) == 0 {
		return nil
	}
	return s2.EncodeBetter(nil, data)
}

// compressed reads what compress made.
type compressed struct{ data *[]byte }

func (c compressed) Scan(value any) (err error) {
	*c.data = (*c.data)[:0]
	if block, _ := value.([]byte); len(block) > 0 {
		*c.data, err = s2.Decode(*c.data, block)
	}
	return err
}

func hashOf(data []byte) []byte {
	sum := sha256.Sum256(data)
	return sum[:]
}

// addContent returns the id of some bytes, which it stores if they are new.
func addContent(tx *sql.Tx, data []byte) (id int64, err error) {
	hash := hashOf(data)
	if err := tx.QueryRow(`SELECT id FROM contents WHERE sha256 = ?`, hash).Scan(&id); err != sql.ErrNoRows {
		return id, err
	}
	return insert(tx, `INSERT INTO contents (sha256, data) VALUES (?, ?)`, hash, compress(data))
}
