package store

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
	tx    *transaction
}

func (c *connection) use(work func(*transaction) error) error {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.tx == nil {
		conn, err := c.pool.Conn(context.Background())
		if err != nil {
			return err
		}
		c.tx = &transaction{conn: conn, statements: map[string]*sql.Stmt{}}
	}
	return work(c.tx)
}

func (c *connection) transact(begin string, work func(*transaction) error) error {
	return c.use(func(tx *transaction) error {
		if _, err := tx.exec(begin); err != nil {
			return err
		}
		err := work(tx)
		if err == nil {
			_, err = tx.exec("COMMIT")
		}
		if err != nil {
			// This fails only if SQLite has rolled back by itself, as on a full disk.
			_, _ = tx.exec("ROLLBACK")
		}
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

// transaction runs SQL. It prepares each text once for the life of the
// connection, which sql.Tx would not, so texts must be constants.
type transaction struct {
	conn       *sql.Conn
	statements map[string]*sql.Stmt
}

func (tx *transaction) prepared(query string) (*sql.Stmt, error) {
	if statement, ok := tx.statements[query]; ok {
		return statement, nil
	}
	statement, err := tx.conn.PrepareContext(context.Background(), query)
	if err == nil {
		tx.statements[query] = statement
	}
	return statement, err
}

// exec returns how many rows the statement changed.
func (tx *transaction) exec(query string, args ...any) (int64, error) {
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

// each calls scan on every row of a query.
func (tx *transaction) each(scan func(*sql.Rows) error, query string, args ...any) error {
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

// into is where the columns of a row go.
type into []any

// row reads a query that has at most one row.
func (tx *transaction) row(columns into, query string, args ...any) (found bool, err error) {
	err = tx.each(func(rows *sql.Rows) error {
		found = true
		return rows.Scan(columns...)
	}, query, args...)
	return found, err
}

// list reads every row of a query into the fields that columns names.
func list[T any](tx *transaction, columns func(*T) into, query string, args ...any) (items []T, err error) {
	err = tx.each(func(rows *sql.Rows) error {
		var zero T
		items = append(items, zero)
		return rows.Scan(columns(&items[len(items)-1])...)
	}, query, args...)
	return items, err
}

// fixed scans a blob into an array, such as an id or a key.
type fixed []byte

func (f fixed) Scan(column any) error {
	blob, ok := column.([]byte)
	if !ok || len(blob) != len(f) {
		return errDamaged
	}
	copy(f, blob)
	return nil
}

// unixTime scans seconds since 1970.
type unixTime struct{ *time.Time }

func (t unixTime) Scan(column any) error {
	seconds, ok := column.(int64)
	if !ok {
		return errDamaged
	}
	*t.Time = time.Unix(seconds, 0)
	return nil
}
