package store

import (
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"pytest-report-lsp/reportcore/system/fault"
)

const (
	version = 2
	schema  = `
CREATE TABLE records (
	report TEXT, place INTEGER, start INTEGER, id INTEGER UNIQUE, list INTEGER, open INTEGER, header BLOB,
	PRIMARY KEY (report, place, start, id)) WITHOUT ROWID;
CREATE TABLE blobs (name TEXT PRIMARY KEY, data BLOB);`
	selectRecords = "SELECT report, place, start, id, list, open, header FROM records "
	namePrefix    = "name >= ?1 AND name < ?1 || char(0x10ffff)"
	newestFirst   = "ORDER BY report DESC, place DESC, start DESC, id DESC"
)

// The names of blobs.
const (
	revisionBlob  = "revision"
	projectBlob   = "project"
	forgottenBlob = "forgotten"
	keptPrefix    = "kept/"
)

func outcomesBlob(id uint64) string { return fmt.Sprintf("outcomes/%016x", id) }
func failuresBlob(id uint64) string { return fmt.Sprintf("failures/%016x", id) }
func listBlob(list uint64) string   { return fmt.Sprintf("list/%016x", list) }

var (
	errDamaged = errors.New("the history is damaged")
	errLater   = errors.New("a later version wrote this history, so it is left alone")
)

// revision changes with every Change that is written.
type revision struct {
	Author  uint64 `json:"author,string"`
	Serial  int64  `json:"serial"`
	Records int    `json:"records"` // so that a lost row is noticed
}

// isDamage tells a fault in the file from one of the disk, such as a lack of space.
func isDamage(err error) bool {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return slices.Contains([]int{sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR,
			sqlite3.SQLITE_CONSTRAINT}, failure.Code()&0xff)
	}
	return errors.Is(err, errDamaged)
}

// connect opens a file that exists. It keeps SQLite's rollback journal, which unlike
// a write-ahead log holds no deleted text after a commit, and works on a network disk.
func connect(path string, patience time.Duration, work func(*sql.DB) error) error {
	db, err := sql.Open("sqlite",
		fmt.Sprintf("file:%s?mode=rw&_pragma=busy_timeout(%d)", url.PathEscape(path), patience.Milliseconds()))
	if err != nil {
		return err
	}
	defer db.Close()
	return fault.Try(func() error { return work(db) })
}

type transaction struct {
	*sql.Tx
	prepared map[string]*sql.Stmt // Parsing a statement takes longer than running it.
}

func transact(db *sql.DB, work func(*transaction) error) error {
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	if err := work(&transaction{tx, map[string]*sql.Stmt{}}); err != nil {
		return err
	}
	return tx.Commit()
}

func (t *transaction) checkVersion() error {
	var found int
	if err := t.scan("PRAGMA user_version", nil, &found); err != nil || found == version {
		return err
	} else if found > version {
		return errLater
	}
	return errDamaged
}

func (t *transaction) prepare(statement string) (prepared *sql.Stmt, err error) {
	if prepared = t.prepared[statement]; prepared == nil {
		prepared, err = t.Prepare(statement)
		t.prepared[statement] = prepared
	}
	return prepared, err
}

func (t *transaction) exec(statement string, args ...any) error {
	prepared, err := t.prepare(statement)
	if err == nil {
		_, err = prepared.Exec(args...)
	}
	return err
}

// each scans every row of a query into columns, and calls visit for it.
func (t *transaction) each(query string, args, columns []any, visit func() error) error {
	prepared, err := t.prepare(query)
	if err != nil {
		return err
	}
	rows, err := prepared.Query(args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if rows.Scan(columns...) != nil {
			return errDamaged
		}
		if err := visit(); err != nil {
			return err
		}
	}
	return rows.Err()
}

// scan reads one row. With none, it leaves columns as they are.
func (t *transaction) scan(query string, args []any, columns ...any) error {
	return t.each(query, args, columns, func() error { return nil })
}

func (t *transaction) eachRow(clause string, args []any, visit func(row) error) error {
	var r row
	return t.each(selectRecords+clause, args, r.columns(), func() error { return visit(r) })
}

func (t *transaction) headers(clause string, args ...any) (headers []Header, err error) {
	err = t.eachRow(clause, args, func(r row) error {
		header, err := r.decode()
		headers = append(headers, header)
		return err
	})
	return headers, err
}

func (t *transaction) putHeader(h Header) error {
	r, err := encodeRow(h)
	if err != nil {
		return err
	}
	return t.exec("INSERT OR REPLACE INTO records VALUES (?, ?, ?, ?, ?, ?, ?)", r.columns()...)
}

// blob is nil when there is none of that name.
func (t *transaction) blob(name string) ([]byte, error) {
	var packed []byte
	if err := t.scan("SELECT data FROM blobs WHERE name = ?", []any{name}, &packed); err != nil || packed == nil {
		return nil, err
	}
	return unpack(name, packed)
}

func (t *transaction) hasBlob(name string) (found bool, err error) {
	err = t.scan("SELECT 1 FROM blobs WHERE name = ?", []any{name}, &found)
	return found, err
}

func (t *transaction) putBlob(name string, data []byte) error {
	return t.exec("INSERT OR REPLACE INTO blobs VALUES (?, ?)", name, pack(name, data))
}

// addBlob leaves alone a blob that is there already.
func (t *transaction) addBlob(name string, data []byte) (added bool, err error) {
	prepared, err := t.prepare("INSERT OR IGNORE INTO blobs VALUES (?, ?)")
	if err != nil {
		return false, err
	}
	inserted, err := prepared.Exec(name, pack(name, data))
	if err != nil {
		return false, err
	}
	count, err := inserted.RowsAffected()
	return count > 0, err
}

// document reads a blob of JSON that must exist.
func (t *transaction) document(name string, into any) error {
	data, err := t.blob(name)
	if err != nil {
		return err
	}
	return decodeJSON(data, into)
}

func (t *transaction) putDocument(name string, document any) error {
	data, err := encodeJSON(document)
	if err != nil {
		return err
	}
	return t.putBlob(name, data)
}
