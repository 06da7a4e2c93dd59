package history

import (
	"maps"
	"testing"
	"time"

	"pytest-report-lsp/reportcore/result"
)

func TestWhichErrorsHaveOneCause(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"ConnectionError: no answer from /a on port 81", "ConnectionError: no answer from /b on port 82", true},
		{"def a():\nE   KeyError\nnext\nE   OSError: down\nE   at a", "def b():\n\x1b[31mE   OSError: down\x1b[0m",
			true},
		{"def a():\nE     File \"a.py\", line 1\nE       a b\nE   SyntaxError: bad", "SyntaxError: bad", true},
		{"E   shop.down", "shop.down", true},
		{"assert 503 == 200", "assert 503 == 200", true},
		{"assert 1 == 2", "assert 3 == 4", false},
		{"OSError: down", "ValueError: down", false},
	} {
		a := causeOf(&result.Case{Status: result.Failed, Message: c.a})
		b := causeOf(&result.Case{Status: result.Error, Message: c.b})
		if (a == b) != c.same || a == 0 {
			t.Errorf("%q and %q have the causes %d and %d", c.a, c.b, a, b)
		}
	}
}

func TestOnlyDurationsThatAreNotBriefAreKept(t *testing.T) {
	record := Record{Tests: []ID{7, 8, 9}}
	record.noteFacts(&result.Run{Cases: []result.Case{{Duration: 3 * time.Second},
		{Duration: time.Millisecond}, {Duration: 120 * time.Millisecond}}})
	got := maps.Collect(record.Durations())
	if !record.Timed || !maps.Equal(got, map[ID]time.Duration{7: 3 * time.Second, 9: 120 * time.Millisecond}) {
		t.Errorf("got %v", got)
	}
}
