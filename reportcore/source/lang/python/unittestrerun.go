package python

import (
	"path/filepath"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/source/lang/rerun"
	"pytest-report-lsp/reportcore/system/plain"
)

var unittestLabel = plain.Regexp(`^[\pL_][\pL\pN_.]*(:\d+)?$`)

// rerunUnittest builds the command of Django, nose2 or xmlrunner, where the project or the
// report's name shows which it was.
func rerunUnittest(request rerun.Request) []rerun.Command {
	var command rerun.Command
	report, dir := filepath.Base(request.Report), request.Rootdir
	var options []string
	switch {
	case request.Sources.File(filepath.Join(dir, "manage.py")) != nil:
		command = interpreter(request, dir, "manage")
		// Its settings say where the report goes.
		command.Args = append(command.Args[:len(command.Args)-2], "manage.py", "test")
	case strings.Contains(report, "nose2"):
		command = interpreter(request, dir, "nose2")
		options = []string{"--plugin=nose2.plugins.junitxml", "--junit-xml",
			"--junit-xml-path=" + rerun.Path(dir, request.Report)}
	case strings.HasPrefix(report, "TEST-"):
		command = interpreter(request, dir, "xmlrunner")
		options = []string{"--output=" + rerun.Path(dir, filepath.Dir(request.Report))}
	case request.Tests[0].More().Line > 0: // Of the others, only xmlrunner gives lines.
		command = interpreter(request, dir, "xmlrunner")
		options = []string{"--output-file=" + rerun.Path(dir, request.Report)}
	default:
		return nil
	}
	if len(request.Files) == 0 {
		options = nil
	}
	var labels []string
	for _, test := range request.Tests {
		label := strings.ReplaceAll(strings.TrimSuffix(rerun.Path(dir, test.Target.File), ".py"), "/", ".")
		switch part, is := PartOf(test.Case); {
		case part.fixture: // It runs with all of its tests.
			label = nodeID(label, test.Target.Class)
		case is:
			label = nodeID(label, test.Target.Class, part.function)
		default:
			label = nodeID(label, classesOf(test)[0], test.Name)
		}
		if label = strings.ReplaceAll(label, "::", "."); unittestLabel().MatchString(label) {
			labels = append(labels, label)
		}
	}
	if len(labels) == 0 {
		return nil
	}
	command.Args = slices.Concat(command.Args, options, rerun.Unique(labels))
	return []rerun.Command{command}
}
