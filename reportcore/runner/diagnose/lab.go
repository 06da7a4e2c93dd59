package diagnose

import (
	"bytes"
	"context"
	_ "embed" // for the plugin
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"pytest-report-lsp/reportcore/past/witness"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/runner/diagnose/search"
	"pytest-report-lsp/reportcore/system/clock"
	"pytest-report-lsp/reportcore/view"
)

//go:embed experiment.py
var plugin []byte

const pluginName = "pytest_report_lsp_experiment"

// lab runs the experiments on one test.
type lab struct {
	*scratch
	edits
	command       witness.Command // it names only the test's file
	rootdir, test string
	progress      func(string)
	// reported is the failure that experiments have to give again. It is nil if any will do.
	reported *result.Case

	cause   string   // of the first failure that counted
	words   []string // of its message, as far as every such failure has had them
	seed    int
	runs    int
	longest time.Duration // that a session has taken on today's code
	plugins []string
	// remark is why an experiment on today's code, or on that of the last pass, did not count.
	remark string
}

// record is what the plugin says of one run of the test.
type record struct {
	Outcome, When, Error, Where, Message string
	Outside, Plugins                     []string
}

func (l *lab) run(ctx context.Context, e search.Experiment) (outcomes []search.Outcome, err error) {
	l.runs++
	l.progress(view.Experiment(l.runs, len(l.hunks)-len(e.Undone), len(l.hunks), len(e.Before)))
	output, began := filepath.Join(l.folder, "output"), clock.Now()
	removeAll(output)
	results, plan := filepath.Join(output, "results.jsonl"), filepath.Join(output, "plan.json")
	planned, err := json.Marshal(map[string]any{
		"ids": append(slices.Clip(e.Before), l.test), "times": e.Times, "rootdir": l.inCopy(l.rootdir),
		"project": l.project, "copy": l.copy, "scratch": l.folder, "output": output, "results": results,
	}, jsontext.AllowInvalidUTF8(true))
	err = errors.Join(err, os.Mkdir(output, 0o700), os.WriteFile(plan, planned, 0o600), l.reset(ctx))
	if err = errors.Join(err, l.apply(l.scratch, e.Undone)); err != nil {
		return nil, err
	}
	// Half of a change can make a loop endless.
	limit, cancel := ctx, func() {}
	if len(e.Undone) > 0 {
		limit, cancel = context.WithTimeout(ctx, 20*time.Second+5*time.Duration(e.Times)*l.longest)
	}
	defer cancel()
	printed, err := l.start(limit, output, plan, e.Seed)
	if err != nil || ctx.Err() != nil {
		return nil, errors.Join(err, context.Cause(ctx))
	} else if len(e.Undone) == 0 {
		l.longest = max(l.longest, clock.Now().Sub(began)/time.Duration(e.Times))
	}
	data, _ := os.ReadFile(results)
	for line := range bytes.Lines(data) {
		var r record
		_ = json.Unmarshal(line, &r, json.MatchCaseInsensitiveNames(true), jsontext.AllowInvalidUTF8(true))
		outcomes, l.plugins = append(outcomes, l.judge(r, e)), r.Plugins
	}
	if len(outcomes) == 0 && l.runs == 1 {
		return nil, errors.New("pytest did not run the test in a copy of the project: " + lastWords(printed))
	}
	return outcomes, nil
}

