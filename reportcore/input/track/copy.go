package track

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"pytest-report-lsp/reportcore/input/find"
	"pytest-report-lsp/reportcore/input/find/roots"
	"pytest-report-lsp/reportcore/input/layout"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/settings"
	"pytest-report-lsp/reportcore/system/disk"
)

const (
	// maxStoredMessage is the most bytes of one message that a Copy keeps.
	maxStoredMessage = 16 << 10
	// messageBudget is shared among a root's messages when they are many.
	messageBudget = 32 << 20
)

// A Copy is what a root's files said at one moment, so that they can be loaded when the root's disk is out of reach.
// Its JSON form is stored.
type Copy struct {
	Path    string       `json:"path"`
	Mapping string       `json:"mapping"` // a digest of the test_suites that it was made under
	Date    time.Time    `json:"date"`
	Reports []copiedFile `json:"reports"`
}

type copiedFile struct {
	Path        string         `json:"path"`
	Name        string         `json:"name,omitempty"` // its lasting name
	Build       string         `json:"build,omitempty"`
	Record      uint64         `json:"record,string,omitzero"`
	Position    roots.Position `json:"position"`
	Modified    time.Time      `json:"modified,omitzero"`
	Problem     string         `json:"problem,omitempty"`
	Format      string         `json:"format,omitempty"` // empty when there is no run
	Naming      result.Naming  `json:"naming,omitzero"`
	Start       time.Time      `json:"start,omitzero"`
	Coverage    *float64       `json:"coverage,omitzero"`
	Interrupted bool           `json:"interrupted,omitzero"`
	Oddities    []string       `json:"oddities,omitempty"` // the run's Problems
	Ending      Ending         `json:"ending,omitzero"`
	Cases       []copiedCase   `json:"cases,omitempty"`
}

type copiedCase struct {
	Suite       string        `json:"suite,omitempty"`
	Name        string        `json:"name"`
	Status      result.Status `json:"status"`
	Message     string        `json:"message,omitempty"`
	Nanoseconds int64         `json:"nanoseconds,omitzero"`
	Retries     int32         `json:"retries,omitzero"`
	Extra       *result.Extra `json:"extra,omitzero"`
	// Change is in the copies of store versions 1 and 2, which kept no history of a root.
	Change uint8 `json:"change,omitzero"`
}

// NewCopy takes a root's reports. Each needs its Record.
func NewCopy(root Root, reports []*Report, date time.Time) *Copy {
	kept, limit := Copy{Path: root.Path, Mapping: root.Mapping(), Date: date}, messageLimit(reports)
	byPath := map[string]*Report{}
	for _, report := range reports {
		byPath[report.Path] = report
	}
	for _, file := range root.Files {
		copied := copiedFile{Path: file.Path, Position: file.Position}
		if report := byPath[file.Path]; report != nil {
			copied.take(report, limit)
		} else if file.Err != nil {
			copied.Problem = file.Err.Error()
		} else {
			continue
		}
		kept.Reports = append(kept.Reports, copied)
	}
	return &kept
}

// Encode gives the stored form.
func (c *Copy) Encode() []byte {
	data, _ := json.Marshal(c, jsontext.AllowInvalidUTF8(true)) // Nothing in it can fail to encode.
	return data
}

func (f *copiedFile) take(report *Report, limit int) {
	f.Name, f.Record, f.Ending = report.LastingName, report.Record, report.Ending
	if report.Build != nil {
		f.Build = report.Build.Name
	}
	if report.File == nil {
		f.Problem = report.Problem.Error()
		return
	}
	run := report.File.Run
	f.Format, f.Naming, f.Start, f.Coverage = run.Format, run.Naming, run.Start, run.Coverage
	f.Modified, f.Interrupted, f.Oddities = report.File.Stamp.Modified, run.Interrupted, run.Problems
	for _, c := range run.Cases {
		if c.More().Size() > limit {
			c.Extra = c.Extra.Shortened(func(text string) string { return shorten(text, limit) })
		}
		f.Cases = append(f.Cases, copiedCase{
			Suite: c.Suite, Name: c.Name, Status: c.Status, Message: shorten(c.Message, limit),
			Nanoseconds: int64(c.Duration), Retries: c.Retries, Extra: c.Extra,
		})
	}
}

