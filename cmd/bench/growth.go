package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"pytest-report-lsp/cmd/bench/workload"
	"pytest-report-lsp/server/fakeeditor"
)

// mostGrowth is how many times the time and memory that ten times the input may cost.
const mostGrowth = 12

// dimension is one way in which the input can grow.
type dimension struct {
	name string
	size int // the smaller of the two
	plan func(size int) plan
}

func shaped(shape workload.Shape) plan { return plan{shape: shape} }

var dimensions = []dimension{
	{"tests", 10_000, func(n int) plan { return shaped(workload.Shape{Tests: n, Builds: 3}) }},
	{"builds", 50, func(n int) plan {
		return plan{shape: workload.Shape{Tests: 2000, Builds: n}, furnish: widenWindow}
	}},
	{"reports", 50, func(n int) plan {
		p := shaped(workload.Shape{Tests: 200, Builds: 3})
		for i := range n {
			p.roots = append(p.roots, fmt.Sprintf("packages/service_%03d", i))
		}
		return p
	}},
	{"series", 40, func(n int) plan {
		shape := workload.Shape{Tests: 500, Builds: 1, Format: workload.JUnit}
		return plan{shape: shape, furnish: func(dir string) error { return writeSeries(workload.New(dir, shape), n) }}
	}},
	{"failures", 2000, func(n int) plan { return shaped(workload.Shape{Tests: n, Builds: 3, AllFail: true}) }},
	{"same-named tests", 300, func(n int) plan {
		return plan{shape: workload.Shape{Tests: 500, Builds: 1}, furnish: func(dir string) error {
			return writeSameNamed(dir, n)
		}}
	}},
	{"message bytes", 500_000, func(n int) plan { return shaped(workload.Shape{Tests: 500, Builds: 3, MessageBytes: n}) }},
}

func widenWindow(dir string) error {
	return os.WriteFile(filepath.Join(dir, "pytest-report-lsp.toml"), []byte("[history]\nmaxBuilds = 500\n"), 0o644)
}

// writeSeries adds reports of the same tests, as many environments would.
func writeSeries(project *workload.Project, count int) (err error) {
	for i := 1; i < count && err == nil; i++ {
		err = os.WriteFile(filepath.Join(project.ReportDir(), fmt.Sprintf("junit-env%d.xml", i)),
			project.Build(i).JUnit(), 0o644)
	}
	return err
}

// writeSameNamed adds a report, with no classes, on a file whose classes all have one failing test.
func writeSameNamed(dir string, count int) error {
	var source strings.Builder
	records := make([]string, count)
	for i := range count {
		fmt.Fprintf(&source, "class Test%d:\n    def test_same(self):\n        assert value == %d\n\n", i, i)
		records[i] = fmt.Sprintf(`"%d": {"status": "FAIL", "message": "assert -1 == %d", `+
			`"test_name": "test_same", "rerun": "0", "duration": 0.1}`, i, i)
	}
	report := `{"content": {"suites": {"0": {"suite_name": "test_same.py", "tests": {` + strings.Join(records, ", ") +
		`}}}}, "start_time": 1788000300.5}`
	return errors.Join(
		os.WriteFile(filepath.Join(dir, "test_same.py"), []byte(source.String()), 0o644),
		os.WriteFile(filepath.Join(dir, "output.json"), []byte(report), 0o644))
}

// cost is what one use of the product takes.
type cost struct {
	time   time.Duration
	memory byteSize
}

// growth fails if ten times the input, in any dimension, costs more than mostGrowth times as much.
func (b *bench) growth(*workspace) (failures error) {
	uses := []struct {
		name    string
		measure func(*workspace) (cost, error)
	}{
		{"cold start", b.startCost},
		{"`status`", func(w *workspace) (cost, error) { return b.commandCost(w, command{statusJSON.line, namesAFailure}) }},
		{"`export`", func(w *workspace) (cost, error) { return b.commandCost(w, exportHTML) }},
	}
	for _, d := range dimensions {
		var pair [2]*workspace
		for i, size := range []int{d.size, 10 * d.size} {
			p := d.plan(size)
			p.name, p.label = fmt.Sprintf("growth-%s-%d", strings.Fields(d.name)[0], size), fmt.Sprintf("%d %s", size, d.name)
			var err error
			if pair[i], err = b.prepare(p); err != nil {
				return err
			}
		}
		for _, use := range uses {
			less, err := b.medianCost(pair[0], use.measure)
			more, moreErr := b.medianCost(pair[1], use.measure)
			if err = errors.Join(err, moreErr); err != nil {
				return fmt.Errorf("%s, %s: %w", d.name, use.name, err)
			}
			times, memories := float64(more.time)/float64(less.time), float64(more.memory)/float64(less.memory)
			fmt.Printf(rowFormat, pair[1].label, use.name+", beside a tenth", milliseconds(more.time), milliseconds(less.time),
				fmt.Sprintf("x%.1f", times))
			fmt.Printf(rowFormat, pair[1].label, use.name+" memory, beside a tenth", more.memory, less.memory,
				fmt.Sprintf("x%.1f", memories))
			if max(times, memories) > mostGrowth {
				failures = errors.Join(failures,
					fmt.Errorf("%s: %s takes %.1f times the time and %.1f times the memory", d.name, use.name, times, memories))
			}
		}
	}
	return failures
}

func (b *bench) medianCost(w *workspace, measure func(*workspace) (cost, error)) (cost, error) {
	var peaks []byteSize
	took, err := sample(b.runs, func() (time.Duration, error) {
		c, err := measure(w)
		peaks = append(peaks, c.memory)
		return c.time, err
	})
	return cost{took, median(peaks)}, err
}

// startCost waits for a status that counts at least the projects' own tests, as some plans add reports of their own.
func (b *bench) startCost(w *workspace) (c cost, err error) {
	err = b.withNewSession(w, func(s session) error {
		at, err := s.awaitStatus(func(status fakeeditor.Status) bool { return status.Summary.Total >= w.summary().Total })
		if err != nil {
			return err
		}
		if len(s.State().Diagnostics) == 0 {
			return errors.New("no file has diagnostics")
		}
		c.time = at.Sub(s.Started)
		c.memory, err = peakMemory(s.Pid())
		return err
	})
	return c, err
}

func (b *bench) commandCost(w *workspace, c command) (cost, error) {
	home, err := b.newHome()
	if err != nil {
		return cost{}, err
	}
	var peak byteSize
	took, err := b.watchCommand(home, w, c, func(pid int) {
		// The figure goes with the process, so it is read for as long as that lasts.
		for now, err := peakMemory(pid); err == nil; now, err = peakMemory(pid) {
			peak = max(peak, now)
			time.Sleep(2 * time.Millisecond)
		}
	})
	return cost{took, peak}, err
}
