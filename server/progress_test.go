package server_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"pytest-report-lsp/server/fakeeditor"
)

// endlessArchive would take minutes to read, and takes no room: it is one file under many names.
func endlessArchive(p *project) {
	p.write("report/archive/0.json", p.report(slices.Repeat([]record{pass(empty)}, 50_000)...))
	for i := 1; i < 5000; i++ {
		must(p.t, os.Link(p.path("report/archive/0.json"), p.path(fmt.Sprintf("report/archive/%d.json", i))))
	}
}

// cancelLoad waits for progress to be shown, and cancels it.
func (s *session) cancelLoad() {
	s.t.Helper()
	var begun fakeeditor.Progress
	s.await("progress", func(now state) bool {
		if len(now.Progress) > 0 {
			begun = now.Progress[0]
		}
		return len(now.Progress) > 0
	})
	if begun.Value.Kind != "begin" || !begun.Value.Cancellable || begun.Value.Title != "Reading test reports" {
		s.t.Errorf("progress began with %+v", begun)
	}
	equal(s.t, "lenses during the load", len(s.lenses(cart)), 4)
	must(s.t, s.Notify("window/workDoneProgress/cancel", object{"token": begun.Token}))
	s.await("its end", func(now state) bool {
		return now.Loaded() && slices.ContainsFunc(now.Progress, func(p fakeeditor.Progress) bool { return p.Token == begun.Token && p.Value.Kind == "end" })
	})
}

// One editor at a time, as each keeps the cores busy until it is cancelled.
func TestProgressAndCancelling(t *testing.T) {
	p := newProject(t, cart, cartSource, "pytest-report-lsp.toml", "autoRefresh = false")
	endlessArchive(p)
	p.write("report/output.json", p.report(totalFails))
	for _, editor := range fakeeditor.Profiles {
		p.remove(p.home + "/state")
		s := p.launch(options{Profile: editor})
		must(t, s.Initialize(s.ctx()))
		s.await("failures before their history", func(now state) bool { return now.Status.State == "loading" && len(now.Diagnostics) == 1 })
		s.cancelLoad()
		equal(t, "marks", s.marks(), []string{totalMark})
		s.Kill()
	}
}

func TestCancelledLoadKeepsTheView(t *testing.T) {
	p := failingProject(t)
	s := p.start(options{InitializationOptions: object{"autoRefresh": false}})
	s.settle()
	endlessArchive(p)
	p.write("report/output.json", p.report(fail(total, "assert next")))
	s.ClearHistory()
	s.command("refresh", nil)
	s.cancelLoad()
	equal(t, "publications", s.State().Publishes, nil)
	p.remove("report/archive")
	s.settle()
	equal(t, "the next load shows the run", strings.HasSuffix(s.marks()[0], "assert next"), true)
}
