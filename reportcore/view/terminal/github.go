package terminal

import (
	"fmt"
	"os"
	"strings"

	"pytest-report-lsp/reportcore/disk"
	"pytest-report-lsp/reportcore/view"
)

// How many characters of a name and of an error go into an annotation.
const (
	maxTitle   = 200
	maxDetails = 4000
)

var (
	commandData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	commandProperty = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
)

// GitHub writes a workflow command for each failure, which GitHub Actions shows on its line.
func (p *Printer) GitHub(v *view.View) {
	// GitHub takes paths from the top of the repository, wherever the step runs.
	top := p.current
	if workspace := os.Getenv("GITHUB_WORKSPACE"); workspace != "" {
		top = disk.Real(workspace)
	}
	for _, test := range v.Notable {
		if !test.Status.Failing() {
			continue
		}
		f, level := failureOf(v, test), "error"
		if view.SeverityOf(test) != view.Error {
			level = "warning"
		}
		if details := view.PlainMessage(test.Message); test.Report.ShowErrorSnippets && details != v.Snippet(test) {
			f.message = view.Join("\n\n", f.message, view.Cut(details, maxDetails))
		}
		p.write(span{plain, withoutCommands(fmt.Sprintf("::%s file=%s,line=%d,col=%d,title=%s::%s", level,
			commandProperty.Replace(view.Name(relative(top, f.path))), f.line, f.column,
			commandProperty.Replace(view.Cut(view.FullName(test), maxTitle)), commandData.Replace(f.message)))})
	}
	if v.Summary.Interrupted {
		p.write(span{plain, "::error title=The run was interrupted::Some tests did not run."})
	}
	p.Say(v.Headline())
}
