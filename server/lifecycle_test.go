//go:build unix

package server_test

import (
	"testing"

	"pytest-report-lsp/server/fakeeditor"
)

func TestFirstFailure(t *testing.T) {
	eachEditor(t, func(t *testing.T, editor fakeeditor.Profile) {
		p := newProject(t, "tests/test_a.py", "def test_a():\n    assert 1 == 2\n")
		p.run(fail("tests/test_a.py::test_a", "assert 1 == 2"))
		s := p.start(options{Profile: editor})
		equal(t, "marks", s.marks(), []string{"tests/test_a.py:1: test_a: assert 1 == 2"})
	})
}
