package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"pytest-report-lsp/reportcore"
	"pytest-report-lsp/reportcore/system/clock"
	"pytest-report-lsp/reportcore/system/disk"
)

// version2 FOLDER takes a copy of testdata/store/v2, and makes it look as if its project had been moved there.
func version2(ts *testscript.TestScript, _ bool, args []string) {
	const first = "/tmp/store-v2/shop"
	fixture, state := ts.MkAbs(args[0]), filepath.Join(ts.Getenv("XDG_STATE_HOME"), reportcore.Name)
	ts.Check(os.CopyFS(state, os.DirFS(filepath.Join(fixture, "state"))))
	identity := disk.Identity(filepath.Join(fixture, "shop"))
	owner, err := json.Marshal(map[string]string{"identity": identity, "path": first, "first": first})
	ts.Check(err)
	ts.Check(os.WriteFile(filepath.Join(state, "projects", disk.FileName(first)+".db.owner"), owner, 0o600))

	var times map[string]int64
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(filepath.Join(fixture, "times.json"))), &times))
	shift, err := time.ParseDuration(ts.Getenv(clock.ShiftVariable))
	ts.Check(err)
	for name, nanoseconds := range times {
		ts.Check(os.Chtimes(filepath.Join(fixture, name), time.Time{}, time.Unix(0, nanoseconds).Add(-shift)))
	}
}
