//go:build e2e

package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"pytest-report-lsp/server/fakeeditor"
)

// mark is a failure as the editor or the command line shows it.
type mark struct {
	file  string
	line  int
	text  string // has the test's name in it
	level level
}

// sharedCause is the diagnostic on a line at which several tests fail. Each of them has its own too.
var sharedCause = regexp.MustCompile(`^\d+ tests fail here`)

// check holds the editor, and then the command line, to the model and to each other.
func (d *day) check() {
	d.awaitEditor("does not follow the model", func(_ map[string]level, faults []string) []string { return faults })
	levels := d.checkCommandLine()
	d.awaitEditor("differs from the command line", func(inEditor map[string]level, faults []string) []string {
		for _, test := range d.tests {
			if inEditor[test.id] != levels[test.id] {
				faults = append(faults, fmt.Sprintf("%s is %v here, and %v there", test.id, inEditor[test.id], levels[test.id]))
			}
		}
		return faults
	})
}

func (d *day) defined(id string) bool {
	return slices.ContainsFunc(d.tests, func(test shopTest) bool { return test.id == id })
}

// judge finds the test of each mark, and lists where the marks depart from the model.
func (d *day) judge(marks []mark, showsGone bool) (levels map[string]level, faults []string) {
	levels = map[string]level{}
	ids := slices.Sorted(maps.Keys(d.everyTest))
	for _, m := range marks {
		// One diagnostic names all the failing cases of a def.
		named := slices.DeleteFunc(slices.Clone(ids), func(id string) bool {
			test := d.everyTest[id]
			return test.file != m.file || !strings.Contains(m.text, test.fullName) || test.line != m.line && d.defined(id)
		})
		for _, id := range named {
			if !showsGone && !d.defined(id) {
				levels[id] = asGone
			} else {
				levels[id] = max(levels[id], m.level)
			}
		}
		if len(named) == 0 && m.level != asGone { // Information has other uses.
			faults = append(faults, fmt.Sprintf("%+v is on no test of that name", m))
		}
	}
	for _, id := range ids {
		want := d.model.expect(id, d.defined(id))
		if !showsGone && !d.defined(id) {
			want.least = notShown
		}
		if got := levels[id]; got < want.least || got > want.most || got == asGone && d.defined(id) {
			faults = append(faults, fmt.Sprintf("%s is %v, and should be %v", id, got, want))
		}
	}
	return levels, faults
}

// awaitEditor waits until the editor's diagnostics leave no fault.
func (d *day) awaitEditor(complaint string, faultsOf func(map[string]level, []string) []string) {
	if d.editor == nil {
		return
	}
	ctx, cancel := context.WithTimeout(d.Context(), 15*time.Second)
	defer cancel()
	bySeverity := map[int]level{fakeeditor.Error: asFailing, fakeeditor.Warning: asCarried, fakeeditor.Information: asGone}
	mustBeInterrupted, _ := d.model.interrupted()
	var marks []mark
	var faults []string
	err := d.editor.Await(ctx, func(s fakeeditor.State) bool {
		marks = nil
		for uri, diagnostics := range s.Diagnostics {
			for _, diagnostic := range diagnostics {
				if l, counts := bySeverity[diagnostic.Severity]; counts && !sharedCause.MatchString(diagnostic.Message) {
					marks = append(marks, mark{strings.TrimPrefix(uri, d.editor.URI(d.dir)+"/"), diagnostic.Range.Start.Line + 1, diagnostic.Message, l})
				}
			}
		}
		faults = faultsOf(d.judge(marks, true))
		red := mustBeInterrupted || slices.ContainsFunc(marks, func(m mark) bool { return m.level >= asCarried })
		if !s.Loaded() || red && s.Status.State != "results" {
			faults = append(faults, "the state is "+s.Status.State)
		}
		return len(faults) == 0
	})
	if err != nil {
		d.Fatalf("The editor %s:\n%s\nIt shows %+v\n%v", complaint, strings.Join(faults, "\n"), marks, err)
	}
	d.editor.ClearHistory()
}

func (d *day) checkCommandLine() map[string]level {
	command := d.command(binary, "status", "--format", "json", "--exit-code")
	out, err := command.Output()
	var document struct {
		Summary struct{ Interrupted bool }
		Tests   []struct {
			File, Name, Status string
			Line               int
			Carried            bool
		}
		Problems []any
	}
	if json.Unmarshal(out, &document) != nil {
		d.Fatalf("status: %v\n%s", err, out)
	}
	var marks []mark
	for _, row := range document.Tests {
		if row.Status == "failed" || row.Status == "error" {
			marks = append(marks, mark{row.File, row.Line, row.Name, map[bool]level{false: asFailing, true: asCarried}[row.Carried]})
		}
	}
	levels, faults := d.judge(marks, false)
	if len(levels) < len(marks) {
		faults = append(faults, "a test is listed twice")
	}
	interrupted := document.Summary.Interrupted
	if required, allowed := d.model.interrupted(); required && !interrupted || interrupted && !allowed {
		faults = append(faults, fmt.Sprint("interrupted is ", interrupted))
	}
	shown := slices.Collect(maps.Values(levels))
	red := interrupted || slices.Contains(shown, asFailing)
	mayBeRed := red || slices.Contains(shown, asGone)
	for id, level := range levels {
		mayBeRed = mayBeRed || level == asCarried && d.model.failedOn(id, fmt.Sprint(d.files))
	}
	if exit := command.ProcessState.ExitCode(); exit > 1 || red && exit == 0 || !mayBeRed && exit == 1 {
		faults = append(faults, fmt.Sprint("the exit status is ", exit))
	}
	if len(document.Problems) > 0 {
		faults = append(faults, fmt.Sprint("there are problems: ", document.Problems))
	}
	if len(faults) > 0 {
		d.Fatalf("The command line does not follow the model:\n%s\nIt shows %+v", strings.Join(faults, "\n"), marks)
	}
	return levels
}
