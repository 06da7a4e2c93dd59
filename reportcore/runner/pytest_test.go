package runner

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pytest-report-lsp/reportcore/input/pytestconfig"
	"pytest-report-lsp/reportcore/past/witness"
)

func typed(t *testing.T, line string) witness.Command {
	dir := t.TempDir()
	for name, text := range map[string]string{"tests/test_a.py": "", "data/x": "", "args": "tests\n-W\nerror\r\n-x\n"} {
		_ = os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755)
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	words, _ := pytestconfig.Split(line)
	return witness.Command{Program: words[0], Args: words[1:], Dir: dir}
}

func TestOnlyTheChoiceOfTestsIsReplaced(t *testing.T) {
	for _, c := range []struct{ line, rerun, series string }{
		{"pytest", "pytest ID", ""},
		{"pytest tests -k x --lf --tb short", "pytest ID --tb short -k ''", ""},
		{"pytest -kx -m=slow --maxfail 2", "pytest ID -k '' -m ''", ""},
		{"pytest -xvsk name -rA tests", "pytest ID -v -s -rA -k ''", ""},
		{"pytest -Werror -n 2", "pytest ID -Werror -n 2", "-W error -n 2"},
		{"pytest --runslow tests", "pytest ID --runslow", "--runslow"},
		{"pytest --runslow tests/test_a.py::test_b", "pytest ID --runslow", "--runslow"},
		{"pytest --env test --token=secret", "pytest ID --env test --token=secret", "--env --token"},
		{"pytest --data data --seed -1 tests", "pytest ID --data data --seed -1", "--data --seed"},
		{"pytest -Dsecret -o junit_family=xunit1", "pytest ID -Dsecret -o junit_family=xunit1", "-D"},
		{"pytest -q -- tests -odd.py", "pytest ID -q", ""},
		{"pytest @args @gone", "pytest ID -W error", "-W error"},
		{"pytest tests --cov-fail-under 90 --cov", "pytest ID --cov --cov-fail-under=0", ""},
		{"python3.12 -X dev -m pytest -x", "python3.12 -X dev -m pytest ID", "python -X dev"},
		{"/v/bin/python /v/bin/pytest tests", "/v/bin/python /v/bin/pytest ID", ""},
		{"uv run --with pytest pytest tests", "uv run --with pytest pytest ID", ""},
		{"docker compose run app pytest -W error", "docker compose run app pytest -W error", ""},
		{"npm test", "npm test", ""},
	} {
		command := typed(t, c.line)
		again, _ := Choosing(command, []string{"ID"})
		want, _ := pytestconfig.Split(c.rerun)
		if got := append([]string{again.Program}, again.Args...); !slices.Equal(got, want) {
			t.Errorf("%s is rerun as %q", c.line, got)
		}
		series := SeriesOptions(command)
		if series.Label != c.series || (series.Key == "") != (c.series == "") || SeriesOptions(again) != series {
			t.Errorf("%s is of series %v, and its rerun of %v", c.line, series, SeriesOptions(again))
		}
	}
}

func TestPytestSaysWhichWordsArePaths(t *testing.T) {
	command := typed(t, "pytest --fixtures-from tests --runslow data")
	command.Paths = []string{"data"}
	if again, _ := Choosing(command, []string{"ID"}); strings.Join(again.Args, " ") !=
		"ID --fixtures-from tests --runslow" {
		t.Errorf("got %q", again.Args)
	}
}

func TestASeriesIgnoresOrderAndSpellingButNotValues(t *testing.T) {
	split := typed(t, "pytest --numprocesses=2 --env a")
	split.Addopts = `-x -W "ignore:it's old"`
	joined := SeriesOptions(typed(t, `pytest "-Wignore:it's old" --env=a -n2`))
	again, _ := Choosing(split, nil)
	if SeriesOptions(split) != joined || SeriesOptions(again) != joined || strings.Contains(again.Addopts, "-x") {
		t.Errorf("%v, %v and %v differ", SeriesOptions(split), again, joined)
	}
	if SeriesOptions(typed(t, "pytest --env a")).Key == SeriesOptions(typed(t, "pytest --env b")).Key {
		t.Error("two values have one key")
	}
}
