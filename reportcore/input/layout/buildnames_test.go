package layout

import (
	"path/filepath"
	"testing"
)

func TestFoldersThatAreBuilds(t *testing.T) {
	folder := filepath.FromSlash("/home/2026-01-02")
	for path, want := range map[string][2]string{
		"ci/2027-01-02/py311/junit.xml":      {"ci/2027-01-02", "ci/*"},
		"nightly-20270102-3f2a9c1.zip/a.xml": {"nightly-20270102-3f2a9c1.zip", "nightly-*"},
		"2027-01-02/run_2/a/junit.xml":       {"2027-01-02", "*"},
		"build64/junit.xml":                  {},
		"run-2/junit.xml":                    {},
		"pipeline-41-3f2a9c1/junit.xml":      {},
		"reports/20270102.xml":               {},
		"py312/shard-3/junit.xml":            {},
		"tmp-1798877460/junit.xml":           {},
		"junit.xml":                          {},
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
	if short := CommitOf("41-3f2a9c1"); short == "" || short != CommitOf("3f2a9c1e0b7d4a6f8c5e2d1b0a9f8e7d6c5b4a39_retry") {
		t.Error("a short hash is not the same code as the whole")
	}
	for _, name := range []string{"20270102", "defaced", "3f2a9c1-into-9c13f2a", "py312"} {
		if CommitOf(name) != "" {
			t.Errorf("%s was taken to name one commit", name)
		}
	}
}
