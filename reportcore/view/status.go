package view

import (
	"fmt"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/snapshot"
)

// State is the one word for a snapshot.
type State string

// The states.
const (
	Loading    State = "loading"
	Running    State = "running"
	NoReport   State = "no-report"
	Unreadable State = "error"
	Empty      State = "empty"
	AllPassed  State = "all-passed"
	Results    State = "results"
)

// State says what there is to show.
func (v *View) State() State {
	switch {
	case v.Partial:
		return Loading
	case v.IsRunning():
		return Running
	case len(v.FailedRuns) > 0:
		return Results
	case len(v.Shown()) == 0 && (len(v.Reports) > 0 || v.Missing):
		return Unreadable
	case len(v.Shown()) == 0:
		return NoReport
	case v.Summary.Outcome == snapshot.Passed:
		return AllPassed
	case len(v.Tests) == 0 && v.Summary.Outcome == snapshot.Partial:
		return Empty
	}
	return Results
}

// Caveats say why the counts are not the whole truth, and so why an outcome is not passed.
func (v *View) Caveats() (caveats []string) {
	sum := v.Summary
	add := func(when bool, words string) {
		if when && words != "" {
			caveats = append(caveats, words)
		}
	}
	add(len(v.FailedRuns) > 0, "the run failed")
	add(v.IsRunning(), v.progress())
	add(sum.Interrupted, "interrupted")
	add(!v.IsRunning(), v.howFar())
	add(v.HasUnreadable() && len(v.Shown()) > 0, "a report is unreadable")
	add(sum.RunSince, "pytest has run since")
	if sum.Stale && sum.Unaffected == 0 {
		add(true, StaleWords)
	} else {
		add(sum.Outdated > 0 && !v.IsRunning(), fmt.Sprintf("%d not run since your edits", sum.Outdated))
		add(sum.Unaffected > 0, fmt.Sprintf("%d unaffected", sum.Unaffected))
	}
	add(sum.Subset && !sum.Interrupted && v.howFar() == "", "not every test has run")
	return caveats
}

// howFar is "21 of 100 ran" when runs stopped early, and otherwise empty.
func (v *View) howFar() string {
	ran, planned := 0, 0
	for _, report := range v.Shown() {
		if !report.Superseded {
			ran, planned = ran+min(report.Ran, report.Planned), planned+report.Planned
		}
	}
	if ran == planned {
		return ""
	}
	return fmt.Sprintf("%d of %d ran", ran, planned)
}

// RunNotes has a line for each failure of a run itself, and for each run that died in a test. They hold report text.
func (v *View) RunNotes() (lines []string) {
	for _, run := range v.FailedRuns {
		lines = append(lines, "The run failed: "+Cut(Name(run.Reason), 500))
	}
	for _, report := range v.Shown() {
		if report.Interrupted && report.DiedIn != "" {
			lines = append(lines, "The run ended in "+Cut(Name(report.DiedIn), 500))
		}
	}
	return lines
}

// Status is what a status bar shows. Its JSON form is a public interface.
type Status struct {
	State     State            `json:"state"`
	Summary   snapshot.Summary `json:"summary"`
	Text      string           `json:"text"`
	Tooltip   string           `json:"tooltip"`
	Reports   []Choice         `json:"reports"`
	Exploring string           `json:"exploring"`
}

// Choice is something that the view can be narrowed to.
type Choice struct {
	Path     string `json:"path"`
	Label    string `json:"label"`
	Format   string `json:"format"` // "root" for a root
	HTML     string `json:"html"`
	Selected bool   `json:"selected"`
}

// Choices lists the reports, then the roots outside the workspace.
func (v *View) Choices() []Choice {
	choices := []Choice{}
	for _, report := range v.Reports {
		choices = append(choices, Choice{
			report.Path, Name(report.Label), report.Format, report.HTML, report.Path == v.Selected,
		})
	}
	for _, root := range v.Roots {
		if !root.Live && !root.Missing {
			choices = append(choices, Choice{
				Path: root.Path, Label: Name(root.Label), Format: "root", Selected: root.Path == v.Selected,
			})
		}
	}
	return choices
}

