package golang

import (
	"go/build/constraint"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/source"
	"pytest-report-lsp/reportcore/source/lang/rerun"
	"pytest-report-lsp/reportcore/system/plain"
)

// Gotestsum is the program that reruns Go's tests, since go test itself writes no XML.
const Gotestsum rerun.Program = "gotestsum"

const needsGotestsum = "go test writes no report by itself; install it with: go install gotest.tools/gotestsum@latest"

// Rerun makes one command for each module.
func (Language) Rerun(request rerun.Request) (commands []rerun.Command) {
	if request.Seen != nil {
		return repeatSeen(request.Seen, request.Tests)
	}
	for module, tests := range request.ByFolder("go.mod") {
		args := []string{"--junitfile=" + rerun.Path(module, request.Output()), "--"}
		var tags []string
		for _, test := range tests {
			tags = append(tags, buildTags(request.Sources.File(test.Target.File))...)
		}
		if len(tags) > 0 {
			args = append(args, "-tags="+strings.Join(rerun.Unique(tags), ","))
		}
		commands = append(commands, rerun.Command{
			Dir: module, Program: Gotestsum, Args: append(args, choice(module, tests)...), IfMissing: needsGotestsum,
		})
	}
	return commands
}

// choice is the words of go test that run some tests, whatever its cache holds.
func choice(dir string, tests []rerun.Test) []string {
	var patterns, packages []string
	for _, test := range tests {
		levels := strings.Split(test.Name, "/")
		for i, level := range levels {
			levels[i] = "^" + regexp.QuoteMeta(level) + "$"
		}
		if isPackage(test.Name) {
			levels = []string{"."}
		}
		patterns = append(patterns, strings.Join(levels, "/"))
		folder := rerun.Path(dir, filepath.Dir(test.Target.File))
		if !filepath.IsAbs(folder) {
			folder = "./" + strings.TrimPrefix(folder, "./")
		}
		packages = append(packages, folder)
	}
	return append([]string{"-count=1", "-run=" + strings.Join(patterns, "|")}, rerun.Unique(packages)...)
}

// valueless are the flags of go test that take no value.
var valueless = plain.Regexp(
	`=|^--?(a|n|v|x|race|msan|asan|cover|short|failfast|json|fullpath|benchmem|trimpath|work)$`)

// repeatSeen narrows gotestsum's command, where it hands its last words to go test.
func repeatSeen(seen *rerun.Witnessed, tests []rerun.Test) []rerun.Command {
	line := strings.Join(seen.Argv, " ")
	if !seen.Starts(string(Gotestsum)) || strings.Contains(line, " --raw-command") ||
		strings.Contains(line, " --packages") || slices.ContainsFunc(tests, rerun.Test.HasNoFile) {
		return nil
	}
	rest := *seen
	if !slices.Contains(rest.Argv, "--") {
		rest.Argv = append(slices.DeleteFunc(slices.Clone(rest.Argv), func(word string) bool {
			return strings.HasSuffix(word, "...") || word == "."
		}), "--")
	}
	start := slices.Index(rest.Argv, "--") + 1
	at := start
	for ; at < len(rest.Argv) && strings.HasPrefix(rest.Argv[at], "-") && rest.Argv[at] != "-args"; at++ {
		if !valueless().MatchString(rest.Argv[at]) && at+1 < len(rest.Argv) {
			at++
		}
	}
	words := choice(seen.Dir, tests)
	rest.Argv = slices.Insert(rest.WithoutPaths(at).Argv, at, words[2:]...)
	flags := words[:2]
	if strings.Contains(line, " -count") {
		flags = flags[1:]
	}
	return rest.Replacing(start, flags, "-run", "--run", "-skip")
}

var (
	buildLine = plain.Regexp(`(?m)^//go:build .*`)
	// The compiler sets these itself, and to set one by hand would break the build.
	ownTags = plain.Regexp(`^(go1\..*|cgo|gc|gccgo|unix|race|ignore|linux|darwin|windows|\w*bsd|android|ios|js|` +
		`wasm|wasip1|plan9|solaris|aix|amd64|arm|arm64|386|ppc64\w*|s390x|riscv64|loong64|mips\w*)$`)
)

// buildTags are tags with which a file is built.
func buildTags(file *source.File) (tags []string) {
	if file == nil {
		return nil
	}
	expression, err := constraint.Parse(strings.TrimSpace(buildLine().FindString(file.Text)))
	if err != nil {
		return nil
	}
	var named []string
	builds := func(given []string) bool {
		return expression.Eval(func(tag string) bool {
			if ownTags().MatchString(tag) {
				return slices.Contains([]string{runtime.GOOS, runtime.GOARCH, "unix", "cgo", "gc"}, tag) ||
					strings.HasPrefix(tag, "go1.")
			}
			if !slices.Contains(named, tag) {
				named = append(named, tag)
			}
			return slices.Contains(given, tag)
		})
	}
	// The first try names every tag. Each later number stands for a set of them, a bit for each.
	for set := 0; set < 1<<min(len(named), 8); set++ {
		tags = nil
		for i, tag := range named {
			if set>>i&1 == 1 {
				tags = append(tags, tag)
			}
		}
		if builds(tags) {
			return tags
		}
	}
	return nil
}
