package python

import (
	"path"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/input/pytestconfig"
	"pytest-report-lsp/reportcore/source/lang/rerun"
	"pytest-report-lsp/reportcore/system/plain"
)

// Option is one option of a pytest command, or a path, which has no name.
type Option struct {
	Name, Value string   // the name is the table's first spelling
	Words       []string // these give it again
	Effect      Effect
}

// Label names the option without any value that could be a secret.
func (o Option) Label() string {
	if optionRows()[o.Name].value == "!" {
		return o.Name + " " + o.Value
	}
	return o.Name
}

// saysTheDefault reports whether the option names the current folder as the rootdir, or its configuration.
func (o Option) saysTheDefault() bool {
	return o.Name == "--rootdir" && o.Value == "." || o.Name == "-c" && slices.Contains(pytestconfig.Files, o.Value)
}

// CommandLine is a pytest command, taken apart.
type CommandLine struct {
	Start   []string // from the program to the word that names pytest
	Options []Option
	Addopts []Option
}

var (
	// A launcher starts pytest on this machine, in this folder. With docker or tox, our paths might mean nothing.
	launcher = plain.Regexp(
		`^(py|(python|pypy)[\d.]*[tw]?|uv|poetry|pdm|pipenv|hatch|pixi|coverage|env|nice|xvfb-run)$`)
	namesPytest = plain.Regexp(`(^|/|^-m)(py\.?test(-3)?(\.exe)?|pytest/__main__\.py)$`)
	// These settings of -o change only what is written.
	outputSetting = plain.Regexp(`^(junit_|log_cli|log_file|console_output_style|verbosity_|truncation_|report_)`)
)

// Split takes a command apart, if it starts pytest.
func Split(seen rerun.Witnessed) (line CommandLine, isPytest bool) {
	for i, word := range seen.Argv {
		isPackage := i > 0 && slices.Contains([]string{"--with", "--group", "--extra"}, seen.Argv[i-1])
		if !namesPytest().MatchString(strings.ReplaceAll(word, `\`, "/")) || isPackage {
			continue
		}
		if i > 0 && !launcher().MatchString(rerun.ProgramName(seen.Argv[0])) {
			break
		}
		added, _ := pytestconfig.Split(seen.Addopts) // pytest itself refuses bad quoting.
		return CommandLine{seen.Argv[:i+1], parseOptions(seen.Argv[i+1:], seen), parseOptions(added, seen)}, true
	}
	return line, false
}

// withFilesRead puts the lines of each @file in its place. One that is gone has none.
func withFilesRead(words []string, seen rerun.Witnessed, depth int) (all []string) {
	for _, word := range words {
		if name, isFile := strings.CutPrefix(word, "@"); !isFile {
			all = append(all, word)
		} else if text, _ := seen.Read(name); depth < 4 {
			lines := strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' })
			all = append(all, withFilesRead(lines, seen, depth+1)...)
		}
	}
	return all
}

func parseOptions(words []string, seen rerun.Witnessed) (options []Option) {
	words = withFilesRead(words, seen, 0)
	for onlyPaths := false; len(words) > 0; {
		word := words[0]
		words = words[1:]
		if word == "--" || onlyPaths || !strings.HasPrefix(word, "-") {
			options = append(options, Option{Value: word, Words: []string{word}, Effect: ChoosesTests})
			onlyPaths = onlyPaths || word == "--"
			continue
		}
		name, value, joined := strings.Cut(word, "=")
		if word != "-" && word[1] != '-' {
			name, value, joined = word[:2], strings.TrimPrefix(word[2:], "="), len(word) > 2
		}
		row, known := optionRows()[name]
		if known && row.value == "" && joined && len(name) == 2 { // -xv is two options.
			words, word, value = slices.Insert(words, 0, "-"+value), name, ""
		}
		option := Option{Name: name, Value: value, Words: []string{word}}
		if known {
			option.Name, option.Effect = row.name, row.effect
		}
		if !joined && len(words) > 0 && row.takes(words[0], known, seen) {
			option.Value, option.Words, words = words[0], []string{word, words[0]}, words[1:]
		}
		if option.Name == "-o" && outputSetting().MatchString(option.Value) || option.saysTheDefault() {
			option.Effect = ChangesOutput
		} else if word == oneProcess {
			option.Effect = ChoosesTests
		}
		options = append(options, option)
	}
	return options
}

// takes reports whether the word after an option is its value. For an option of some conftest.py, only pytest knows.
// Where it has not said, a word in doubt is kept as a value: at worst, more tests run.
func (row optionRow) takes(next string, known bool, seen rerun.Witnessed) bool {
	switch {
	case known && row.value != "?":
		return row.value != ""
	case strings.HasPrefix(next, "-") && strings.Trim(next[1:], "0123456789.") != "" || next == "--":
		return false
	case known:
		return true
	case seen.Paths != nil:
		return !slices.Contains(seen.Paths, next)
	}
	file, _, isID := strings.Cut(strings.ReplaceAll(next, `\`, "/"), "::")
	_, exists := seen.Read(file)
	return !exists || !isID && file != "." && !strings.Contains(path.Base(file), "test")
}

// Series lists the options that can change a result, with those of Python itself.
func (line CommandLine) Series() (options []Option) {
	if strings.HasPrefix(rerun.ProgramName(line.Start[0]), "py") {
		for _, flag := range pythonFlag().FindAllStringSubmatch(strings.Join(line.Start[1:], " "), -1) {
			options = append(options, Option{Name: "python " + strings.TrimSpace(flag[1]+" "+flag[2]+flag[3])})
		}
	}
	return append(options, slices.DeleteFunc(slices.Concat(line.Addopts, line.Options), func(option Option) bool {
		return option.Effect != ChangesResults
	})...)
}

var pythonFlag = plain.Regexp(`(?:^| )(?:(-[WX]) ?(\S+)|(-OO?|-bb?)\b)`)

// without is the command with some options left out.
func (line CommandLine) without(unwanted func(Option) bool) CommandLine {
	line.Options = slices.DeleteFunc(slices.Clone(line.Options), unwanted)
	line.Addopts = slices.DeleteFunc(slices.Clone(line.Addopts), unwanted)
	return line
}

func (line CommandLine) has(name string) bool {
	return slices.ContainsFunc(slices.Concat(line.Addopts, line.Options), func(o Option) bool { return o.Name == name })
}

const noThreshold = "--cov-fail-under=0"

// Choosing is the same command with only its choice of tests replaced, and the PYTEST_ADDOPTS that go with it.
// The ids come first, where no option can take one for its value.
func (line CommandLine) Choosing(ids []string) (argv []string, addopts string) {
	kept := line.without(func(o Option) bool { return o.Effect == ChoosesTests || o.Name == "--cov-fail-under" })
	argv = slices.Concat(line.Start, ids)
	for _, option := range kept.Options {
		argv = append(argv, option.Words...)
	}
	for _, name := range []string{"-k", "-m"} {
		if line.has(name) { // It overrode any in the configuration, which would now leave the tests out.
			argv = append(argv, name, "")
		}
	}
	if line.has("--cov") || line.has("--cov-fail-under") { // A threshold is for the whole suite.
		argv = append(argv, noThreshold)
	}
	var words []string
	for _, option := range kept.Addopts {
		for _, word := range option.Words {
			words = append(words, "'"+strings.ReplaceAll(word, "'", `'"'"'`)+"'")
		}
	}
	return argv, strings.Join(words, " ")
}