// DecodeCopy is nil when there is no copy, when it is damaged, and when test_suites has changed since it was made.
func DecodeCopy(data []byte, root roots.Root) *Copy {
	var kept Copy
	if json.Unmarshal(data, &kept, jsontext.AllowInvalidUTF8(true)) != nil {
		return nil
	}
	damaged := slices.ContainsFunc(kept.Reports, func(f copiedFile) bool {
		badStatus := slices.ContainsFunc(f.Cases, func(c copiedCase) bool { return c.Status > result.XFailed })
		return badStatus || f.Format == "" && f.Problem == ""
	})
	if damaged || kept.Path != root.Path || kept.Mapping != root.Mapping() {
		return nil
	}
	return &kept
}

// HasHistory reports whether the runs of the copy were given to a history when it was made.
func (c *Copy) HasHistory() bool { return len(c.Reports) == 0 || c.Reports[0].Name != "" }

// Found is what FindUnder found when the copy was made. Folders are labelled as today's settings say.
func (c *Copy) Found(folder settings.Folder, root roots.Root) Found {
	found := Found{Roots: []Root{{Root: root}}}
	for _, f := range c.Reports {
		found.Roots[0].Files = append(found.Roots[0].Files, roots.File{Path: f.Path, Position: root.Relabel(f.Position)})
		candidate := find.Candidate{Path: f.Path, LastingName: cmp.Or(f.Name, f.Path), Origin: "test root " + root.Label}
		// With no content of its own on disk, the report has no archive either.
		report := &Report{wanted: wanted{Candidate: candidate, Folder: folder, UnderRoot: true}, Record: f.Record}
		if f.Build != "" {
			report.Build = &layout.Build{Name: f.Build}
		}
		if f.Format == "" {
			report.Problem, f.Oddities = errors.New(f.Problem), []string{f.Problem}
		} else {
			report.File = NewFile(report.LastingName, f.Path, disk.Stamp{Modified: f.Modified}, f.run())
			report.Interrupted = f.Interrupted
			report.Before, report.Ending = f.before(report.File), f.Ending
		}
		for _, problem := range f.Oddities {
			found.Problems = append(found.Problems, result.Line(f.Path+": "+problem))
		}
		found.Reports = append(found.Reports, report)
	}
	return found
}

func (f *copiedFile) run() *result.Run {
	run := &result.Run{
		Format: f.Format, Naming: f.Naming, Start: f.Start, Coverage: f.Coverage, Interrupted: f.Interrupted,
		Problems: f.Oddities, Cases: make([]result.Case, len(f.Cases)),
	}
	for i, c := range f.Cases {
		run.Cases[i] = result.Case{
			Suite: c.Suite, Name: c.Name, Status: c.Status, Message: c.Message,
			Duration: time.Duration(c.Nanoseconds), Retries: c.Retries, Extra: c.Extra,
		}
	}
	return run
}

// before is the earlier run that the cases' changes speak of, or nil if there are none.
func (f *copiedFile) before(now *File) *File {
	const newError, fixed, newTest = 1, 2, 4
	if !slices.ContainsFunc(f.Cases, func(c copiedCase) bool { return c.Change != 0 }) {
		return nil
	}
	run := &result.Run{Format: f.Format, Naming: f.Naming}
	for i, c := range now.Run.Cases {
		switch change := f.Cases[i].Change; {
		case change&newTest != 0:
			continue
		case change&newError != 0:
			c.Status = result.Passed
		case change&fixed != 0:
			c.Status = result.Failed
		}
		run.Cases = append(run.Cases, c)
	}
	return NewFile(now.Report, now.Path, disk.Stamp{Modified: now.Began().Add(-time.Second)}, run)
}

func messageLimit(reports []*Report) int {
	const least = 512
	messages := 1
	for _, report := range reports {
		for i := 0; report.File != nil && i < len(report.File.Run.Cases); i++ {
			c := &report.File.Run.Cases[i]
			more := c.More()
			for _, text := range []string{c.Message, more.Output, more.Actual, more.Expected} {
				if len(text) > least {
					messages++
				}
			}
		}
	}
	return min(max(messageBudget/messages, least), maxStoredMessage)
}

func shorten(text string, limit int) string {
	return result.Shorten(text, limit, "\n[… shortened: explore the root again for all of it …]\n")
}
