//go:build e2e

package runner

import (
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pytest-report-lsp/reportcore/past/witness"
)

// These are read off pytest's help, and not off the table. Any other option names the series.
var (
	replaced = regexp.MustCompile(`^-[kmxVhf]$|^--(exitfirst|maxfail|markers|fixtures.*|funcargs|[lfn]f|lfnf|` +
		`last-failed.*|(failed|new)-first|cache-.*|sw.*|stepwise.*|co|collect-.*|pyargs|ignore.*|deselect|` +
		`keep-?duplicates|continue-on-collection-errors|version|help|setup-(only|plan)|looponfail|cov-fail-under)$`)
	output = regexp.MustCompile(`^-[svqrl]$|^--(pdb.*|trace.*|capture|durations.*|verbos.*|quiet|no-(header|summary|` +
		`fold-skipped|showlocals|cov.*)|force-short-summary|report-chars|disable-.*warnings|show.*|tb|xfail-tb|` +
		`full-trace|color|code-highlight|pastebin|junit.*|doctest.*|debug|setup-show|log-(cli|file|.*format|auto).*|` +
		`cov.*|rerun-show-tracebacks|testrunuid|randomly-dont-reorganize)$`)
)

func TestEveryOptionInPytestsHelpIsRepeatedOrReplaced(t *testing.T) {
	help := exec.CommandContext(t.Context(), "pytest", "--help", "--disable-plugin-autoload", "-p", "xdist",
		"-p", "xdist.looponfail", "-p", "pytest_cov", "-p", "rerunfailures", "-p", "randomly")
	text, err := help.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	var names []string
	for _, line := range regexp.MustCompile(`(?m)^  (-\S.*?)(  |$)`).FindAllStringSubmatch(string(text), -1) {
		// Newer Pythons show the value only after the last spelling.
		spellings := strings.Split(line[1], ", ")
		hasValue := strings.ContainsAny(spellings[len(spellings)-1], " =")
		for _, spelling := range spellings {
			name := spelling[:strings.IndexAny(spelling+" ", " =")]
			names = append(names, name)
			checkOption(t, name, hasValue)
		}
	}
	for _, name := range []string{"-k", "--dist", "--cov-branch", "--reruns", "--randomly-seed"} {
		if !slices.Contains(names, name) {
			t.Errorf("the help has no %s", name)
		}
	}
}

// checkOption gives values and paths the same look, so only the table can tell them apart.
func checkOption(t *testing.T, name string, hasValue bool) {
	forms := [][]string{{name}}
	if hasValue {
		forms = [][]string{{name, "VALUE"}, {name + "=VALUE"}}
	}
	for _, words := range forms {
		command := witness.Command{Program: "pytest", Args: append(slices.Clone(words), "PATH"), Dir: t.TempDir()}
		if hasValue { // An option that is not in the table would then lose its value.
			command.Paths = []string{"VALUE", "PATH"}
		}
		again, _ := Choosing(command, []string{"ID"})
		got := slices.DeleteFunc(again.Args, func(word string) bool { return word == "--cov-fail-under=0" })
		want := append([]string{"ID"}, words...)
		if name == "-k" || name == "-m" {
			want = []string{"ID", name, ""}
		} else if replaced.MatchString(name) {
			want = want[:1]
		}
		namesSeries := !replaced.MatchString(name) && !output.MatchString(name)
		if !slices.Equal(got, want) || (SeriesOptions(command).Key != "") != namesSeries {
			t.Errorf("%q is rerun as %q, in series %v", words, got, SeriesOptions(command))
		}
	}
}
