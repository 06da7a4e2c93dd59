package store

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/robustio"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/system/disk"
)

// ownerSuffix makes the name of a database's owner file.
const ownerSuffix = ".owner"

// owner is the folder that last used a database.
type owner struct {
	Identity string `json:"identity"`
	Path     string `json:"path"`
	// First is where the folder was when the database was made. The database spells every path as from there.
	First string `json:"first"`
}

func ownerOf(database string) (found owner) {
	data, _, _ := disk.Read(database+ownerSuffix, disk.MaxSource)
	_ = decodeJSON(data, &found)
	return found
}

func (o owner) write(database string) error {
	if ownerOf(database) == o {
		return nil
	}
	data, err := encodeJSON(o)
	if err != nil {
		return err
	}
	return disk.Replace(database+ownerSuffix, data)
}

// claim notes that the database is that of the folder which is now at the project's path.
func (s *Store) claim() error {
	return owner{disk.Identity(s.project), s.project, s.first}.write(s.path)
}

// findDatabase brings along the database of a project that was moved.
// A new folder in the place of an old one, such as a fresh clone, continues its history.
func (s *Store) findDatabase() {
	identity, last := disk.Identity(s.project), ownerOf(s.path)
	s.first = cmp.Or(last.First, s.project)
	if identity == "" || last.Identity == identity && last.Path == s.project {
		return
	}
	old := s.leftBehind(identity)
	// With a lock file and no database, another process may be bringing it along.
	if old == "" && !disk.IsFile(s.path) && !disk.Exists(s.path+".lock") {
		return
	}
	lock, err := lockWriters(s.path)
	if err != nil {
		return
	}
	defer lock.Close()
	if old != "" && ownerOf(old).Identity == identity {
		err = s.takeOver(old)
	}
	if s.first = cmp.Or(ownerOf(s.path).First, s.project); err == nil && disk.IsFile(s.path) {
		err = s.claim()
	}
	if err != nil {
		s.note(s.path, err)
	}
}

// leftBehind finds the database of a folder that is no longer where it was.
func (s *Store) leftBehind(identity string) string {
	folder := filepath.Dir(s.path)
	entries, _ := disk.ReadDir(folder)
	for _, entry := range entries {
		if database, isOwner := strings.CutSuffix(filepath.Join(folder, entry.Name()), ownerSuffix); isOwner {
			// A folder that is still there is only being reached by a second path.
			if o := ownerOf(database); o.Identity == identity && disk.Identity(o.Path) != identity {
				return database
			}
		}
	}
	return ""
}

// takeOver moves a database to our name. One that is in the way is set aside, where its own folder can still find it.
func (s *Store) takeOver(old string) error {
	if disk.IsFile(s.path) {
		other := ownerOf(s.path)
		aside := filepath.Join(filepath.Dir(s.path), disk.FileName(s.path+other.Identity)+".db")
		other.Path, other.First = "", cmp.Or(other.First, s.project)
		if err := moveDatabase(s.path, aside, other); err != nil {
			return err
		}
	}
	return moveDatabase(old, s.path, ownerOf(old))
}

// moveDatabase takes a database's journal and damaged copies with it. The owner file is at
// both names meanwhile, so that no process sees the database without it.
func moveDatabase(from, to string, o owner) error {
	if err := o.write(to); err != nil {
		return err
	}
	entries, err := disk.ReadDir(filepath.Dir(from))
	for _, entry := range slices.Backward(entries) { // The database comes last.
		suffix, found := strings.CutPrefix(entry.Name(), filepath.Base(from))
		if err == nil && found && suffix != ownerSuffix && suffix != ".lock" {
			err = robustio.Rename(from+suffix, to+suffix)
		}
	}
	if err != nil {
		return err
	}
	_ = os.Remove(from + ".lock")
	return os.Remove(from + ownerSuffix)
}

// outside marks a path that is where the project first was, but is not the project's.
const outside = "outside:"

// FirstSpelling gives a path as it was spelt when the project was first stored. The store may be nil.
func (s *Store) FirstSpelling(path string) string {
	switch {
	case s == nil || s.first == s.project:
	case disk.Within(s.project, path):
		return s.first + path[len(s.project):]
	case disk.Within(s.first, path):
		return outside + path
	}
	return path
}

// CurrentSpelling undoes FirstSpelling.
func (s *Store) CurrentSpelling(path string) string {
	if s == nil || s.first == s.project {
		return path
	}
	if disk.Within(s.first, path) {
		return s.project + path[len(s.first):]
	}
	return strings.TrimPrefix(path, outside)
}

func (h Header) respelt(spell func(string) string) Header {
	h.Report, h.Path, h.Rootdir, h.Cache = spell(h.Report), spell(h.Path), spell(h.Rootdir), spell(h.Cache)
	return h
}

// asStored gives a change with the paths that the database has.
func (s *Store) asStored(c Change) Change {
	stored := c
	stored.Add, stored.RemoveBefore = slices.Clone(c.Add), map[string]result.Instant{}
	for i, record := range c.Add {
		stored.Add[i].Header = record.respelt(s.FirstSpelling)
	}
	for report, order := range c.RemoveBefore {
		stored.RemoveBefore[s.FirstSpelling(report)] = order
	}
	if c.Erase != nil {
		stored.Erase = func(h Header, test result.TestKey) bool { return c.Erase(h.respelt(s.CurrentSpelling), test) }
	}
	return stored
}
