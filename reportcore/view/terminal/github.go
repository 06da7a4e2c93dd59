package terminal

import (
	"fmt"
	"os"
	"strings"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/system/disk"
	"pytest-report-lsp/reportcore/view"
)

// How many characters of a name and of an error go into an annotation.
const (
	maxTitle   = 200
	maxDetails = 4000
)

// maxAnnotations is how many errors GitHub shows of one step.
const maxAnnotations = 10

var (
	commandData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	commandProperty = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
)

// GitHub writes a workflow command for each of the most useful failures, which GitHub Actions shows on its line.
func (p *Printer) GitHub(v *view.View) {
	// GitHub takes paths from the top of the repository, wherever the step runs.
	top := p.current
	if workspace := os.Getenv("GITHUB_WORKSPACE"); workspace != "" {
		top = disk.Real(workspace)
	}
	room := maxAnnotations
	if v.Untrusted() || v.Missing {
		problems := view.Cut(v.Shorten(strings.Join(v.Problems, "\n")), maxDetails)
		p.write(span{normal, withoutCommands("::error title=A report is missing or unreadable::" +
			commandData.Replace(problems))})
		room--
	}
	if v.Summary.Interrupted {
		p.write(span{normal, "::error title=The run was interrupted::Some tests did not run."})
		room--
	}
	for _, run := range v.FailedRuns[:min(len(v.FailedRuns), room/2)] {
		reason := commandData.Replace(view.Cut(result.Plain(run.Reason), maxDetails))
		p.write(span{normal, withoutCommands("::error title=The run failed::" + reason)})
		room--
	}
	failures := mostUsefulFirst(v)
	for _, test := range failures[:min(len(failures), room)] {
		f, level := failureOf(v, test), "error"
		if view.SeverityOf(test) != view.Error || !v.Blocks(test) {
			level = "warning"
		}
		if details := view.PlainMessage(test.Message); test.Report.ShowErrorSnippets && details != v.Snippet(test) {
			f.message = view.Join("\n\n", f.message, view.Cut(details, maxDetails))
		}
		p.write(span{normal, withoutCommands(fmt.Sprintf("::%s file=%s,line=%d,col=%d,title=%s::%s", level,
			commandProperty.Replace(view.Name(relative(top, f.path))), f.line, f.column,
			commandProperty.Replace(view.Cut(view.FullName(test), maxTitle)), commandData.Replace(f.message)))})
	}
	if len(failures) > room {
		p.write(span{normal, "::notice::" + view.Count(len(failures)-room, "more failure") +
			" not annotated. The status command lists every one."})
	}
	p.Say(v.Headline())
	if v.HasBaseline || len(v.Allowed) > 0 {
		p.Say(v.OutcomeLine())
	}
}

// mostUsefulFirst puts new failures first. Within each kind, every different error comes before any repeat of one.
func mostUsefulFirst(v *view.View) (ordered []*snapshot.Test) {
	for _, group := range v.Failures().Groups() {
		var repeats []*snapshot.Test
		seen := map[string]bool{}
		for _, test := range group.Tests {
			if len(seen) >= maxAnnotations || seen[v.Snippet(test)] {
				repeats = append(repeats, test)
			} else {
				seen[v.Snippet(test)] = true
				ordered = append(ordered, test)
			}
		}
		ordered = append(ordered, repeats...)
	}
	return ordered
}
