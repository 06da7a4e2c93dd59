package roots

import (
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/verdict/judge"
)

const (
	// maxStoredMessage is the most bytes of one message that Encode keeps.
	maxStoredMessage = 16 << 10
	// messageBudget is shared among a root's messages when they are many.
	messageBudget = 32 << 20
)

type storedExploration struct {
	Path    string         `json:"path"`
	Mapping string         `json:"mapping"`
	Date    time.Time      `json:"date"`
	Reports []storedReport `json:"reports"`
}

type storedReport struct {
	Path        string        `json:"path"`
	Position    Position      `json:"position"`
	Modified    time.Time     `json:"modified,omitzero"`
	Digest      string        `json:"digest,omitempty"`
	Problem     string        `json:"problem,omitempty"`
	Format      string        `json:"format,omitempty"` // empty when there is no run
	Naming      result.Naming `json:"naming,omitzero"`
	Start       time.Time     `json:"start,omitzero"`
	Coverage    *float64      `json:"coverage,omitzero"`
	Interrupted bool          `json:"interrupted,omitzero"`
	Oddities    []string      `json:"oddities,omitempty"` // the run's Problems
	Cases       []storedCase  `json:"cases,omitempty"`
	LastGood    *storedReport `json:"lastGood,omitzero"`
}

type storedCase struct {
	Suite       string        `json:"suite,omitempty"`
	Name        string        `json:"name"`
	Status      result.Status `json:"status"`
	Message     string        `json:"message,omitempty"`
	Nanoseconds int64         `json:"nanoseconds,omitzero"`
	Retries     int32         `json:"retries,omitzero"`
	Change      judge.Change  `json:"change,omitzero"`
	Extra       *result.Extra `json:"extra,omitzero"`
}

// Encode gives the form in which an exploration is kept.
func (e *Exploration) Encode() []byte {
	stored := storedExploration{Path: e.Path, Mapping: e.mapping, Date: e.Date}
	limit := messageLimit(e)
	for i := range e.Reports {
		stored.Reports = append(stored.Reports, storeReport(&e.Reports[i], limit))
	}
	data, _ := json.Marshal(stored, jsontext.AllowInvalidUTF8(true)) // Nothing in it can fail to encode.
	return data
}

// Decode returns a root's kept exploration. It is nil when there is none, when it is damaged, and
// when test_suites has changed since. Folders and pre paths are labelled as today's settings say.
func Decode(data []byte, r Root) *Exploration {
	var stored storedExploration
	if json.Unmarshal(data, &stored, jsontext.AllowInvalidUTF8(true)) != nil || stored.Path != r.Path || stored.Mapping != r.mapping() {
		return nil
	}
	e := &Exploration{Path: r.Path, Date: stored.Date, mapping: stored.Mapping, Reports: make([]Report, len(stored.Reports))}
	for i := range stored.Reports {
		report := &e.Reports[i]
		if !restoreReport(report, &stored.Reports[i]) {
			return nil
		}
		if at := slices.IndexFunc(r.places, func(p place) bool { return p.PrePath.Path == report.PrePath.Path }); at >= 0 {
			report.Folder, report.PrePath = r.places[at].Folder, r.places[at].PrePath
		}
	}
	return e
}

func storeReport(r *Report, limit int) storedReport {
	stored := storedReport{Path: r.Path, Position: r.Position, Modified: r.Modified, Digest: r.digest, Problem: r.Problem}
	if r.lastGood != nil {
		stored.LastGood = new(storeReport(r.lastGood, 0))
	}
	if r.Run == nil {
		return stored
	}
	stored.Format, stored.Naming, stored.Start, stored.Coverage = r.Run.Format, r.Run.Naming, r.Run.Start, r.Run.Coverage
	stored.Interrupted, stored.Oddities = r.Run.Interrupted, r.Run.Problems
	stored.Cases = make([]storedCase, len(r.Run.Cases))
	for i, c := range r.Run.Cases {
		if c.More().Size() > limit {
			c.Extra = c.Extra.Shortened(func(text string) string { return shorten(text, limit) })
		}
		stored.Cases[i] = storedCase{c.Suite, c.Name, c.Status, shorten(c.Message, limit), int64(c.Duration), c.Retries, r.Change(i), c.Extra}
	}
	return stored
}

// restoreReport returns false for a report that Encode cannot have written.
func restoreReport(r *Report, stored *storedReport) bool {
	*r = Report{Path: stored.Path, Position: stored.Position, Modified: stored.Modified, Problem: stored.Problem, digest: stored.Digest}
	if stored.LastGood != nil {
		r.lastGood = new(Report)
		if !restoreReport(r.lastGood, stored.LastGood) {
			return false
		}
	}
	if stored.Format == "" {
		return stored.Problem != ""
	}
	r.Run = &result.Run{
		Format: stored.Format, Naming: stored.Naming, Start: stored.Start, Coverage: stored.Coverage, Interrupted: stored.Interrupted,
		Problems: stored.Oddities, Cases: make([]result.Case, len(stored.Cases)),
	}
	r.changes = make([]judge.Change, len(stored.Cases))
	for i, c := range stored.Cases {
		if c.Status > result.XFailed {
			return false
		}
		r.changes[i] = c.Change
		r.Run.Cases[i] = result.Case{
			Suite: c.Suite, Name: c.Name, Status: c.Status, Message: c.Message,
			Duration: time.Duration(c.Nanoseconds), Retries: c.Retries, Extra: c.Extra,
		}
	}
	return true
}

func messageLimit(e *Exploration) int {
	const least = 512
	messages := 1
	for i := range e.Reports {
		for _, c := range e.Reports[i].cases() {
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
