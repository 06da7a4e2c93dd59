package store

import (
	"cmp"
	"database/sql"
	"fmt"
	"io"
	"math/rand/v2"
	"os"

	"github.com/rogpeppe/go-internal/robustio"

	"pytest-report-lsp/reportcore/system/disk"
)

func (s *Store) damagedPath(n int) string { return fmt.Sprintf("%s.damaged-%d", s.path, n) }

// forbidsWriting finds the one damaged byte that SQLite reports as a read-only file.
func forbidsWriting(path string) bool {
	const writeVersionAt, lastWriteVersion = 18, 2
	head, _ := disk.Head(path, writeVersionAt+1)
	return len(head) > writeVersionAt && head[writeVersionAt] > lastWriteVersion
}

// rebuild puts a new file in place, with whatever can be read of a damaged one. A file
// is never seen half made, so an empty one is damage too. It needs the writers' lock.
func (s *Store) rebuild() error {
	partial, damaged := s.path+disk.TempSuffix, disk.IsFile(s.path)
	defer os.Remove(partial)
	if err := os.WriteFile(partial, nil, 0o600); err != nil {
		return err
	}
	err := connect(partial, 0, func(db *sql.DB) error {
		if _, err := db.Exec("PRAGMA journal_mode = MEMORY"); err != nil {
			return err
		}
		return transact(db, func(t *transaction) error { return s.fill(t, damaged) })
	})
	if err == nil && damaged {
		err = s.keepDamaged()
	}
	if err != nil {
		if damaged {
			s.note(s.path, errDamaged)
		}
		return err
	}
	_ = os.Remove(s.path + "-journal") // It would be played back into the new file.
	return robustio.Rename(partial, s.path)
}

func (s *Store) fill(t *transaction, damaged bool) error {
	if err := t.exec(fmt.Sprintf("PRAGMA user_version = %d; %s", version, schema)); err != nil {
		return err
	}
	err := t.putDocument(forgottenBlob, map[uint64]Forgotten{})
	var first revision // A new file is the same as none.
	if err == nil && damaged {
		first.Author = rand.Uint64()
		err = connect(s.path, writeWait, func(db *sql.DB) error {
			return transact(db, func(from *transaction) error { return salvage(from, t) })
		})
	}
	if err != nil && !isDamage(err) {
		return err
	}
	err = t.scan("SELECT count(*) FROM records", nil, &first.Records)
	if err := cmp.Or(err, t.putBlob(projectBlob, []byte(s.first))); err != nil {
		return err
	}
	return t.putDocument(revisionBlob, first)
}

// salvage copies the records whose outcomes and list are whole. A scan ends at
// a broken page, so the records are read from both ends.
func salvage(from, to *transaction) error {
	// With this, SQLite reads a file that is shorter than it says.
	_ = from.exec("PRAGMA writable_schema = ON")
	var failure error // of the new file
	copyBlob := func(name string) bool {
		if copied, _ := to.hasBlob(name); copied && name != forgottenBlob {
			return true
		}
		data, _ := from.blob(name)
		if data != nil && failure == nil {
			failure = to.putBlob(name, data)
		}
		return data != nil
	}
	copyBlob(forgottenBlob)
	for _, order := range []string{"ORDER BY report, place, start, id", newestFirst} {
		_ = from.eachRow(order, nil, func(r row) error {
			h, err := r.decode()
			// The list comes first: outcomes with no record would keep it from being added again.
			if err == nil && copyBlob(listBlob(h.List)) && copyBlob(outcomesBlob(h.ID)) {
				if h.Open && !copyBlob(failuresBlob(h.ID)) {
					failure = cmp.Or(failure, to.putFailures(h.ID, Failures{}))
				}
				failure = cmp.Or(failure, to.putHeader(h))
			}
			return failure
		})
	}
	var name string
	_ = from.each("SELECT name FROM blobs WHERE name GLOB 'kept/*'", nil, []any{&name}, func() error {
		copyBlob(name)
		return failure
	})
	const unusedLists = `DELETE FROM blobs
		WHERE name GLOB 'list/*' AND name NOT IN (SELECT printf('list/%016x', list) FROM records)`
	return cmp.Or(failure, to.exec(unusedLists))
}

func (s *Store) keepDamaged() error {
	file, _, err := disk.Open(s.path)
	if err != nil {
		return err
	}
	defer file.Close()
	n := 1
	for disk.IsFile(s.damagedPath(n)) {
		n++
	}
	return disk.ReplaceWith(s.damagedPath(n), func(kept io.Writer) error {
		_, err := io.Copy(kept, file)
		return err
	})
}
