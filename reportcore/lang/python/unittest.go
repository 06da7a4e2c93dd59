package python

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/lang/rerun"
)

var dottedName = regexp.MustCompile(`^[\pL_][\pL\pN_]*(\.[\pL_][\pL\pN_]*)*`)

// rerunUnittest builds the command of Django, nose2 or xmlrunner, where the project or the report's name shows which it was.
func rerunUnittest(request rerun.Request, run Run) (command rerun.Command, known bool) {
	report, dir := filepath.Base(request.Report), request.Rootdir
	var options []string
	switch {
	case request.Sources.File(filepath.Join(dir, "manage.py")) != nil:
		command = interpreter(request, run, dir, "manage")
		command.Args = append(command.Args[:len(command.Args)-2], "manage.py", "test") // Its settings say where the report goes.
	case strings.Contains(report, "nose2"):
		command = interpreter(request, run, dir, "nose2")
		options = []string{"--plugin=nose2.plugins.junitxml", "--junit-xml", "--junit-xml-path=" + rerun.Path(dir, request.Report)}
	case strings.HasPrefix(report, "TEST-"):
		command = interpreter(request, run, dir, "xmlrunner")
		options = []string{"--output=" + rerun.Path(dir, filepath.Dir(request.Report))}
	default:
		return command, false
	}
	if len(run.Files) == 0 {
		options = nil
	}
	var labels []string
	for _, test := range request.Tests {
		label := strings.ReplaceAll(strings.TrimSuffix(rerun.Path(dir, test.Target.File), ".py"), "/", ".")
		if function := dottedName.FindString(test.Name); strings.HasPrefix(function, "test") {
			label = nodeID(label, classesOf(test)[0], function)
		} else {
			label = nodeID(label, test.Target.Class) // A fixture runs with all of its tests.
		}
		if label = strings.ReplaceAll(label, "::", "."); label != "" && dottedName.FindString(label) == label {
			labels = append(labels, label)
		}
	}
	command.Args = slices.Concat(command.Args, options, slices.Compact(slices.Sorted(slices.Values(labels))))
	return command, len(labels) > 0
}
