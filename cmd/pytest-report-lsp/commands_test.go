package main

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"pytest-report-lsp/reportcore"
	"pytest-report-lsp/reportcore/system/clock"
	"pytest-report-lsp/reportcore/system/disk"
	"pytest-report-lsp/server/fakeeditor"
)

// sessionGap keeps a replayed run as far from what came before as Python's start would.
const sessionGap = 200 * time.Millisecond

var (
	xmlStart  = regexp.MustCompile(`timestamp="[\d-]{10}T[\d:.]+`)
	jsonStart = regexp.MustCompile(`"start_time": [\d.]+`)
)

// replay FOLDER [AGE] copies the files that a run wrote into the current folder, as if it ran now or that long ago.
func replay(ts *testscript.TestScript, _ bool, args []string) {
	var age time.Duration
	if len(args) > 1 {
		var err error
		age, err = time.ParseDuration(args[1])
		ts.Check(err)
	} else {
		// The command runs as a program on the real clock, and takes reports that come closer for one run's.
		time.Sleep(sessionGap)
	}
	start := clock.Now().Add(-age).UTC()
	recorded := files(ts, args[0])
	for _, name := range slices.Sorted(maps.Keys(recorded)) {
		data := xmlStart.ReplaceAll(recorded[name], []byte(`timestamp="`+start.Format("2006-01-02T15:04:05.000000")))
		data = jsonStart.ReplaceAll(data, fmt.Appendf(nil, `"start_time": %.6f`, float64(start.UnixMicro())/1e6))
		path := ts.MkAbs(name)
		ts.Check(os.MkdirAll(filepath.Dir(path), 0o700))
		ts.Check(os.WriteFile(path, data, 0o600))
		written := clock.Now().Add(-age)
		ts.Check(clock.SetFileTime(path, written))
	}
}

// record COUNT FOLDER replays a run once for each of the last COUNT minutes, and has the program read each.
func record(ts *testscript.TestScript, _ bool, args []string) {
	for minutes := number(ts, args[0]); minutes > 0; minutes-- {
		replay(ts, false, []string{args[1], fmt.Sprint(minutes, "m")})
		ts.Check(ts.Exec(reportcore.Name, "status"))
	}
}

// written SECONDS FILE gives a file the time at which it was first written.
func written(ts *testscript.TestScript, _ bool, args []string) {
	since1970, err := time.ParseDuration(args[0] + "s")
	ts.Check(err)
	ts.Check(clock.SetFileTime(ts.MkAbs(args[1]), time.Unix(0, 0).Add(since1970)))
}

// today REPORT sets the program's clock to an hour after the run in an output.json began.
func today(ts *testscript.TestScript, _ bool, args []string) {
	_, seconds, _ := strings.Cut(jsonStart.FindString(ts.ReadFile(args[0])), " ")
	since1970, err := time.ParseDuration(seconds + "s")
	ts.Check(err)
	ts.Setenv(clock.ShiftVariable, time.Until(time.Unix(0, 0).Add(since1970+time.Hour)).String())
}

// version1 FILE FOLDER SUBJECT puts a file where version 1 of the store kept what it knew of a report or a root.
func version1(ts *testscript.TestScript, _ bool, args []string) {
	folder := filepath.Join(ts.Getenv("XDG_STATE_HOME"), reportcore.Name, args[1])
	text := strings.ReplaceAll(ts.ReadFile(args[0]), "$WORK", filepath.ToSlash(disk.Real(ts.Getenv("WORK"))))
	ts.Check(os.MkdirAll(folder, 0o700))
	ts.Check(os.WriteFile(filepath.Join(folder, disk.FileName(disk.Real(ts.MkAbs(args[2])))+".json"), []byte(text), 0o600))
}

// multiply COUNT FILE FOLDER writes that many copies of a file, with its number in each one's name and for each NUMBER.
func multiply(ts *testscript.TestScript, _ bool, args []string) {
	text := ts.ReadFile(args[1])
	for i := range number(ts, args[0]) {
		path := filepath.Join(ts.MkAbs(args[2]), fmt.Sprintf("TEST-Case%d.xml", i))
		ts.Check(os.WriteFile(path, []byte(strings.ReplaceAll(text, "NUMBER", strconv.Itoa(i))), 0o600))
	}
}

// cut BYTES FOLDER takes bytes off the end of every file below a folder.
func cut(ts *testscript.TestScript, _ bool, args []string) {
	for name, data := range files(ts, args[1]) {
		ts.Check(os.Truncate(filepath.Join(ts.MkAbs(args[1]), name), int64(max(0, len(data)-number(ts, args[0])))))
	}
}

// holds FOLDER TEXT checks that some file below a folder has the text.
func holds(ts *testscript.TestScript, negated bool, args []string) {
	var holders []string
	for name, data := range files(ts, args[0]) {
		if bytes.Contains(data, []byte(args[1])) {
			holders = append(holders, name)
		}
	}
	if negated == (len(holders) > 0) {
		ts.Fatalf("the text is in %q", holders)
	}
}

// diagnostics starts a server in the current folder, and prints what it shows as "file:line: severity: message".
func diagnostics(ts *testscript.TestScript, _ bool, _ []string) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	options := fakeeditor.Options{Binary: reportcore.Name, Folders: []string{ts.MkAbs(".")}}
	for name := range privateFolders {
		options.Env = append(options.Env, name+"="+ts.Getenv(name))
	}
	editor, err := fakeeditor.Start(ctx, options)
	ts.Check(err)
	defer editor.Kill()
	ts.Check(editor.Await(ctx, fakeeditor.State.Loaded))
	state := editor.State()
	for _, uri := range slices.Sorted(maps.Keys(state.Diagnostics)) {
		for _, d := range state.Diagnostics[uri] {
			severity := []string{"error", "warning", "information", "hint"}[d.Severity-fakeeditor.Error]
			fmt.Fprintf(ts.Stdout(), "%s:%d: %s: %s\n", strings.TrimPrefix(uri, editor.URI(".")+"/"), d.Range.Start.Line+1, severity, d.Message)
		}
	}
	fmt.Fprintln(ts.Stdout(), "state:", state.Status.State)
	_, err = editor.Shutdown(ctx)
	ts.Check(err)
}

// files reads every file below a folder, by its path from there.
func files(ts *testscript.TestScript, folder string) map[string][]byte {
	tree, found := os.DirFS(ts.MkAbs(folder)), map[string][]byte{}
	ts.Check(fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			found[name], err = fs.ReadFile(tree, name)
		}
		return err
	}))
	return found
}

func number(ts *testscript.TestScript, text string) int {
	n, err := strconv.Atoi(text)
	ts.Check(err)
	return n
}
