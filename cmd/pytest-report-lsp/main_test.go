package main

import (
	"errors"
	"flag"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"pytest-report-lsp/reportcore"
	"pytest-report-lsp/reportcore/system/clock"
)

var update = flag.Bool("update", false, "rewrite the expected output in the scripts")

// privateFolders keep what the program stores within a script's own folder.
var privateFolders = map[string]string{"XDG_STATE_HOME": ".state", "XDG_CONFIG_HOME": ".config", "XDG_CACHE_HOME": ".cache"}

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){reportcore.Name: main}) }

func TestScripts(t *testing.T) { runScripts(t, "testdata") }

func runScripts(t *testing.T, dir string) {
	samples, err := filepath.Abs("../../testdata")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: dir, UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			env.Setenv("TZ", "UTC")
			env.Setenv(clock.ShiftVariable, clock.Shift.String())
			for name, folder := range privateFolders {
				env.Setenv(name, filepath.Join(env.WorkDir, folder))
			}
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "replay": replay, "record": record, "multiply": multiply, "cut": cut, "holds": holds, "diagnostics": diagnostics,
			"written": written, "today": today, "version1": version1, "version2": version2,
			// copy FOLDER NEW copies a folder.
			"copy": func(ts *testscript.TestScript, _ bool, args []string) {
				ts.Check(os.CopyFS(ts.MkAbs(args[1]), os.DirFS(ts.MkAbs(args[0]))))
			},
			// sample PATH copies a folder of testdata into the current one.
			"sample": func(ts *testscript.TestScript, _ bool, args []string) {
				ts.Check(os.CopyFS(ts.MkAbs(filepath.Base(args[0])), os.DirFS(filepath.Join(samples, args[0]))))
			},
		},
	})
}

// passing are the parts of the output that change with the day or when a sample is made again.
var passing = []struct{ pattern, stable string }{
	{` \(ran \d+ days? ago\)| +ran \d+ days? ago| · ran \d+ days? ago`, ""},
	{`\d{4}-\d\d-\d\d \d\d:\d\d( UTC([+-]\d\d:\d\d)?)?`, "DATE"},
	{`just now|\d+ (minute|hour|day)s? ago`, "AGO"},
	{`(?m) · \d+ ms$`, ""},
}

var belowWork = regexp.MustCompile(`\$WORK\S*`)

// exits STATUS ARGS… runs the program, checks its exit status, and makes its output stable.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	if err := ts.Exec(reportcore.Name, args[1:]...); err != nil {
		exit, ended := errors.AsType[*exec.ExitError](err)
		if !ended {
			ts.Fatalf("%v", err)
		}
		status = exit.ExitCode()
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
	for _, stream := range []struct {
		text string
		to   io.Writer
	}{{ts.ReadFile("stdout"), ts.Stdout()}, {ts.ReadFile("stderr"), ts.Stderr()}} {
		work := ts.Getenv("WORK")
		text := strings.NewReplacer(work, "$WORK", filepath.ToSlash(work), "$WORK").Replace(stream.text)
		text = belowWork.ReplaceAllStringFunc(text, filepath.ToSlash)
		for _, part := range passing {
			text = regexp.MustCompile(part.pattern).ReplaceAllLiteralString(text, part.stable)
		}
		_, _ = io.WriteString(stream.to, text)
	}
}
