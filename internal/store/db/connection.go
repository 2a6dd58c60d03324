package db

import (
	"context"
	"database/sql"
	"errors"
	"sync"
	"time"
)

const (
	beginRead = "BEGIN"
	// A writer that began as a reader would fail, not wait, if another process wrote meanwhile.
	beginWrite = "BEGIN IMMEDIATE"
)

// connection is opened on first use, and runs one transaction at a time.
type connection struct {
	pool  *sql.DB
	mutex sync.Mutex
	tx    *Tx
}

func (c *connection) use(work func(*Tx) error) error {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.tx == nil {
		conn, err := c.pool.Conn(context.Background())
		if err != nil {
			return err
		}
		c.tx = &Tx{conn: conn, statements: map[string]*sql.Stmt{}}
	}
	return work(c.tx)
}

func (c *connection) transact(begin string, work func(*Tx) error) error {
	return c.use(func(tx *Tx) error {
		if _, err := tx.Exec(begin); err != nil {
			return err
		}
		committed := false
		defer func() { // also after a panic, which the process may survive
			if !committed {
				// This fails only if SQLite has rolled back by itself, as on a full disk.
				_, _ = tx.Exec("ROLLBACK")
			}
		}()
		err := work(tx)
		if err == nil {
			_, err = tx.Exec("COMMIT")
		}
		committed = err == nil
		return err
	})
}

func (c *connection) close() (err error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.tx == nil {
		return nil
	}
	for _, statement := range c.tx.statements {
		err = errors.Join(err, statement.Close())
	}
	err = errors.Join(err, c.tx.conn.Close())
	c.tx = nil
	return err
}

// Tx runs SQL. It prepares each text once for the life of the
// connection, which sql.Tx would not, so texts must be constants.
type Tx struct {
	conn       *sql.Conn
	statements map[string]*sql.Stmt
}

func (tx *Tx) prepared(query string) (*sql.Stmt, error) {
	if statement, ok := tx.statements[query]; ok {
		return statement, nil
	}
	statement, err := tx.conn.PrepareContext(context.Background(), query)
	if err == nil {
		tx.statements[query] = statement
	}
	return statement, err
}

// script runs several statements, once.
func (tx *Tx) script(statements string) error {
	_, err := tx.conn.ExecContext(context.Background(), statements)
	return err
}

// Exec returns how many rows the statement changed.
func (tx *Tx) Exec(query string, args ...any) (int64, error) {
	statement, err := tx.prepared(query)
	if err != nil {
		return 0, err
	}
	result, err := statement.Exec(args...)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

// Each calls scan on every row of a query.
func (tx *Tx) Each(scan func(*sql.Rows) error, query string, args ...any) error {
	statement, err := tx.prepared(query)
	if err != nil {
		return err
	}
	rows, err := statement.Query(args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := scan(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// Into is where the columns of a row go.
type Into []any

// Row reads a query that has at most one row.
func (tx *Tx) Row(columns Into, query string, args ...any) (found bool, err error) {
	err = tx.Each(func(rows *sql.Rows) error {
		found = true
		return rows.Scan(columns...)
	}, query, args...)
	return found, err
}

// List reads every row of a query into the fields that columns names.
func List[T any](tx *Tx, columns func(*T) Into, query string, args ...any) (items []T, err error) {
	err = tx.Each(func(rows *sql.Rows) error {
		var zero T
		items = append(items, zero)
		return rows.Scan(columns(&items[len(items)-1])...)
	}, query, args...)
	return items, err
}

// Fixed scans a blob into an array, such as an id or a key.
type Fixed []byte

func (f Fixed) Scan(column any) error {
	blob, ok := column.([]byte)
	if !ok || len(blob) != len(f) {
		return ErrDamaged
	}
	copy(f, blob)
	return nil
}

// UnixTime scans seconds since 1970.
type UnixTime struct{ *time.Time }

func (t UnixTime) Scan(column any) error {
	seconds, ok := column.(int64)
	if !ok {
		return ErrDamaged
	}
	*t.Time = time.Unix(seconds, 0)
	return nil
}
