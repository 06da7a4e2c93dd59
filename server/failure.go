package server

import (
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/view"
	"pytest-report-lsp/server/pagecache"
)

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
	file := opened{Path: workspace.Path("failure-" + ids[0] + ".md"), Kind: "failure"}
	if expected, actual := view.Sides(tests[0]); expected != "" || actual != "" {
		file.Expected, file.Actual = &expected, &actual
	}
	return s.openPage(args, file, func(v *view.View) ([]byte, error) { return []byte(v.FailureDocument(workspace.Path(""), ids)), nil })
}
