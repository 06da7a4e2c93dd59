package main

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"
)

//go:embed baseline.mjs
var baselineScript string

// baseline is the median cost of one load in Node.js, without Node's own start.
type baseline struct {
	time   time.Duration
	memory byteSize
}

// baseline measures a workspace's plugin reports, once in a run.
func (b *bench) baseline(w *workspace) (baseline, error) {
	if known, ok := b.baselines[w.dir]; ok {
		return known, nil
	}
	args := []string{"--input-type=module", "-"}
	for _, project := range w.projects {
		args = append(args, project.ReportDir())
	}
	var times []time.Duration
	var peaks []byteSize
	for range b.runs {
		node := exec.CommandContext(b.ctx, "node", args...)
		node.Stdin, node.Stderr = strings.NewReader(baselineScript), os.Stderr
		output, err := node.Output()
		if err != nil {
			return baseline{}, fmt.Errorf("the baseline: %w", err)
		}
		var load struct {
			MS      float64
			PeakKiB byteSize
			Tests   int
		}
		if err := json.Unmarshal(output, &load); err != nil {
			return baseline{}, fmt.Errorf("the baseline: %w", err)
		}
		if want := w.summary().Total; load.Tests != want {
			return baseline{}, fmt.Errorf("the baseline tallied %d tests, want %d", load.Tests, want)
		}
		times, peaks = append(times, time.Duration(load.MS*float64(time.Millisecond))), append(peaks, load.PeakKiB<<10)
	}
	b.baselines[w.dir] = baseline{median(times), median(peaks)}
	return b.baselines[w.dir], nil
}
