package db

import (
	"cmp"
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

func (c *connection) use(work func(*Tx)) error {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.tx == nil {
		conn, err := c.pool.Conn(context.Background())
		if err != nil {
			return err
		}
		c.tx = &Tx{conn: conn, statements: map[string]*sql.Stmt{}}
	}
	c.tx.err = nil
	work(c.tx)
	return c.tx.err
}

func (c *connection) transact(begin string, work func(*Tx)) error {
	return c.use(func(tx *Tx) {
		if tx.Exec(begin); tx.err != nil {
			return
		}
		committed := false
		defer func() { // also after a panic, which the process may survive
			if !committed {
				// This fails only if SQLite has rolled back by itself, as on a full disk.
				_, _ = tx.conn.ExecContext(context.Background(), "ROLLBACK")
			}
		}()
		work(tx)
		tx.Exec("COMMIT")
		committed = tx.err == nil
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

// Tx runs SQL. It keeps its first failure: after that, statements change nothing and
// find nothing, and the transaction is rolled back and returns that failure.
//
// It prepares each text once for the life of the connection, which sql.Tx would not,
// so texts must be constants.
type Tx struct {
	conn       *sql.Conn
	statements map[string]*sql.Stmt
	err        error
}

// Fail makes err the transaction's failure, unless it is nil or there is an earlier one.
func (tx *Tx) Fail(err error) { tx.err = cmp.Or(tx.err, err) }

// prepared is nil once the transaction has failed.
func (tx *Tx) prepared(query string) *sql.Stmt {
	if tx.err != nil {
		return nil
	}
	statement, ok := tx.statements[query]
	if !ok {
		if statement, tx.err = tx.conn.PrepareContext(context.Background(), query); tx.err == nil {
			tx.statements[query] = statement
		}
	}
	return statement
}

// script runs several statements, once.
func (tx *Tx) script(statements string) {
	if tx.err == nil {
		_, tx.err = tx.conn.ExecContext(context.Background(), statements)
	}
}

// Exec reports whether the statement changed any row.
func (tx *Tx) Exec(query string, args ...any) (changed bool) {
	statement := tx.prepared(query)
	if statement == nil {
		return false
	}
	var rows int64
	result, err := statement.Exec(args...)
	if err == nil {
		rows, err = result.RowsAffected()
	}
	tx.Fail(err)
	return rows > 0
}

// Into is where the columns of a row go.
type Into []any

// Rows scans each row of a query into the same columns, and yields after each.
func (tx *Tx) Rows(columns Into, query string, args ...any) func(yield func() bool) {
	return func(yield func() bool) {
		statement := tx.prepared(query)
		if statement == nil {
			return
		}
		rows, err := statement.Query(args...)
		if tx.Fail(err); err != nil {
			return
		}
		defer rows.Close()
		for tx.err == nil && rows.Next() {
			if tx.Fail(rows.Scan(columns...)); tx.err != nil || !yield() {
				return
			}
		}
		tx.Fail(rows.Err())
	}
}

// Row reads a query that has at most one row.
func (tx *Tx) Row(columns Into, query string, args ...any) (found bool) {
	for range tx.Rows(columns, query, args...) {
		found = true
	}
	return found
}

// List reads every row of a query into the fields that columns names.
func List[T any](tx *Tx, columns func(*T) Into, query string, args ...any) (items []T) {
	var item T
	for range tx.Rows(columns(&item), query, args...) {
		items = append(items, item)
	}
	return items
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
