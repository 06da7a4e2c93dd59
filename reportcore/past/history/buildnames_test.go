package history

import (
	"path/filepath"
	"testing"
)

func TestFoldersThatAreBuilds(t *testing.T) {
	folder := filepath.FromSlash("/home/2026-01-02")
	for path, want := range map[string][2]string{
		"ci/build-41/py311/junit.xml":  {"ci/build-41", "ci/build-*"},
		"build-41-3f2a9c1/junit.xml":   {"build-41-3f2a9c1", "build-*"},
		"run_7_3f2a9c1.zip/junit.xml":  {"run_7_3f2a9c1.zip", "run_*"},
		"run-7-py312/junit.xml":        {"run-7-py312", "run-*-py312"},
		"2027-01-02/run_2/a/junit.xml": {"2027-01-02/run_2", "*/run_*"},
		"reports/20270102.xml":         {},
		"py312/shard-3/junit.xml":      {},
		"tmp-1798877460/junit.xml":     {},
		"junit.xml":                    {},
	} {
		if want[0] != "" {
			want = [2]string{filepath.Join(folder, want[0]), filepath.Join(folder, want[1])}
		}
		if _, build, pattern := BuildIn(folder, filepath.Join(folder, path)); [2]string{build, pattern} != want {
			t.Errorf("%s is in %q, of %q", path, build, pattern)
		}
	}
}

func TestSeriesInBuilds(t *testing.T) {
	pattern := filepath.FromSlash("/ci/*")
	for rest, want := range map[string]string{
		"/junit-py312-shard-3/junit.xml":               "junit-py312-shard-*/junit.xml",
		"/junit-py312-shard-3.zip/junit.xml":           "junit-py312-shard-*/junit.xml",
		"/12345678901-3f2a9c1/py312-shard-3-4.xml":     "py312-shard-*.xml",
		"/results-12345678901-3f2a9c1-py312/junit.xml": "results-*-*-py312/junit.xml",
		"/py312/shards/1-4/records.json":               "py312/shards/*/records.json",
		"":                                             "",
	} {
		name := NameInBuild(pattern, "12345678901-3f2a9c1", filepath.FromSlash(rest))
		if got := SeriesName("", Repeated(name, 2)); got != filepath.Join(pattern, want) {
			t.Errorf("the series of %s is %s", rest, got)
		}
	}
}

func TestCommitsInNames(t *testing.T) {
	if short := commitOf("41-3f2a9c1"); short == 0 || short != commitOf("3f2a9c1e0b7d4a6f8c5e2d1b0a9f8e7d6c5b4a39_retry") {
		t.Error("a short hash is not the same code as the whole")
	}
	for _, name := range []string{"20270102", "defaced", "3f2a9c1-into-9c13f2a", "py312"} {
		if commitOf(name) != 0 {
			t.Errorf("%s was taken to name one commit", name)
		}
	}
}
