package roots

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"sync"
	"time"

	"pytest-report-lsp/reportcore/past/history"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/system/clock"
	"pytest-report-lsp/reportcore/system/disk"
	"pytest-report-lsp/reportcore/system/parallel"
)

// Exploration is what a root held at one moment. It is not changed once made.
type Exploration struct {
	Path    string    // the root's
	Date    time.Time // when the walk started
	Reports []Report  // in the order of the tree; none under an empty root

	mapping string // a digest of the test_suites that it was made under
}

// Problems has a line for each file that could not be read, and for what was odd in the others.
func (e *Exploration) Problems() (lines []string) {
	for _, report := range e.Reports {
		if report.Problem != "" {
			lines = append(lines, report.Path+": "+report.Problem)
		} else {
			for _, oddity := range report.Run.Problems {
				lines = append(lines, report.Path+": "+oddity)
			}
		}
	}
	return lines
}

// Explore walks a root and reads its reports. previous, which can be nil, is
// what changes are marked against. progress, which can be nil too, is called
// after each file, by one goroutine at a time. With an error, such as
// ErrMissing or the context's, there is no exploration, and previous stays good.
func Explore(ctx context.Context, r Root, previous *Exploration, progress func(done, total int)) (*Exploration, error) {
	e := &Exploration{Path: r.Path, Date: clock.Now(), mapping: r.mapping()}
	found := recognise(r.Path, r.shapes)
	if !found.missing && found.places == nil {
		if _, err := os.ReadDir(r.Path); err != nil {
			return nil, disk.Cause(err)
		}
	}
	files, err := r.files(ctx, found)
	if err != nil {
		return nil, err
	}
	e.Reports = make([]Report, len(files))
	var lock sync.Mutex
	done := 0
	err = parallel.Each(ctx, workers(), len(files), func(buffer *[]byte, i int) {
		e.Reports[i] = read(files[i], buffer)
		if progress != nil {
			lock.Lock()
			defer lock.Unlock()
			done++
			progress(done, len(files))
		}
	})
	if err != nil {
		return nil, err
	}
	e.Reports = slices.DeleteFunc(e.Reports, func(report Report) bool { return report.Path == "" })
	e.Reports = WithoutMerged(e.Reports, func(report Report) string { return report.Path }, func(report Report) time.Time {
		if _, build, _ := history.BuildIn(r.Path, report.Path); build != "" {
			return time.Time{}
		}
		return report.Modified
	})
	e.Reports = ofNewestBuilds(r.Path, e.Reports)
	if previous != nil && previous.Path == e.Path && previous.mapping == e.mapping {
		if err := e.compare(ctx, previous); err != nil {
			return nil, err
		}
	}
	return e, nil
}

// compare marks each report's changes since the one of its lasting name, which may have been in an earlier build.
func (e *Exploration) compare(ctx context.Context, previous *Exploration) error {
	before := map[string]*Report{}
	for i, name := range lastingNames(previous.Path, previous.Reports) {
		before[name] = &previous.Reports[i]
	}
	names := lastingNames(e.Path, e.Reports)
	return parallel.Each(ctx, parallel.Cores, len(names), func(_ *struct{}, i int) { e.Reports[i].compare(before[names[i]]) })
}

// read returns the zero Report for a file that is to be passed over.
func read(file File, buffer *[]byte) Report {
	report, err := Report{Path: file.Path, Position: file.Position}, file.Err
	if err == nil {
		var stamp disk.Stamp
		*buffer, stamp, err = disk.ReadInto(*buffer, file.Path, disk.MaxReport)
		report.Modified = stamp.Modified
	}
	if err == nil {
		report.digest = digest(*buffer)
		report.Run, err = file.Read(*buffer)
	}
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, result.ErrNotReport) && !file.Claimed {
		return Report{}
	}
	if err != nil {
		report.Problem = err.Error()
	}
	return report
}

// mapping is a digest of the settings that decide what a file's cases are.
func (r Root) mapping() string {
	var text []byte
	for _, s := range r.suites {
		text = fmt.Appendf(text, "%q", s.TestSuite)
	}
	return digest(text)
}

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:16])
}

// workers are several even on one core, as a remote disk keeps them waiting, and few, as each holds a whole file.
func workers() int { return min(max(runtime.GOMAXPROCS(0), 4), 8) }