// start runs pytest to its end, and leaves none of its processes.
func (l *lab) start(ctx context.Context, output, plan string, seed int) (printed []byte, err error) {
	plugins := filepath.Join(l.folder, "plugin")
	if l.runs == 1 {
		l.seed = rand.IntN(1 << 30)
		module := filepath.Join(plugins, pluginName+".py")
		err = errors.Join(os.Mkdir(plugins, 0o700), os.WriteFile(module, plugin, 0o600))
	}
	log, logErr := os.Create(filepath.Join(output, "printed"))
	// The plugin watches this pipe, to learn if we are killed.
	input, held, pipeErr := os.Pipe()
	defer func() { _, _, _ = log.Close(), input.Close(), held.Close() }()
	if err = errors.Join(err, logErr, pipeErr); err != nil {
		return nil, err
	}
	args := slices.Concat(l.command.Args,
		[]string{"-p", pluginName, "-o", "cache_dir=" + filepath.Join(output, "cache"), "-o", "log_file="})
	moved := strings.NewReplacer(l.project+string(filepath.Separator), l.copy+string(filepath.Separator))
	for i, arg := range args {
		if name, isRoot := strings.CutSuffix(arg, "="+l.project); isRoot {
			args[i] = name + "=" + l.copy
		} else if !strings.Contains(arg, l.folder) {
			args[i] = l.inCopy(moved.Replace(arg))
		}
	}
	child := exec.CommandContext(ctx, l.command.Program, args...)
	child.Dir, child.Stdin, child.Stdout, child.Stderr = l.inCopy(l.command.Dir), input, log, log
	child.Env = append([]string{fmt.Sprint("PYTHONHASHSEED=", l.seed+seed)}, child.Environ()...)
	switches, _ := l.command.Variables.Split()
	child.Env = append(slices.Concat(child.Env, switches), "PYTEST_REPORT_LSP_OFF=1", "PYTEST_REPORT_LSP_PLAN="+plan,
		"PYTEST_ADDOPTS="+moved.Replace(l.command.Addopts),
		"PYTHONPATH="+view.Join(string(os.PathListSeparator), plugins, os.Getenv("PYTHONPATH")))
	end, err := startGroup(child)
	if err != nil {
		return nil, err
	}
	_ = child.Wait() // The records say how it went.
	end()
	return os.ReadFile(log.Name())
}

// namesWhatIsMissing are the errors that half of a change gives, and that only their message tells apart.
var namesWhatIsMissing = []string{"", "NameError", "AttributeError", "ImportError", "ModuleNotFoundError"}

// judge counts a failure only if it is the one that is being diagnosed, and the intended code gave it.
func (l *lab) judge(r record, e search.Experiment) search.Outcome {
	if r.Outcome == "passed" {
		return search.Passed
	}
	cause := r.When + " " + r.Error + " " + r.Where
	if slices.Contains(namesWhatIsMissing, r.Error) {
		cause += r.Message
	}
	isToday, isOld := len(e.Undone) == 0, len(e.Undone) > 0 && len(e.Undone) == len(l.hunks)
	if r.Outcome == "failed" && l.cause == "" && isToday && l.isReported(r) {
		l.cause, l.words = cause, wordsOf(r)
	}
	if cause == l.cause && isToday {
		l.words = slices.DeleteFunc(l.words, func(word string) bool { return !slices.Contains(wordsOf(r), word) })
	}
	if file := l.importedElsewhere(l.project, r.Outside); file != "" && isOld {
		l.remark = file + " is imported from an installed copy, so its old code was not what ran."
	} else if cause == l.cause {
		return search.Failed
	} else if l.remark == "" && (isToday || isOld) {
		l.remark = "There it gave: " + view.Join(", ", r.Outcome, lastWords([]byte(firstLine(r.Message))))
	}
	return search.Other
}

// isReported goes by the kind of error, which is all that every report has.
func (l *lab) isReported(r record) bool {
	if l.reported == nil {
		return true
	} else if isImport := l.reported.Name == result.CollectionError; isImport || r.When == "collect" {
		return isImport && r.When == "collect"
	}
	text := result.Plain(l.reported.Message)
	return strings.Contains(text, r.Error) || r.Error == "AssertionError" && strings.Contains(text, "assert")
}

// saysTheSame reports whether today's code failed in the copy with the words of a reported message. If it did not,
// the copy may lack something, such as the .git folder, and then any code would fail there.
func (l *lab) saysTheSame(message string) bool {
	text := result.Plain(message)
	return text != "" && !slices.ContainsFunc(l.words, func(word string) bool { return !strings.Contains(text, word) })
}

// wordsOf gives the first line of an error, without its type, its paths, and the values that pytest has shortened.
func wordsOf(r record) []string {
	return slices.DeleteFunc(strings.Fields(firstLine(r.Message)), func(word string) bool {
		return strings.HasSuffix(word, r.Error+":") || strings.ContainsAny(word, `/\`) || strings.Contains(word, "...")
	})
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}

// lastWords is the last line that speaks of an error, or else the last.
func lastWords(printed []byte) string {
	lines := strings.Split(strings.TrimSpace(string(printed)), "\n")
	slices.Reverse(lines)
	at := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(strings.ToLower(line), "error") })
	return view.Cut(result.Line(lines[max(at, 0)]), 200)
}
