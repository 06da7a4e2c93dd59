package discover

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/disk"
	"pytest-report-lsp/reportcore/fault"
	"pytest-report-lsp/reportcore/format"
)

const (
	// maxOpened bounds the XML files that one walk looks into.
	maxOpened = 20_000
	// patience is how many XML files of other kinds mark a folder as one of
	// data, in which only files with a likely name are still opened.
	patience = 100
)

var errNotOpened = fmt.Errorf("not opened: over %d XML files beside it are no reports", patience)

// Survey is what a walk saw. The zero Survey is a walk that has not ended.
type Survey struct {
	// Reports are XML reports and output.json files, shallowest first. An
	// output.json is listed while its archive is there, even in the gap between runs.
	Reports     []string
	PytestRoots []string
	// Others are XML files of other kinds, and folders that could not be read.
	Others []Passed
	// Bounded is set when the walk ended at one of its bounds.
	Bounded bool

	opened int
}

// Equal reports whether Find makes the same of both surveys.
func (s Survey) Equal(other Survey) bool {
	return s.Bounded == other.Bounded && slices.Equal(s.Reports, other.Reports) &&
		slices.Equal(s.PytestRoots, other.PytestRoots) && slices.Equal(s.Others, other.Others)
}

// Walk surveys the tree below a folder, whatever the folder's own name. When
// ctx ends first, it returns the part that it saw.
func Walk(ctx context.Context, folder string) Survey {
	return survey(ctx, filepath.Clean(folder), maxEntries, func(string) {})
}

func survey(ctx context.Context, top string, limit int, entered func(folder string)) (s Survey) {
	type part struct {
		folder string
		Survey
	}
	complete := walker[part]{
		limit: limit,
		skip:  holdsNoRuns,
		visit: func(l listed) part { return part{l.folder, surveyFolder(l)} },
		collect: func(p part) bool {
			entered(p.folder)
			s.Reports = append(s.Reports, p.Reports...)
			s.PytestRoots = append(s.PytestRoots, p.PytestRoots...)
			s.Others = append(s.Others, p.Others...)
			s.opened += p.opened
			return s.opened < maxOpened
		},
	}.run(ctx, top)
	s.Bounded = !complete && ctx.Err() == nil
	return s
}

func surveyFolder(l listed) Survey {
	s := surveyXML(l.folder, l.entries, nil)
	if l.err != nil && !errors.Is(l.err, fs.ErrNotExist) {
		s.Others = append(s.Others, Passed{l.folder, disk.Cause(l.err).Error()})
	}
	if l.archive || has(l.entries, jsonReport) {
		s.Reports = slices.Insert(s.Reports, 0, filepath.Join(l.folder, jsonReport))
	}
	if isPytestRoot(l.folder, l.entries) {
		s.PytestRoots = []string{l.folder}
	}
	return s
}

// surveyXML sorts a folder's XML files into reports and others. Those known to
// be reports are not opened again.
func surveyXML(folder string, entries []fs.DirEntry, known map[string]bool) (s Survey) {
	for _, entry := range entries {
		if entry.IsDir() || !hasExtension(entry.Name(), ".xml") {
			continue
		}
		path := filepath.Join(folder, entry.Name())
		var err error
		switch {
		case known[path]:
		case s.opened >= maxOpened, len(s.Others) > patience+len(s.Reports) && !soundsLikeReport(entry.Name()):
			err = errNotOpened
		default:
			s.opened++
			err = sniff(path)
		}
		if err == nil {
			s.Reports = append(s.Reports, path)
		} else {
			s.Others = append(s.Others, Passed{path, err.Error()})
		}
	}
	return s
}

func soundsLikeReport(name string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc([]string{"test", "unit", "result", "report"}, func(word string) bool {
		return strings.Contains(name, word)
	})
}

// sniff returns why a file is no report, or nil if it may be one.
func sniff(path string) error {
	start, err := disk.Head(path, format.HeadSize)
	if err != nil || len(start) == 0 { // An empty file may be in the middle of a rewrite.
		return err
	}
	return fault.Try(func() error { return format.Recognise(start) })
}
