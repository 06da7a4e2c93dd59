package store

import (
	"cmp"
	"database/sql"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/rogpeppe/go-internal/lockedfile"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/system/disk"
)

// writeWait is the longest that a write waits for readers.
const writeWait = time.Minute

// lockWriters takes a system lock, which ends with the process however that ends.
// SQLite's own lock cannot guard the making or the replacing of its file.
func lockWriters(path string) (*lockedfile.File, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	return lockedfile.OpenFile(path+".lock", os.O_RDWR|os.O_CREATE, 0o600)
}

// commit does jobs in one transaction, after making or repairing the file as needed.
func (s *Store) commit(jobs []job) error {
	adds := func(j job) bool { return j.change != nil || j.keep != nil }
	if !disk.IsFile(s.path) && !slices.ContainsFunc(jobs, adds) {
		return nil
	}
	lock, err := lockWriters(s.path)
	if err != nil {
		return err
	}
	defer lock.Close()
	if !disk.IsFile(s.path) {
		_ = s.claim() // Without it, only a move would lose the history.
	}
	stamp, err := disk.Stat(s.path)
	// Another process may have made the repair already.
	if disk.IsMissing(err) ||
		slices.ContainsFunc(jobs, func(j job) bool { return j.damaged != nil && j.damaged.Same(stamp) }) {
		err = s.rebuild()
	}
	if err != nil {
		return err
	}
	write := func(db *sql.DB) error { return s.write(db, jobs) }
	err = connect(s.path, writeWait, write)
	if err == nil || errors.Is(err, errLater) || !isDamage(err) && !forbidsWriting(s.path) {
		return err
	}
	if err := s.rebuild(); err != nil {
		return err
	}
	return connect(s.path, writeWait, write)
}

// batch is the state of one writing transaction.
type batch struct {
	*transaction
	records  int             // in the file
	changed  bool            // the revision must change
	diverged bool            // the file is not what our changes alone would give
	wipe     bool            // the user asked for text to be erased
	reports  map[string]bool // that gained a record
	lists    map[uint64]bool // that lost a record
	listed   map[uint64]bool // the lists that are known to be there
	// unwritten are the headers that have been added or changed. A run's is often changed twice more at once.
	unwritten map[uint64]*Header
}

func (s *Store) write(db *sql.DB, jobs []job) error {
	const settings = `
		PRAGMA secure_delete = ON;
		PRAGMA cell_size_check = ON; -- so that nothing is written into a broken page
		PRAGMA cache_spill = OFF;    -- so that readers are shut out only during the commit
		PRAGMA synchronous = NORMAL`
	if _, err := db.Exec(settings); err != nil {
		return err
	}
	b := batch{
		reports:   map[string]bool{},
		lists:     map[uint64]bool{},
		listed:    map[uint64]bool{},
		unwritten: map[uint64]*Header{},
	}
	var now revision
	err := s.checked(db, func(t *transaction) error {
		b.transaction = t
		if err := t.document(revisionBlob, &now); err != nil {
			return err
		}
		b.records = now.Records
		for _, j := range jobs {
			if err := b.do(j); err != nil {
				return err
			}
		}
		if err := b.writeHeaders(); err != nil {
			return err
		}
		if err := b.trim(s.maxRecords, s.maxBytes); err != nil {
			return err
		}
		s.locked(func() {
			b.diverged = b.diverged || now != s.seen && now.Author != s.author
			s.stale = s.stale || b.diverged
		})
		if !b.changed {
			return nil
		}
		now = revision{Author: s.author, Serial: now.Serial + 1, Records: b.records}
		return t.putDocument(revisionBlob, now)
	})
	if err != nil {
		return err
	}
	s.locked(func() { s.seen = now })
	if b.diverged {
		select {
		case s.overtaken <- struct{}{}:
		default:
		}
	}
	if b.wipe {
		// secure_delete misses the copies that a row leaves behind as it moves between pages.
		_, err = db.Exec("VACUUM")
	}
	return err
}

