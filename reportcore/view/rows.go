package view

import (
	"pytest-report-lsp/reportcore/past/witness"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/source/locate"
	"pytest-report-lsp/reportcore/verdict/judge"
)

// maxCandidates keeps a file of many tests with one name from costing their square.
const maxCandidates = 100

// Row is one test, placed and worded. Its JSON form is a public interface.
type Row struct {
	Suite          string                  `json:"suite"`
	Class          string                  `json:"class"` // empty when there is none, or it is not known
	Name           string                  `json:"name"`
	Status         string                  `json:"status"`
	File           string                  `json:"file"`   // from the workspace folder; empty when not found
	Line           int                     `json:"line"`   // 1-based
	Column         int                     `json:"column"` // 1-based, in bytes
	Placement      locate.Kind             `json:"placement"`
	Candidates     []int                   `json:"candidates,omitempty"` // lines that an ambiguous test could be on
	FailedAt       *Position               `json:"failedAt,omitempty"`
	Verdict        judge.Verdict           `json:"verdict"`
	Evidence       judge.Evidence          `json:"evidence"`
	Badge          string                  `json:"badge"`
	PassRate       float64                 `json:"passRate"`
	Trend          string                  `json:"trend"`
	Retries        int                     `json:"retries"`
	Carried        bool                    `json:"carried"`
	InRun          bool                    `json:"inRun"`
	Outdated       bool                    `json:"outdated"`
	Seconds        float64                 `json:"duration"`
	Owners         []string                `json:"owners,omitempty"`
	Severity       string                  `json:"severity,omitempty"`
	Report         string                  `json:"report"`
	Notes          []string                `json:"notes,omitempty"`
	Changes        []Change                `json:"changes"`
	PackageChanges []witness.PackageChange `json:"packageChanges"`
	Diagnosis      *witness.Finding        `json:"diagnosis,omitempty"`
	Snippet        string                  `json:"snippet"`
	Message        string                  `json:"message"` // without colours

	Streak
	Series       []InSeries `json:"series,omitempty"`
	BuildsBroken int        `json:"buildsBroken,omitzero"`

	Difference snapshot.Difference `json:"change"` // from the baseline

	Path string `json:"-"` // absolute: the test's file, or its report when that was not found
}

// Row places and words a test.
func (v *View) Row(test *snapshot.Test) Row {
	placement, more := v.Place(test), test.More()
	row := Row{
		Suite: test.Suite, Name: test.Name, Status: test.Status.String(), Placement: placement.Kind,
		Verdict: test.Verdict.Public(), Difference: v.Differences[test], Badge: Badge(test), Trend: Trend(test),
		Retries: int(test.Retries),
		Carried: test.Presence == snapshot.Carried, InRun: test.Presence == snapshot.InRun,
		Seconds: test.Duration.Seconds(), Owners: more.Owners, Severity: more.Severity,
		Report: v.Relative(test.Report.Path), Notes: v.Notes(test, placement), Path: test.Report.Path,
	}
	row.Diagnosis = v.PublicFinding("", test.Finding)
	row.Changes, row.PackageChanges, row.Outdated = v.Changes(test), test.PackageChanges, test.Outdated
	row.Streak, row.Series, row.BuildsBroken = StreakOf(test), BySeries(test), BuildsBroken(test)
	if since := Since(test); since != "" {
		row.Notes = append(row.Notes, since)
	}
	if test.Message != "" || test.Status.Failing() {
		plain := result.Plain(test.Message)
		row.Snippet, row.Message = Cut(v.readGist(test, plain), test.Report.MaxErrorLength), unindented(plain)
	}
	row.FailedAt = v.failedAt(Placed{test, placement})
	reading := test.Reading()
	row.PassRate, _ = reading.PassRate()
	if test.Verdict == judge.Flaky {
		row.Evidence = reading.Evidence
	}
	if placement.Kind == locate.Exact {
		row.Class = placement.Class
	} else if test.Target.Certainty == locate.Named {
		row.Class = test.Target.Class
	}
	if len(placement.Sites) > 0 {
		site := placement.Sites[0]
		row.Path, row.File, row.Line, row.Column = site.File.Path, v.Relative(site.File.Path), site.Line+1, site.Start+1
	}
	for _, candidate := range placement.Candidates[:min(len(placement.Candidates), maxCandidates)] {
		for _, site := range candidate.Sites {
			row.Candidates = append(row.Candidates, site.Line+1)
		}
	}
	return row
}
