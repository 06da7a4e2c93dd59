package layout

import (
	"path/filepath"
	"testing"
)

func TestNames(t *testing.T) {
	const same = ""
	folder := filepath.FromSlash("/home/2026-01-02/shard-3")
	for path, want := range map[string]struct{ lasting, series string }{
		"TEST-a.B-20270102081100.xml":        {"TEST-a.B-*.xml", same},
		"junit-2027-01-02T08:11:00.123Z.xml": {"junit-*.xml", same},
		"out_1798877460.123456.json":         {"out_*.json", same},
		"1798877460123.xml":                  {"*.xml", same},
		"2027-01-02/junit.xml":               {"*/junit.xml", same},
		"20270102/20270102081100.xml":        {"*/*.xml", same},
		"build-41/py311.xml":                 {},
		"Pipeline #7/run_2/junit.xml":        {},
		"py311-shard-2.xml":                  {same, "py311-shard-*.xml"},
		"run-9/split_1of4.xml":               {same, "run-9/split_*.xml"},
		"group/3/junit.xml":                  {same, "group/*/junit.xml"},
		"py311.xml":                          {},
		"frost_0012.xml":                     {},
		"TEST-com.x.Test2024.xml":            {},
		"rerun-3/counterpart2.xml":           {},
		"python3.11.2/build2.xml":            {},
	} {
		full := func(name, otherwise string) string {
			if name == same {
				return otherwise
			}
			return filepath.Join(folder, name)
		}
		path = filepath.Join(folder, path)
		lasting := full(want.lasting, path)
		if got := LastingName(folder, path); got != lasting {
			t.Errorf("the lasting name of %s is %s", path, got)
		}
		if got := SeriesName(folder, path); got != full(want.series, lasting) {
			t.Errorf("the series of %s is %s", path, got)
		}
	}
}
