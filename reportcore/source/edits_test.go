package source

import "testing"

func TestALineIsCarriedThroughEdits(t *testing.T) {
	from, to := New("a", "a\nb\nc\nd\ne\n"), New("a", "new\na\nB\nc\ne\n")
	for line, want := range []int{1, 2, 3, 4, 4} {
		if got := (Edits{}).Carry(from, to, line); got != want {
			t.Errorf("line %d went to %d, want %d", line, got, want)
		}
	}
}
