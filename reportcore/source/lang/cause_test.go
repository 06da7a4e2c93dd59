package lang_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"pytest-report-lsp/reportcore/input/format"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/source/lang"
)

func TestRealFailuresHaveTheCauseOfTheirFault(t *testing.T) {
	archive, err := txtar.ParseFile("../../../testdata/causes.txtar")
	if err != nil {
		t.Fatal(err)
	}
	causeOf := func(element string) result.Cause {
		run, err := format.Read([]byte(`<testsuite><testcase name="a">` + element + `</testcase></testsuite>`))
		if err != nil {
			t.Fatal(err)
		}
		return lang.CauseOf(&run.Cases[0])
	}
	lineNumber := regexp.MustCompile(`(\.py|\.go|\.js|\.java):(\d)`)
	for _, a := range archive.Files {
		cause := causeOf(string(a.Data))
		if !cause.Same(causeOf(lineNumber.ReplaceAllString(string(a.Data), "$1:1$2"))) {
			t.Errorf("%s has another cause once its lines have moved", a.Name)
		}
		for _, b := range archive.Files {
			want := strings.TrimRight(a.Name, "12") == strings.TrimRight(b.Name, "12")
			if cause.Same(causeOf(string(b.Data))) != want {
				t.Errorf("%s and %s have one cause is %v", a.Name, b.Name, !want)
			}
		}
	}
}

func TestWhichErrorsHaveOneCause(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"ConnectionError: no answer from /a on port 81", "ConnectionError: no answer from /b on port 82", true},
		{"def a():\nE   KeyError\nnext\nE   OSError: down\nE   at a", "def b():\n\x1b[31mE   OSError: down\x1b[0m", true},
		{"assert 503 == 200", "assert 500 == 200", false}, // With no place, these may be two assertions.
		{"OSError: down", "ValueError: down", false},
		{"E   Http404: no", "E   Http500: no", false},
		{"E   KeyError: 'price'", "E   KeyError: 'count'", false},
		{"> a[k]\nE   KeyError\n\ncart.py:3: KeyError", "> a[k]\nE   KeyError\n\ntax.py:3: KeyError", false},
		{"a_test.go:5: got 2, want 3", "a_test.go:5: got 7, want 4", false},
		{"a_test.go:5: got 2, want 3", "a_test.go:9: got 2, want 4", false},
		{"", "", false},
	} {
		a := lang.CauseOf(&result.Case{Status: result.Failed, Message: c.a})
		if b := lang.CauseOf(&result.Case{Status: result.Error, Message: c.b}); a.Same(b) != c.same {
			t.Errorf("%q and %q have the causes %x and %x", c.a, c.b, a, b)
		}
	}
}
