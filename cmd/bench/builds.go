package main

import (
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// ciBuilds is how many builds the folder has at first.
const ciBuilds = 200

// folderOfBuilds times flaky on a folder of builds: with no store, and then after each new build.
func (b *bench) folderOfBuilds(w *workspace) error {
	folder, count := filepath.Join(b.scratch, "downloaded"), 0
	defer os.RemoveAll(folder)
	addBuild := func() error {
		if err := w.runTests(); err != nil {
			return err
		}
		report, err := os.ReadFile(w.projects[0].ReportPath())
		if count++; err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(folder, fmt.Sprintf("%d.xml", count)), report, 0o644)
	}
	err := os.Mkdir(folder, 0o755)
	for err == nil && count < ciBuilds {
		err = addBuild()
	}
	if err != nil {
		return err
	}
	c := command{"flaky --builds downloaded", namesAFailure}
	var home []string
	first, err := sample(b.runs, func() (took time.Duration, err error) {
		if home, err = b.newHome(); err != nil {
			return 0, err
		}
		return b.timeCommandIn(home, w, c)
	})
	if err != nil {
		return err
	}
	w.printTime("`flaky --builds`, the first time", first, baseline{})
	next, err := sample(b.runs, func() (time.Duration, error) {
		if err := addBuild(); err != nil {
			return 0, err
		}
		return b.timeCommandIn(home, w, c)
	})
	if err == nil {
		w.printTime("`flaky --builds`, after one more build", next, baseline{})
	}
	return err
}
