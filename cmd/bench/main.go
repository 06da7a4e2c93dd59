// Bench times the server through LSP and the command line, checks each result
// that it times, and prints medians beside a Node.js baseline from the same run.
// It needs Linux and node.
//
//	go run ./cmd/bench -help
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"pytest-report-lsp/server/fakeeditor"
)

// bench is one run of the benchmark.
type bench struct {
	ctx       context.Context
	binary    string
	workloads string // the folder that they are written to
	scratch   string
	runs      int
	patience  time.Duration // for any one result
	baselines map[string]baseline
}

func main() {
	b := &bench{baselines: map[string]baseline{}}
	flag.StringVar(&b.workloads, "dir", "",
		"keep workloads in this `folder`, and reuse those that are there (about 2 GB for all)")
	flag.StringVar(&b.binary, "binary", "", "time this `server`, instead of building one")
	flag.IntVar(&b.runs, "runs", 5, "samples behind each median")
	flag.DurationVar(&b.patience, "timeout", time.Minute, "how long to wait for any one result")
	flag.Usage = usage
	flag.Parse()
	chosen, err := choose(flag.Args())
	if err == nil {
		err = b.run(chosen)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func usage() {
	fmt.Fprint(os.Stderr, "usage: go run ./cmd/bench [flags] [scenario ...]\n\nScenarios, all by default:\n")
	for _, s := range scenarios {
		fmt.Fprintf(os.Stderr, "  %-12s %s\n", s.name, s.about)
	}
	fmt.Fprint(os.Stderr, "\nFlags:\n")
	flag.PrintDefaults()
}

func choose(names []string) (chosen []scenario, err error) {
	if len(names) == 0 {
		return scenarios, nil
	}
	for _, name := range names {
		i := slices.IndexFunc(scenarios, func(s scenario) bool { return s.name == name })
		if i < 0 {
			return nil, fmt.Errorf("there is no scenario %q; -help lists them", name)
		}
		chosen = append(chosen, scenarios[i])
	}
	return chosen, nil
}

func (b *bench) run(chosen []scenario) (err error) {
	if runtime.GOOS != "linux" {
		return errors.New("memory, CPU time and watches are read from Linux's /proc")
	}
	if b.runs < 1 {
		return errors.New("-runs must be 1 or more")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	b.ctx = ctx
	if b.scratch, err = os.MkdirTemp("", "pytest-report-bench-"); err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch)
	if b.workloads, err = filepath.Abs(cmp.Or(b.workloads, b.scratch)); err != nil {
		return err
	}
	if b.binary == "" {
		b.binary, err = fakeeditor.Build(b.scratch)
	} else {
		b.binary, err = filepath.Abs(b.binary)
	}
	if err != nil {
		return err
	}

	printHeading(b.runs)
	var failed []string
	for _, s := range chosen {
		if err := s.run(b); err != nil {
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			fmt.Fprintf(os.Stderr, "%s: %v\n", s.name, err)
			failed = append(failed, s.name)
		}
	}
	if failed != nil {
		return fmt.Errorf("failed: %s", strings.Join(failed, ", "))
	}
	return nil
}

// newHome returns the environment of a user who has never run the server.
func (b *bench) newHome() ([]string, error) {
	dir, err := os.MkdirTemp(b.scratch, "home-")
	return fakeeditor.PrivateEnv(dir), err
}

// sample returns the median of the times that measure gives.
func sample(count int, measure func() (time.Duration, error)) (time.Duration, error) {
	times := make([]time.Duration, count)
	for i := range times {
		var err error
		if times[i], err = measure(); err != nil {
			return 0, err
		}
	}
	return median(times), nil
}
