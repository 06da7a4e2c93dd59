package terminal

import (
	"cmp"

	"pytest-report-lsp/reportcore/settings"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/source/locate"
	"pytest-report-lsp/reportcore/view"
	"pytest-report-lsp/reportcore/view/tree"
)

// Doctor accounts for the settings, for every file that was considered, and for each doubtful place.
// exists says whether a settings file is there, as a view reads no file itself.
func (p *Printer) Doctor(v *view.View, exists func(path string) bool) {
	for _, folder := range v.Folders {
		p.settings(folder, exists)
	}
	var reports, roots, passed, doubtful, trouble [][]span
	for _, report := range v.Reports {
		reports = append(reports, p.reportRows(v, report)...)
	}
	for _, line := range rootLines(tree.Build(v, tree.Options{}), nil) {
		roots = append(roots, []span{{normal, line.Label}, {dim, p.path(line.Root)}, {normal, line.Description}})
	}
	for _, file := range v.Passed {
		passed = append(passed, []span{{normal, p.path(file.Path)}, {dim, file.Reason}})
	}
	for _, test := range v.Notable {
		if !test.Status.Failing() {
			continue
		}
		if placement := v.Place(test); placement.Kind != locate.Exact {
			doubtful = append(doubtful, []span{{normal, view.FullName(test)},
				{yellow, cmp.Or(v.Doubt(test, placement), "its line has been edited")}})
		}
	}
	for _, problem := range problems(v, true) {
		trouble = append(trouble, []span{{yellow, problem}})
	}
	p.section("Reports", reports)
	if len(roots) > 0 {
		p.section("Roots", roots)
	}
	p.section("Passed over", passed)
	p.section("Failures with no exact place", doubtful)
	p.section("Problems", trouble)
}

// EditorProblems adds to the doctor's account what is wrong in an editor's own configuration.
func (p *Printer) EditorProblems(editor string, problems []string) {
	var rows [][]span
	for _, problem := range problems {
		rows = append(rows, []span{{yellow, problem}})
	}
	if len(rows) > 0 {
		p.section(editor, rows)
	}
}

func (p *Printer) section(heading string, rows [][]span) {
	p.heading(heading)
	if len(rows) == 0 {
		rows = [][]span{{{dim, "none"}}}
	}
	p.table("  ", rows)
}

func (p *Printer) settings(folder settings.Folder, exists func(string) bool) {
	var entries, files [][]span
	for _, entry := range folder.InForce {
		tone := bold
		if entry.Source == "default" {
			tone = normal
		}
		entries = append(entries, []span{{tone, entry.Key}, {dim, entry.Source}, {tone, entry.Value}})
	}
	for _, path := range folder.Files {
		state := "read"
		if !exists(path) {
			state = "absent"
		}
		files = append(files, []span{{dim, state}, {normal, p.path(path)}})
	}
	p.section("Settings for "+folder.Path, entries)
	p.section("Settings files", files)
}

func (p *Printer) reportRows(v *view.View, report *snapshot.Report) [][]span {
	rows := [][]span{{{normal, p.path(report.Path)}}}
	fact := func(label string, value span) {
		if value.text != "" {
			rows = append(rows, []span{{dim, "  " + label}, value})
		}
	}
	fact("found by", span{normal, report.Origin})
	fact("unreadable", span{red, report.Problem})
	if report.Format != "" {
		fact("format", span{normal, report.Format})
		fact("run", span{normal, v.ReportFacts(report)})
	}
	fact("what ran", span{normal, whatRan(report)})
	if report.Pytest && report.Rootdir != "" {
		fact("rootdir", span{normal, p.path(report.Rootdir)})
	}
	if report.HTML != "" {
		fact("HTML report", span{normal, p.path(report.HTML)})
	}
	return rows
}

// whatRan says whether the last run recorded what each test ran, or why not.
func whatRan(report *snapshot.Report) string {
	if len(report.Window) == 0 || report.Fallback() {
		return ""
	}
	run := &report.Runs[report.Window[len(report.Window)-1]]
	record, why := report.Records.Of(run.Witness), ""
	switch {
	case !report.Pytest:
		why = "only pytest's tests are recorded"
	case report.Records == nil:
		why = "history is turned off"
	case run.Running:
		why = "the run is going on"
	case run.Witness == nil || run.Witness.Wrapped != nil:
		why = "the pytest plugin did not see the run start here"
	case record == nil:
		why = "the run ended early, or pytest's cache has been cleared"
	case record.Off == "python":
		why = "it needs Python 3.12 or later"
	case record.Off == "option":
		why = "report_lsp_record is off in pytest's configuration"
	case record.Off != "":
		why = "another tool has taken id 3 or 4 of sys.monitoring"
	default:
		return "recorded"
	}
	return "not recorded, as " + why
}

// rootLines finds the configured roots, which are at the top or under a category.
func rootLines(t *tree.Tree, parent *tree.Node) (lines []*tree.Node) {
	for _, node := range t.Nodes(parent, 1) {
		if node.Root != "" {
			lines = append(lines, node)
		} else if node.Category != "" {
			lines = append(lines, rootLines(t, node)...)
		}
	}
	return lines
}