// Status sums the snapshot up.
func (v *View) Status() Status {
	summary := v.Summary
	status := Status{State: v.State(), Summary: summary, Reports: v.Choices()}
	if i := slices.IndexFunc(v.Roots, func(root snapshot.Root) bool { return root.Scanning }); i >= 0 {
		status.Exploring = Name(v.Roots[i].Label)
	}
	tooltip := append([]string{v.Headline()}, v.RunNotes()...)
	switch {
	case summary.Failing() > 0:
		status.Text = fmt.Sprintf("%d failing", summary.Failing())
	case summary.Total > 0:
		status.Text = fmt.Sprintf("%d passing", summary.Passing())
	case status.State == Loading:
		status.Text, tooltip = "loading", []string{"Reading test reports"}
	case status.State == NoReport:
		status.Text, tooltip = "no report", []string{v.HowToReport()}
	case status.State == Unreadable:
		status.Text, tooltip = "report unreadable", nil
	default:
		status.Text = "no tests"
	}
	if summary.Carried > 0 {
		status.Text += fmt.Sprintf(", %d carried", summary.Carried)
	}
	status.Text = Join(", ", append([]string{status.Text}, v.Caveats()...)...)
	if status.State == Running {
		status.Text = v.runningText()
	}
	const listed = 10
	shown := v.Shown()
	for _, report := range shown[:min(len(shown), listed)] {
		tooltip = append(tooltip, Name(report.Label)+": "+v.ReportFacts(report))
	}
	if len(shown) > listed {
		tooltip = append(tooltip, "and "+Count(len(shown)-listed, "more report"))
	}
	if len(shown) > 0 && len(shown[0].Runs) == 1 && shown[0].History.Enabled && !v.isFallback() {
		tooltip = append(tooltip, OneRun)
	}
	status.Tooltip = strings.Join(append(tooltip, v.Problems...), "\n")
	return status
}

// Headline is the counts, the pass rate and the summed duration.
func (v *View) Headline() string {
	summary, rate := v.Summary, ""
	// A rate would mislead when the counts are not all that happened.
	isWhole := !v.isFallback() && !summary.Interrupted && !v.IsRunning() && len(v.FailedRuns) == 0 && v.howFar() == ""
	if passing, decided := summary.PassRate(); decided && isWhole {
		rate = Percent(passing) + " pass rate"
	}
	if v.IsRunning() && summary.Total+summary.Carried == 0 {
		return v.progress()
	}
	total := ""
	if summary.Total > 0 && !v.IsRunning() {
		total = Count(summary.Total, "test")
	}
	return Join(Dot, Tally(summary.Counts, summary.Carried), total, rate, Duration(summary.Duration),
		strings.Join(v.Caveats(), Dot))
}

// isFallback is true when only failures are known, so that a pass rate would mislead.
func (v *View) isFallback() bool { return slices.ContainsFunc(v.Shown(), (*snapshot.Report).Fallback) }

// ReportFacts is when a report ran and how much history it has. It holds no report text.
func (v *View) ReportFacts(report *snapshot.Report) string {
	if report.Fallback() {
		return "pytest's own list of failed tests, which has no error text"
	}
	when := Date(report.Start) + " (" + v.Ago(report.Start) + ")"
	if v.Exported {
		when = ZonedDate(report.Start)
	}
	if !report.Dated {
		when = "written " + when
	}
	var builds, omitted, unreadable, coverage, stale string
	if len(report.Window) > 1 {
		builds = Count(len(report.Window), "build") + " tracked"
	}
	if report.Omitted > 0 {
		omitted = fmt.Sprintf("%d older omitted", report.Omitted)
	}
	if len(report.Unreadable) > 0 {
		unreadable = Count(len(report.Unreadable), "archive") + " unreadable"
	}
	if report.Coverage != nil {
		coverage = fmt.Sprintf("%.4g%% coverage", *report.Coverage)
	}
	if report.Problem != "" {
		stale = "last good results"
	}
	if report.Interrupted {
		when += Dot + "interrupted"
	}
	return Join(Dot, when, builds, omitted, unreadable, coverage, stale)
}
