package server

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/settings"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/source/lang/rerun"
	"pytest-report-lsp/reportcore/view"
	"pytest-report-lsp/reportcore/view/terminal"
)

// everyFailure stands for them all where a test's id is expected.
const everyFailure = "*"

// launch is this program's own command line, for the client to start in a terminal. The server starts none.
type launch struct {
	Cwd  string            `json:"cwd"`
	Argv []string          `json:"argv"`
	Env  map[string]string `json:"env"`
	Then []launch          `json:"then,omitempty"`
}

// runOrder is what to run in each workspace folder.
type runOrder struct {
	folders []string
	words   map[string][]string
	added   map[[2]string]bool // by folder and word
}

func newRunOrder() *runOrder {
	return &runOrder{words: map[string][]string{}, added: map[[2]string]bool{}}
}

// add takes a flag, or the name of some tests.
func (o *runOrder) add(folder, word string) {
	if o.added[[2]string{folder, word}] {
		return
	}
	o.added[[2]string{folder, word}] = true
	if o.words[folder] == nil {
		o.folders = append(o.folders, folder)
	} else if word[0] != '-' {
		word = "--also=" + word
	}
	o.words[folder] = append(o.words[folder], word)
}

// tooLong allows for quotes around every word.
func (o *runOrder) tooLong(folder string) bool {
	return len(strings.Join(o.words[folder], `" "`)) > rerun.MaxCommand
}

// passesUnchanged reports whether a name reaches the command as one plain argument. No shell is involved, but
// VS Code expands "${command:…}" in arguments, and Windows joins them with quotes.
func passesUnchanged(name string) bool {
	return name != "" && name[0] != '-' && !strings.Contains(name, "${") && !strings.ContainsAny(name, `"\`)
}

// addItem names an item, or else each of the tests below it. A test's id is safe, as it holds no report text.
func (o *runOrder) addItem(list *itemList, it item) {
	switch {
	case passesUnchanged(it.name):
		o.add(it.folder, it.name)
	case it.Test != "":
		o.add(it.folder, it.Test)
	default:
		for _, child := range list.items {
			if child.Parent == it.ID {
				o.addItem(list, child)
			}
		}
	}
}

func (s *server) rerun(args arguments) (any, error) {
	if !args.Client {
		return s.copyRerunCommand(args)
	}
	order, err := s.whatToRun(args)
	if err != nil {
		return nil, err
	}
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	start := []string{program, "rerun"}
	if args.Diagnose {
		start[1] = "diagnose"
	}
	var launches []launch
	for _, folder := range order.folders {
		overrides := s.overrides()
		if own, found := s.settings.answers[folder]; found {
			overrides.Editor = own
		}
		env := map[string]string{settings.HandoverVariable: overrides.Handover()}
		launches = append(launches, launch{Cwd: folder, Argv: slices.Concat(start, order.words[folder]), Env: env})
	}
	if len(launches) == 0 {
		return nil, errors.New("there is no test to run")
	}
	first := launches[0]
	first.Then = launches[1:]
	return first, nil
}

func (s *server) whatToRun(args arguments) (*runOrder, error) {
	if args.Affected || args.Items != nil {
		return fitItems(listItems(s.view, &s.uris), args), nil
	}
	order := newRunOrder()
	tests, err := s.toRerun(args)
	if err != nil {
		return nil, err
	}
	for _, test := range tests {
		name := terminal.TestID(s.view, test)
		switch {
		case args.Test == everyFailure:
			order.add(s.view.FolderOf(test), "--failed")
			continue
		case args.Test == "" && args.URI != "":
			name = fmt.Sprintf("%s:%d", s.view.Relative(s.pathOf(args.URI)), args.Line+1)
		}
		if passesUnchanged(name) {
			order.add(s.view.FolderOf(test), name)
		} else if test.Key != nil { // A test that no report has is known only by its name.
			order.add(s.view.FolderOf(test), test.ID())
		}
	}
	return order, nil
}

// fitItems keeps each command short enough to start. Too many items give way to their files, and those to the folder.
func fitItems(list *itemList, args arguments) *runOrder {
	order := chooseItems(list, args)
	if slices.ContainsFunc(order.folders, order.tooLong) {
		args.Items = list.filesOf(args.Items)
		order = chooseItems(list, args)
	}
	for _, folder := range order.folders {
		if order.tooLong(folder) {
			order.words[folder] = []string{"."}
		}
	}
	return order
}

// chooseItems takes the items that were asked for, or every workspace folder that has tests.
func chooseItems(list *itemList, args arguments) *runOrder {
	order, wanted := newRunOrder(), map[string]bool{}
	for _, id := range args.Items {
		wanted[id] = true
	}
	for _, it := range list.items {
		switch {
		case wanted[it.Parent]:
			wanted[it.ID] = true // It runs with its parent.
		case len(args.Items) > 0 && !wanted[it.ID]:
		case args.Affected:
			order.add(it.folder, "--affected")
			if args.Watch {
				order.add(it.folder, "--watch")
			}
		case len(args.Items) > 0:
			order.addItem(list, it)
		default:
			order.add(it.folder, ".")
		}
	}
	return order
}

func (s *server) copyRerunCommand(args arguments) (any, error) {
	tests, err := s.toRerun(args)
	if err != nil {
		return nil, err
	}
	text := view.ShellCommand(s.view.FolderOf(tests[0]), s.view.Reruns(tests...)...)
	if text == "" {
		return nil, errors.New(view.NoRerun(tests[0], "this test"))
	}
	return s.copied(args, text, "the rerun command"), nil
}

func (s *server) toRerun(args arguments) (tests []*snapshot.Test, err error) {
	switch {
	case args.Test == everyFailure:
		tests, err = s.view.FailuresToRerun(), errors.New("there is no failure to run again")
	case args.Test == "" && args.URI != "":
		tests, err = s.view.RunnableAt(s.pathOf(args.URI), args.Line), errors.New("no test is at this line")
	default:
		test, err := s.test(args)
		return []*snapshot.Test{test}, err
	}
	if len(tests) > 0 {
		return tests, nil
	}
	return nil, err
}
