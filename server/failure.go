package server

import (
	"strings"

	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/system/plain"
	"pytest-report-lsp/reportcore/view"
	"pytest-report-lsp/server/pagecache"
)

var notInFileName = plain.Regexp(`\W+`)

func (s *server) showFailure(args arguments) (any, error) {
	var tests []*snapshot.Test
	if args.Test == "" && args.URI != "" {
		tests = s.view.FailingAt(s.pathOf(args.URI), args.Line)
	}
	if len(tests) == 0 {
		test, err := s.test(args)
		if err != nil {
			return nil, err
		}
		tests = s.view.WithFailingCases(test)
	}
	ids := make([]string, len(tests))
	for i, test := range tests {
		ids[i] = test.ID()
	}
	workspace := pagecache.Of(s.view)
	// An editor's tab shows the file's name.
	name := notInFileName().ReplaceAllString(view.Cut(view.Name(tests[0].Name), 40), "_")
	file := opened{Path: workspace.Path(strings.Trim(name, "_") + "-" + ids[0] + ".md"), Kind: "failure", Test: ids[0]}
	if expected, actual := view.Sides(tests[0]); expected != "" || actual != "" {
		file.Expected, file.Actual = &expected, &actual
	}
	return s.openPage(args, file, func(v *view.View) ([]byte, error) {
		return []byte(v.FailureDocument(workspace.Path(""), ids)), nil
	})
}

type failure struct {
	Test    string `json:"test"`
	Path    string `json:"path"`
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Message string `json:"message"`
	Carried bool   `json:"carried"`
}

// failures answers pytestReport/failures, which has none of the diagnostics' limits.
func (s *server) failures(*any) (any, error) {
	list := []failure{}
	if s.view == nil {
		return map[string]any{"failures": list}, nil
	}
	spelling := s.uris.clone()
	return s.reading(func(v *view.View) any {
		for _, test := range v.Notable {
			if test.Status.Failing() {
				row := v.Row(test)
				list = append(list, failure{
					Test: test.ID(), Path: filePath(spelling.uri(row.Path)), Line: max(row.Line, 1), Column: max(row.Column, 1),
					Message: v.Message(test, v.Place(test)), Carried: row.Carried,
				})
			}
		}
		return map[string]any{"failures": list}
	})
}
