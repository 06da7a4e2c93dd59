package roots

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/input/find"
	"pytest-report-lsp/reportcore/input/format"
	"pytest-report-lsp/reportcore/input/format/mapped"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/settings"
	"pytest-report-lsp/reportcore/system/disk"
	"pytest-report-lsp/reportcore/system/parallel"
)

// ErrMissing says that a root is not on the disk, which an empty one is.
var ErrMissing = errors.New("the folder was not found")

// Level is a folder between a root and its files. One with no label gets no line in the tree.
type Level struct {
	Label string `json:"label,omitempty"`
	Path  string `json:"path"`
}

// Position is a file's place in the tree below its root, from the top down.
type Position struct {
	Folder  Level  `json:"folder"` // the recognised sub folder, or the root itself with no label
	PrePath Level  `json:"prePath"`
	Suite   string `json:"suite,omitempty"` // the test_suites entry's category; no line when empty
	Label   string `json:"label"`
}

// File is a report under a root.
type File struct {
	Path string
	Position
	// Claimed is set when a test_suites entry names the file. One that is not
	// claimed and turns out to be no report is to be passed over quietly.
	Claimed bool
	// Err is set when Path could not be listed or leads outside the workspace, and so may hide reports.
	Err error

	suite settings.TestSuite
}

// Read reads the file's bytes through its mapping, or else the built-in readers. It may change data.
func (f File) Read(data []byte) (*result.Run, error) { return format.ReadMapped(data, f.suite) }

// suite is an entry of test_suites.
type suite struct {
	settings.TestSuite
	name pattern
	rank int // of the first entry with its category
}

func compileSuites(entries []settings.TestSuite) []suite {
	suites := make([]suite, len(entries))
	for i, entry := range entries {
		rank := slices.IndexFunc(entries, func(other settings.TestSuite) bool { return other.Category == entry.Category })
		suites[i] = suite{entry, compile(entry.Name), rank}
	}
	return suites
}

// Files walks the root and returns its reports in the order of the tree: those
// that test_suites names or, where it names none, all that a built-in reader
// takes. The error is ErrMissing when the root is not there.
func (r Root) Files(ctx context.Context) ([]File, error) {
	found := recognise(r.Path, r.shapes)
	if found.missing {
		return nil, ErrMissing
	}
	if found.places == nil {
		if _, err := disk.ReadDir(r.Path); err != nil {
			return nil, disk.Cause(err)
		}
	}
	s := search{root: r, places: found.places, room: maxEntries, listed: map[string][]entry{}, seen: map[string]int{}}
	if err := s.findClaimed(ctx); err != nil {
		return nil, err
	}
	// Discovery finds the unclaimed reports of the workspace folder.
	if !r.Implied && !slices.ContainsFunc(s.found, func(c candidate) bool { return c.Claimed }) {
		if err := s.findByContent(ctx); err != nil {
			return nil, err
		}
	}
	slices.SortFunc(s.found, func(a, b candidate) int {
		if order := cmp.Or(cmp.Compare(a.place, b.place), cmp.Compare(a.rank, b.rank)); order != 0 {
			return order
		}
		return cmp.Or(mapped.CompareLabels(a.Label, b.Label), strings.Compare(a.Path, b.Path))
	})
	files := make([]File, len(s.found))
	for i := range files {
		files[i] = s.found[i].File
	}
	return files, ctx.Err()
}

type candidate struct {
	File
	place, rank int
	linked      bool
}

type search struct {
	root   Root
	places []place
	room   int                // for more files and folders
	listed map[string][]entry // by the folder where a walk started
	found  []candidate
	seen   map[string]int // index in found, by real path
}

// add lists a file once: under its own path sooner than a link's, then under
// the deepest pre path, then under the first suite.
func (s *search) add(e entry, at int, label string, claim *suite) {
	p := s.places[at]
	c := candidate{place: at, linked: e.linked, rank: len(s.root.suites), File: File{
		Path: e.path, Err: e.err, Position: Position{Folder: p.Folder, PrePath: p.PrePath, Label: cmp.Or(label, ".")},
	}}
	if claim != nil {
		c.Claimed, c.suite, c.Suite, c.rank = true, claim.TestSuite, claim.Category, claim.rank
	}
	i, seen := s.seen[e.real]
	if !seen {
		s.seen[e.real] = len(s.found)
		s.found = append(s.found, c)
	} else if old := s.found[i]; old.linked && !c.linked ||
		old.Path == c.Path && len(p.PrePath.Path) > len(old.PrePath.Path) {
		s.found[i] = c
	}
}

func (s *search) findClaimed(ctx context.Context) error {
	for at, p := range s.places {
		for i := range s.root.suites {
			// A pattern can be written from the pre path, the recognised folder or the root.
			for _, origin := range slices.Compact([]string{p.PrePath.Path, p.Folder.Path, s.root.Path}) {
				if err := s.claim(ctx, at, &s.root.suites[i], origin); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (s *search) claim(ctx context.Context, at int, claim *suite, origin string) error {
	// The walk starts in the deepest of three folders, each of which must hold the file.
	start := s.places[at].PrePath.Path
	for _, folder := range []string{origin, below(origin, claim.BasePath), below(origin, claim.name.folder())} {
		if disk.Within(start, folder) {
			start = folder
		} else if !disk.Within(folder, start) {
			return nil
		}
	}
	entries, err := s.list(ctx, start)
	for _, e := range entries {
		path := relative(origin, e.path)
		if e.err != nil {
			if !s.root.Implied {
				s.add(e, at, path, nil)
			}
		} else if label, ok := claim.name.capture(path); ok {
			s.add(e, at, label, claim)
		}
	}
	return err
}

func (s *search) findByContent(ctx context.Context) error {
	for at, p := range s.places {
		entries, err := s.list(ctx, p.PrePath.Path)
		if err != nil {
			return err
		}
		for _, e := range entries {
			if e.err != nil || format.TakesName(filepath.Base(e.path)) {
				s.add(e, at, relative(p.PrePath.Path, e.path), nil)
			}
		}
	}
	// A file that cannot be opened stays, as it may be a failed run's report.
	err := parallel.Each(ctx, workers(), len(s.found), func(_ *struct{}, i int) {
		if s.found[i].Err == nil && errors.Is(find.Sniff(s.found[i].Path), result.ErrNotReport) {
			s.found[i].Path = ""
		}
	})
	s.found = slices.DeleteFunc(s.found, func(c candidate) bool { return c.Path == "" })
	return err
}

// workers are several even on one core, as a remote disk keeps them waiting.
func workers() int { return min(max(runtime.GOMAXPROCS(0), 4), 8) }
