package store

import (
	"cmp"
	"database/sql"
	"errors"
	"slices"
	"time"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/system/disk"
)

// Read returns the newest perReport headers of each report, every open one, and what was forgotten.
// Unless fresh is set it returns nothing: the caller knows it all already, or the file cannot be read.
func (s *Store) Read(perReport int) (c Contents, fresh bool) {
	if !s.hasNews(perReport) || !s.wait(readWait) {
		return Contents{}, false
	}
	// It is cleared first, so that what the writer finds meanwhile is not lost.
	s.locked(func() { s.stale = false })
	var now revision
	c.Forgotten = map[uint64]Forgotten{}
	fresh = s.view(func(t *transaction) (err error) {
		now, c, err = t.contents(perReport)
		return err
	})
	s.mu.Lock()
	defer s.mu.Unlock()
	if !fresh {
		s.stale = true
		return Contents{}, false
	}
	for i, h := range c.Headers {
		c.Headers[i] = h.respelt(s.CurrentSpelling)
	}
	s.seen, s.perReport = now, perReport
	return c, true
}

// Rewind has the next Read return everything, for a caller that starts with nothing.
func (s *Store) Rewind() { s.locked(func() { s.stale = true }) }

// hasNews never waits for a commit. If the commit is ours, the writer has looked for news itself.
func (s *Store) hasNews(perReport int) (news bool) {
	var seen, now revision
	var checked disk.Stamp
	s.locked(func() { news, seen, checked = s.stale || perReport > s.perReport, s.seen, s.stamp })
	stamp, _ := disk.Stat(s.path)
	if news || checked.Vouches(stamp) {
		return news
	}
	err := s.viewOnce(0, func(t *transaction) error { return t.document(revisionBlob, &now) })
	if err != nil {
		return isDamage(err)
	}
	s.locked(func() {
		if news = s.stale || now != seen && now.Author != s.author; !news {
			s.stamp = stamp
		}
	})
	return news
}

func (t *transaction) contents(perReport int) (now revision, c Contents, err error) {
	counts, rows := map[string]int{}, 0
	err = t.eachRow(newestFirst, nil, func(r row) error {
		rows++
		if counts[r.report]++; counts[r.report] > perReport && r.open == 0 {
			_, err := unseal(r.key(), r.header)
			return err
		}
		header, err := r.decode()
		c.Headers = append(c.Headers, header)
		return err
	})
	err = cmp.Or(err, t.document(revisionBlob, &now), t.document(forgottenBlob, &c.Forgotten))
	if err == nil && rows != now.Records {
		err = errDamaged
	}
	slices.SortFunc(c.Headers, func(a, b Header) int {
		return cmp.Or(cmp.Compare(a.Order, b.Order), cmp.Compare(a.Start, b.Start), cmp.Compare(a.ID, b.ID))
	})
	return now, c, err
}

// Outcomes returns those of the records that exist.
func (s *Store) Outcomes(ids []uint64) map[uint64][]result.Outcome {
	s.awaitAdded(func(r Record) bool { return slices.Contains(ids, r.ID) })
	outcomes := make(map[uint64][]result.Outcome, len(ids))
	s.eachBlob(ids, outcomesBlob, "id = ?", func(id uint64, data []byte) error {
		outcomes[id] = convertBytes[result.Outcome](data)
		return nil
	})
	return outcomes
}

// Lists calls each for the lists that exist. It may keep the strings, but not the slice.
func (s *Store) Lists(lists []uint64, each func(list uint64, tests []result.TestKey)) {
	s.awaitAdded(func(r Record) bool { return slices.Contains(lists, r.List) })
	var tests []result.TestKey
	s.eachBlob(lists, listBlob, "list = ?", func(list uint64, data []byte) (err error) {
		if tests, err = decodeList(data, tests); err == nil {
			each(list, tests)
		}
		return err
	})
}

// Failures returns those of an open record.
func (s *Store) Failures(id uint64) (failures Failures) {
	s.await(func(c *Change) bool { return c.Erase != nil })
	s.awaitAdded(func(r Record) bool { return r.ID == id })
	s.eachBlob([]uint64{id}, failuresBlob, "id = ? AND open", func(_ uint64, data []byte) (err error) {
		failures, err = decodeFailures(data)
		return err
	})
	return failures
}

// await waits for the writer only if it has a change that the caller needs.
func (s *Store) await(needed func(*Change) bool) {
	if slices.ContainsFunc(s.queued(), func(j job) bool { return j.change != nil && needed(j.change) }) {
		s.wait(readWait)
	}
}

func (s *Store) awaitAdded(needed func(Record) bool) {
	s.await(func(c *Change) bool { return slices.ContainsFunc(c.Add, needed) })
}

// eachBlob visits blobs once the file is closed again. It is damage if one is missing while a record matches owner.
func (s *Store) eachBlob(ids []uint64, name func(uint64) string, owner string, visit func(uint64, []byte) error) {
	blobs := make([][]byte, len(ids))
	s.view(func(t *transaction) (err error) {
		for i, id := range ids {
			owned := false
			if blobs[i], err = t.blob(name(id)); err == nil && blobs[i] == nil {
				err = t.scan("SELECT 1 FROM records WHERE "+owner+" LIMIT 1", []any{int64(id)}, &owned)
			}
			if err != nil || owned {
				return cmp.Or(err, errDamaged)
			}
		}
		return nil
	})
	for i, id := range ids {
		if blobs[i] == nil {
			continue
		}
		if err := visit(id, blobs[i]); err != nil {
			s.note(s.path, err)
		}
	}
}

// view reports whether work succeeded. If it meets damage, it runs again after a repair.
func (s *Store) view(work func(*transaction) error) bool {
	stamp, _ := disk.Stat(s.path)
	err := s.viewOnce(readWait, work)
	if isDamage(err) {
		if s.enqueue(job{damaged: &stamp}); !s.wait(readWait) {
			return false
		}
		if err = s.viewOnce(readWait, work); isDamage(err) {
			s.note(s.path, errDamaged)
		}
	}
	return err == nil
}

// viewOnce skips work when there is no file.
func (s *Store) viewOnce(patience time.Duration, work func(*transaction) error) error {
	if _, err := disk.Stat(s.path); disk.IsMissing(err) {
		return nil
	} else if err != nil {
		return err
	}
	return connect(s.path, patience, func(db *sql.DB) error { return s.checked(db, work) })
}

// checked runs work in a transaction, if the file is of our version and has not been cut.
func (s *Store) checked(db *sql.DB, work func(*transaction) error) error {
	const smallestPage = 512
	return transact(db, func(t *transaction) error {
		if err := t.checkVersion(); err != nil {
			if errors.Is(err, errLater) {
				s.note(s.path, err)
			}
			return err
		}
		// SQLite fills a last page that is cut short with zeros.
		if stamp, _ := disk.Stat(s.path); stamp.Size%smallestPage != 0 {
			return errDamaged
		}
		return work(t)
	})
}
