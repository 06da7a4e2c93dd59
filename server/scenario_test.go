package server_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"pytest-report-lsp/server/fakeeditor"
)

var (
	severityNames = map[int]string{fakeeditor.Error: "error", fakeeditor.Warning: "warning", fakeeditor.Information: "information", fakeeditor.Hint: "hint"}
	// A recorded report grows older.
	age = regexp.MustCompile(` \(ran \d+ days? ago\)|ran \d+ days? ago; `)
)

// TestScenarios runs testdata/scenarios, whose README describes the files.
func TestScenarios(t *testing.T) {
	t.Parallel()
	paths, _ := filepath.Glob("../testdata/scenarios/*.txtar")
	if len(paths) == 0 {
		t.Fatal("no scenarios")
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile(path)
			must(t, err)
			p := newProject(t)
			var want []string
			var runs []byte
			for _, file := range archive.Files {
				if file.Name == "runs.json" || file.Name == "old-runs.json" {
					runs, p.watched = file.Data, file.Name == "runs.json"
					continue
				}
				lines := strings.Split(string(file.Data), "\n")
				for i, line := range lines {
					parts := strings.Split(line, "  #: ")
					for _, expectation := range parts[1:] {
						want = append(want, fmt.Sprintf("%s:%d: %s", file.Name, i+1, expectation))
					}
					lines[i] = parts[0]
				}
				p.write(file.Name, strings.Join(lines, "\n"))
				p.backdate(file.Name)
			}
			if runs != nil {
				replay(p, runs)
			}
			s := p.start(options{})
			s.settle()
			withLenses := slices.ContainsFunc(want, func(line string) bool { return strings.Contains(line, ": lens ") })
			var got []string
			for _, file := range archive.Files {
				got = append(got, s.shownIn(file.Name, withLenses)...)
			}
			if unplaced := s.Diagnostics("report/output.json"); len(unplaced) > 0 {
				t.Errorf("unplaced: %s", unplaced[0].Message)
			}
			equal(t, "what is shown", slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want)))
			equal(t, "messages", s.State().Messages, nil)
		})
	}
}

func (s *session) shownIn(path string, withLenses bool) (shown []string) {
	add := func(line int, kind, text string) {
		text = age.ReplaceAllString(someMinutes.ReplaceAllString(text, "N minutes ago"), "")
		shown = append(shown, fmt.Sprintf("%s:%d: %s %s", path, line+1, kind, text))
	}
	for _, d := range s.Diagnostics(path) {
		add(d.Range.Start.Line, severityNames[d.Severity], d.Message)
	}
	for _, lens := range s.lenses(path) {
		if withLenses && (lens.Command.Command == "pytestReport.openDetails" || lens.Command.Command == "pytestReport.showFailure") {
			add(lens.Range.Start.Line, "lens", strings.TrimSuffix(lens.Command.Title, " · 250 ms · N minutes ago"))
		}
	}
	return shown
}

// replay writes one build for each column of letters.
func replay(p *project, table []byte) {
	var rows map[string]string
	must(p.t, json.Unmarshal(table, &rows))
	statuses := map[byte]string{'P': "PASS", 'p': "PASS", 'F': "FAIL", 'f': "FAIL", 'E': "ERROR", 'S': "SKIP", 'x': "xFAIL", 'X': "xPASS"}
	for build := 0; ; build++ {
		var records []record
		for _, id := range slices.Sorted(maps.Keys(rows)) {
			letters, message, _ := strings.Cut(rows[id], " ")
			if build == len(letters) {
				return
			}
			r := record{id: id, status: statuses[letters[build]]}
			if r.status == "FAIL" || r.status == "ERROR" {
				r.message = message
			}
			if letters[build] == 'p' || letters[build] == 'f' {
				r.reruns = 2
			}
			if r.status != "" {
				records = append(records, r)
			}
		}
		p.run(records...)
	}
}
