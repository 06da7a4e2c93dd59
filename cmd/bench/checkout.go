package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// checkoutOf is a git checkout of that many files, with a small suite.
func checkoutOf(files int) plan {
	name := fmt.Sprint(files, "-files")
	return plan{name: name, label: name, shape: small.shape, furnish: func(dir string) error {
		return errors.Join(
			writeFiles(files)(dir), os.WriteFile(filepath.Join(dir, "data.csv"), []byte("a,b\n"), 0o644),
			exec.Command("git", "-C", dir, "init", "-q").Run(),
		)
	}}
}

// restingCPU waits until the server does nothing more, and gives its CPU time so far. That of git is not in it.
func (s session) restingCPU() (used time.Duration, err error) {
	for before := time.Duration(-1); used != before && err == nil; {
		time.Sleep(time.Second)
		before = used
		used, err = cpuTime(s.Pid())
	}
	return used, err
}

func (b *bench) startCPU(w *workspace) error {
	used, err := sample(b.runs, func() (used time.Duration, err error) {
		err = b.withNewSession(w, func(s session) error {
			if _, err = s.awaitResults(); err == nil {
				used, err = s.restingCPU()
			}
			return err
		})
		return used, err
	})
	if err == nil {
		w.printValue("CPU time of a first start", milliseconds(used))
	}
	return err
}

// saves changes a file again and again, far enough apart for each change to be read by itself.
func (b *bench) saves(w *workspace) error {
	const count, pause = 30, 400 * time.Millisecond
	return b.withNewSession(w, func(s session) error {
		const source = "src/package_000/module_00/file_0.py"
		if _, err := s.awaitResults(); err != nil || s.Open(source) != nil {
			return errors.Join(err, errors.New("the server did not start"))
		}
		for _, name := range []string{source, "data.csv"} {
			before, err := s.restingCPU()
			for i := 0; i < count && err == nil; i++ {
				text := fmt.Sprintf("number = %d\n", time.Now().UnixNano())
				if name == source {
					err = errors.Join(s.SetText(name, text), s.Save(name))
				} else {
					err = os.WriteFile(filepath.Join(w.dir, name), []byte(text), 0o644)
				}
				time.Sleep(pause)
			}
			after, restErr := s.restingCPU()
			if err = errors.Join(err, restErr); err != nil {
				return err
			}
			w.printValue("CPU time of a change to "+filepath.Base(name), milliseconds((after-before)/count))
		}
		return nil
	})
}
