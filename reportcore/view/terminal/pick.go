package terminal

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/source/lang"
	"pytest-report-lsp/reportcore/system/disk"
	"pytest-report-lsp/reportcore/system/plain"
	"pytest-report-lsp/reportcore/view"
)

const maxCandidatesListed = 10

// TestID is a test's pytest node id, or its like for another runner.
func TestID(v *view.View, test *snapshot.Test) string {
	return view.Join("::", v.SuiteLabel(test), view.Name(v.Place(test).Class), view.Name(test.Name))
}

// PickTests finds what a person means by a test's id, its end, or path:line: one
// case, or with no parameter id, every case of one function.
func PickTests(v *view.View, name string) ([]*snapshot.Test, error) {
	return pick(v, name, func(path string, line int) []*snapshot.Test {
		return v.PickAround(known(v, func(file, _ string) bool { return file == path }), path, line)
	})
}

// PickRunnable is PickTests, but a name may also be that of a class, a file or a folder,
// and a line may hold a test that no report has.
func PickRunnable(v *view.View, name string) ([]*snapshot.Test, error) {
	tests, err := pick(v, name, v.RunnableAt)
	if errors.Is(err, errNoSuchTest) {
		if group := pickGroup(v, name); len(group) > 0 {
			return group, nil
		}
	}
	// A case that the last run left out may be gone, and would then stop the runner. Its function is safe to ask for.
	leftOut := slices.ContainsFunc(tests, func(test *snapshot.Test) bool { return test.Presence == snapshot.Absent })
	for i, test := range tests {
		if leftOut && !strings.HasSuffix(name, "]") {
			tests[i] = view.WholeFunction(test)
		}
	}
	return tests, err
}

// pickGroup finds the tests of a file, a folder or a class. Those of a file that the source alone shows count too.
func pickGroup(v *view.View, name string) (tests []*snapshot.Test) {
	path, _ := filepath.Abs(name)
	path = disk.Real(path)
	for _, test := range v.Tests {
		id := "/" + TestID(v, test)
		if !test.Gone && (test.Target.File != "" && disk.Within(path, test.Target.File) ||
			strings.Contains(id, "/"+slashed(name)+"::") || strings.Contains(id, "::"+name+"::") ||
			strings.Contains(id, "."+name+"::")) {
			tests = append(tests, view.WholeFunction(test))
		}
	}
	if file := v.Text(path); file != nil && lang.RunsFromSource(lang.OfFile(path)) {
		for line := range file.Lines() {
			if strings.Contains(file.Line(line), "def ") {
				tests = append(tests, v.DeclaredAt(path, line)...)
			}
		}
	}
	return tests
}

// slashed spells the path in an id as reports do, though a shell on Windows completes it as .\tests\test_a.py.
func slashed(id string) string {
	path, _, _ := strings.Cut(id, "::")
	if strings.Contains(path, "[") && path == id {
		return id
	}
	return strings.TrimPrefix(strings.ReplaceAll(path, `\`, "/"), "./") + id[len(path):]
}

var errNoSuchTest = errors.New("no test is named")

// known lists the wanted tests, with those that the current runs left out.
func known(v *view.View, wanted func(path, name string) bool) (tests []*snapshot.Test) {
	for _, test := range v.Tests {
		if wanted(test.Target.File, test.Name) {
			tests = append(tests, test)
		}
	}
	return tests
}

// position is a path and a line, with the column that status prints.
var position = plain.Regexp(`^(.+?):(\d{1,9})(:\d+)?$`)

func pick(v *view.View, name string, at func(path string, line int) []*snapshot.Test) ([]*snapshot.Test, error) {
	tests, err := pickByID(v, name)
	if errors.Is(err, errNoSuchTest) && slashed(name) != name {
		tests, err = pickByID(v, slashed(name))
	}
	parts := position().FindStringSubmatch(name)
	if err == nil || parts == nil {
		return tests, err
	}
	line, _ := strconv.Atoi(parts[2])
	path, err := filepath.Abs(parts[1])
	if err != nil {
		return nil, err
	}
	if tests = at(disk.Real(path), line-1); len(tests) == 0 {
		return nil, fmt.Errorf("no test is at %s", name)
	}
	return tests, nil
}

var protocolID = plain.Regexp(`^[0-9a-z]{1,13}$`)

func pickByID(v *view.View, name string) (tests []*snapshot.Test, err error) {
	// An editor gives the protocol's id, where it cannot pass a name on unchanged.
	if protocolID().MatchString(name) {
		if test := v.Find(name); test != nil {
			return []*snapshot.Test{test}, nil
		}
	}
	var functions []string
	var whole []*snapshot.Test
	mayFit := func(_, reported string) bool {
		own := view.Name(reported)
		return strings.HasSuffix(name, own) || strings.HasSuffix(name, result.Function(own))
	}
	for _, test := range known(v, mayFit) {
		own, id := view.Name(test.Name), TestID(v, test)
		function := strings.TrimSuffix(id, own) + result.Function(own)
		if id == name || function == name {
			whole = append(whole, test)
		} else if endsWith(id, name) || endsWith(function, name) {
			tests, functions = append(tests, test), append(functions, function)
		}
	}
	if len(whole) > 0 {
		return whole, nil
	}
	slices.Sort(functions)
	functions = slices.Compact(functions)
	switch len(functions) {
	case 0:
		return nil, fmt.Errorf("%w %s", errNoSuchTest, name)
	case 1:
		return tests, nil
	}
	heading := fmt.Sprintf("%d tests are named %s; give more of the id:", len(functions), name)
	return nil, errors.New(heading + "\n  " +
		strings.Join(functions[:min(len(functions), maxCandidatesListed)], "\n  "))
}

func endsWith(id, end string) bool {
	start, found := strings.CutSuffix(id, end)
	return found && (start == "" || strings.HasSuffix(start, "::") || strings.HasSuffix(start, "/"))
}
