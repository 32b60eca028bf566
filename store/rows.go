package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
)

// A querier is a database, a connection or a transaction.
type querier interface {
	QueryContext(ctx context.Context, text string, args ...any) (*sql.Rows, error)
	QueryRowContext(ctx context.Context, text string, args ...any) *sql.Row
}

func scanRows[T any](q querier, scan func(*sql.Rows, *T) error, text string, args ...any) ([]T, error) {
	rows, err := q.QueryContext(context.Background(), text, args...)
	if err != nil {
		return nil, readError(err)
	}
	defer rows.Close()
	var all []T
	for err == nil && rows.Next() {
		all = append(all, *new(T))
		err = scan(rows, &all[len(all)-1])
	}
	if err := errors.Join(err, rows.Err()); err != nil {
		return nil, readError(err)
	}
	return all, nil
}

func readError(err error) error { return fmt.Errorf("read the database: %w", err) }

// scanColumn scans a row of one column.
func scanColumn[T any](rows *sql.Rows, value *T) error { return rows.Scan(value) }

// first returns a query's first row, or the zero value if it has none.
func first[T any](rows []T, err error) (T, error) {
	if len(rows) == 0 {
		return *new(T), err
	}
	return rows[0], err
}

// insert runs an INSERT and returns the new row's id.
func insert(tx *sql.Tx, text string, args ...any) (int64, error) {
	result, err := tx.Exec(text, args...)
	if err != nil {
		return 0, err
	}
	return result.LastInsertId()
}

// insertEach runs an INSERT for every item that has values. It prepares the
// statement only if there is one, so its table need not exist otherwise.
func insertEach[T any](tx *sql.Tx, text string, items []T, values func(int, T) []any) (err error) {
	var statement *sql.Stmt // closed with tx
	for i, item := range items {
		args := values(i, item)
		if args == nil {
			continue
		}
		if statement == nil {
			statement, err = tx.Prepare(text)
			if err != nil {
				return err
			}
		}
		if _, err := statement.Exec(args...); err != nil {
			return err
		}
	}
	return nil
}