func (b *batch) do(j job) error {
	b.wipe = b.wipe || j.wipe
	switch {
	case j.eraseAll:
		clear(b.unwritten)
		clear(b.listed)
		b.records, b.changed, b.diverged, b.wipe = 0, true, true, true
		const statement = "DELETE FROM records; DELETE FROM blobs WHERE name NOT IN (?1, ?2, ?3)"
		return b.exec(statement, revisionBlob, projectBlob, forgottenBlob)
	case j.change != nil:
		b.changed = true
		return b.apply(j.change)
	case j.keep != nil:
		return b.keep(j.keep)
	case j.drop != nil:
		deleted, err := b.Exec("DELETE FROM blobs WHERE "+namePrefix, keptPrefix+*j.drop)
		if err != nil {
			return err
		}
		count, err := deleted.RowsAffected()
		b.wipe = b.wipe || count > 0
		return err
	}
	return nil
}

func (b *batch) keep(blobs map[string][]byte) (err error) {
	for _, name := range slices.Sorted(maps.Keys(blobs)) {
		if blobs[name] == nil {
			err = b.exec("DELETE FROM blobs WHERE name = ?", keptPrefix+name)
		} else {
			err = b.putBlob(keptPrefix+name, blobs[name])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (b *batch) apply(c *Change) (err error) {
	// After an error the transaction may be gone, so no further step may run.
	step := func(work func() error) {
		if err == nil {
			err = work()
		}
	}
	for _, record := range c.Add {
		step(func() error { return b.add(record) })
	}
	for id, order := range c.Move {
		step(func() error { return b.update(id, func(h *Header) { h.Order = order }) })
	}
	for id, mark := range c.Code {
		step(func() error {
			return b.update(id, func(h *Header) {
				if !h.Code.Read {
					h.Code = mark
				}
				b.diverged = b.diverged || h.Code != mark
			})
		})
	}
	for _, id := range c.Close {
		step(func() error { return b.close(id) })
	}
	for _, id := range c.Remove {
		step(func() error { return b.remove("WHERE id = ?", int64(id)) })
	}
	if len(c.Forget) > 0 {
		step(func() error { return b.forget(c.Forget) })
	}
	if c.Erase != nil {
		step(func() error { return b.erase(c.Erase) })
	}
	for report, order := range c.RemoveBefore {
		step(func() error { return b.remove("WHERE report = ? AND place < ?", report, int64(order)) })
	}
	b.wipe = b.wipe || c.Erase != nil || len(c.RemoveBefore) > 0
	return err
}

func (b *batch) add(r Record) error {
	added, err := b.addBlob(outcomesBlob(r.ID), convertBytes[byte](r.Outcomes))
	if err != nil || !added {
		b.diverged = true
		return err
	}
	if !b.listed[r.List] {
		if b.listed[r.List], err = b.hasBlob(listBlob(r.List)); err == nil && !b.listed[r.List] {
			b.listed[r.List], err = true, b.putBlob(listBlob(r.List), encodeList(r.Tests()))
		}
	}
	if err == nil && r.Open {
		err = b.putFailures(r.ID, r.Failures.bounded())
	}
	if err != nil {
		return err
	}
	b.reports[r.Report] = true
	b.records++
	b.unwritten[r.ID] = &r.Header
	return nil
}

func (b *batch) update(id uint64, change func(*Header)) error {
	if b.unwritten[id] == nil {
		found, err := b.headers("WHERE id = ?", int64(id))
		if err != nil || len(found) == 0 {
			return err
		}
		b.unwritten[id] = &found[0]
	}
	change(b.unwritten[id])
	return nil
}

func (b *batch) close(id uint64) error {
	wasOpen := false
	if err := b.update(id, func(h *Header) { wasOpen, h.Open = h.Open, false }); err != nil || !wasOpen {
		return err
	}
	return b.exec("DELETE FROM blobs WHERE name = ?", failuresBlob(id))
}

func (b *batch) writeHeaders() error {
	for id, header := range b.unwritten {
		if err := b.putHeader(*header); err != nil {
			return err
		}
		delete(b.unwritten, id)
	}
	return nil
}

// find is headers, with the changes of this batch.
func (b *batch) find(clause string, args ...any) ([]Header, error) {
	if err := b.writeHeaders(); err != nil {
		return nil, err
	}
	return b.headers(clause, args...)
}

func (b *batch) remove(clause string, args ...any) error {
	headers, err := b.find(clause, args...)
	if err != nil {
		return err
	}
	for _, h := range headers {
		const statement = "DELETE FROM records WHERE id = ?1; DELETE FROM blobs WHERE name IN (?2, ?3)"
		if err := b.exec(statement, int64(h.ID), outcomesBlob(h.ID), failuresBlob(h.ID)); err != nil {
			return err
		}
		b.lists[h.List] = true
		b.records--
	}
	return nil
}

func (b *batch) forget(more map[uint64]Forgotten) error {
	all := map[uint64]Forgotten{}
	if err := b.document(forgottenBlob, &all); err != nil {
		return err
	}
	for key, times := range more {
		all[key] = Forgotten{
			History: max(all[key].History, times.History),
			Failure: max(all[key].Failure, times.Failure),
		}
	}
	return b.putDocument(forgottenBlob, all)
}

func (b *batch) erase(unwanted func(Header, result.TestKey) bool) error {
	headers, err := b.find("WHERE open")
	if err != nil {
		return err
	}
	var tests []result.TestKey
	for _, h := range headers {
		failures, damage := b.failures(h.ID)
		list, err := b.blob(listBlob(h.List))
		if err = cmp.Or(err, damage); err != nil {
			return err
		}
		if tests, err = decodeList(list, tests); err != nil {
			return err
		}
		maps.DeleteFunc(failures, func(at int, _ Failure) bool {
			return at < 0 || at >= len(tests) || unwanted(h, tests[at])
		})
		if err := b.putFailures(h.ID, failures); err != nil {
			return err
		}
	}
	return nil
}

// trim holds the file to its bounds, and removes the lists that no record uses.
func (b *batch) trim(maxRecords int, maxBytes int64) error {
	before := b.records
	for report := range b.reports {
		if b.records <= maxRecords {
			break
		}
		const surplus = "WHERE NOT open AND id IN (SELECT id FROM records WHERE report = ? " +
			newestFirst + " LIMIT -1 OFFSET ?)"
		if err := b.remove(surplus, report, maxRecords); err != nil {
			return err
		}
	}
	for previous := -1; ; {
		b.diverged = b.diverged || b.records < before
		for list := range b.lists {
			const unused = "DELETE FROM blobs WHERE name = ? AND NOT EXISTS (SELECT 1 FROM records WHERE list = ?)"
			if err := b.exec(unused, listBlob(list), int64(list)); err != nil {
				return err
			}
		}
		clear(b.lists)
		if len(b.reports) == 0 || b.records == previous {
			return nil
		}
		// Kept blobs do not count, or they could push out every record.
		const size = `SELECT (page_count - freelist_count) * page_size
			- (SELECT coalesce(sum(length(data)), 0) FROM blobs WHERE name GLOB 'kept/*')
			FROM pragma_page_count, pragma_freelist_count, pragma_page_size`
		var bytes int64
		if err := b.scan(size, nil, &bytes); err != nil || bytes <= maxBytes {
			return err
		}
		previous = b.records
		const oldest = `AS r
			WHERE EXISTS (SELECT 1 FROM records WHERE report = r.report
				AND (place, start, id) > (r.place, r.start, r.id))
			ORDER BY open, place, start, id LIMIT ?`
		if err := b.remove(oldest, 1+b.records/100); err != nil {
			return err
		}
	}
}
