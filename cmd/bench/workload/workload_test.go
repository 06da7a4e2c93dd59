package workload

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestEveryFormatHoldsThePlannedRun(t *testing.T) {
	p := New("", Shape{Tests: 1000, Builds: 1})
	build := p.Latest()
	failed := build.Count(Fail)
	if failed < 5 || failed > 30 {
		t.Errorf("%d of 1000 fail, want about 13", failed)
	}
	if data := build.JSON(); !json.Valid(data) || bytes.Count(data, []byte(`"status": "FAIL", "message": "   Assert`)) != failed {
		t.Errorf("bad JSON: %.300s", data)
	}
	var junit struct {
		Cases []struct {
			Failure string `xml:"failure"`
		} `xml:"testsuite>testcase"`
	}
	if err := xml.Unmarshal(build.JUnit(), &junit); err != nil || len(junit.Cases) != 1000 {
		t.Errorf("%d JUnit cases, %v", len(junit.Cases), err)
	}
	for _, file := range p.Files {
		lines := strings.Split(file.Source, "\n")
		for _, test := range file.Cases {
			if name, _, _ := strings.Cut(test.Name, "["); !strings.HasPrefix(lines[test.Line], "    def "+name+"(") {
				t.Fatalf("%s is not at %q", test.Name, lines[test.Line])
			}
		}
	}
}

func TestFloatsAreSpelledAsInPython(t *testing.T) {
	for value, want := range map[float64]string{0: "0.0", 0.000012: "1.2e-05", 0.0001: "0.0001", 0.25: "0.25"} {
		if got := pythonFloat(value); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestPublishRotatesAndRewindUndoesIt(t *testing.T) {
	p := New(t.TempDir(), Shape{Tests: 100, Builds: 3})
	expect := func(err error, current int) {
		t.Helper()
		archives, _ := filepath.Glob(filepath.Join(p.ReportDir(), "archive", "*"))
		if err != nil || len(archives) != current {
			t.Fatalf("%d archives, want %d; %v", len(archives), current, err)
		}
		for number, path := range append(archives, p.ReportPath()) {
			if data, _ := os.ReadFile(path); !bytes.Equal(data, p.Build(number).JSON()) {
				t.Errorf("%s is not run %d", path, number)
			}
		}
	}
	expect(p.Write(), 2)
	expect(p.Build(3).Publish(), 3)
	expect(p.Build(4).Publish(), 4)
	expect(p.Rewind(), 2)
}
