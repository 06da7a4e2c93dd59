package lastfailed

import (
	"testing"

	"pytest-report-lsp/reportcore/result"
)

func TestNodeIDs(t *testing.T) {
	for id, want := range map[string][3]string{
		"tests/test_a.py::test_x":                      {"tests/test_a.py", "", "test_x"},
		"tests/test_a.py::TestA::TestB::test_x[a::b]":  {"tests/test_a.py", "TestA::TestB", "test_x[a::b]"},
		"tests/test_a.py::test_x[me@example.com]":      {"tests/test_a.py", "", "test_x[me@example.com]"},
		"tests/test_a.py::TestA::test_x[c[1]]@workers": {"tests/test_a.py", "TestA", "test_x[c[1]]"},
		"tests/test_a.py":                              {"tests/test_a.py", "", result.CollectionError},
	} {
		run, err := Read([]byte(`{"` + id + `": true}`))
		if err != nil {
			t.Fatal(err)
		}
		if c := run.Cases[0]; [3]string{c.Suite, c.Extra.Class, c.Name} != want || !c.Status.Failing() {
			t.Errorf("%s: got %+v in class %q", id, c, c.Extra.Class)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add([]byte(`{"a.py::A::test_x[1]@g": true, "b.py": true}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		if run, err := Read(data); (run == nil) == (err == nil) {
			t.Fatalf("got %v and %v", run, err)
		}
	})
}
