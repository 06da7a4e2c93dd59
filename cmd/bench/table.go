package main

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"
)

type byteSize int64

func (s byteSize) String() string { return fmt.Sprintf("%.0f MiB", float64(s)/(1<<20)) }

func milliseconds(d time.Duration) string {
	if d < 10*time.Millisecond {
		return fmt.Sprintf("%.2f ms", d.Seconds()*1000)
	}
	return fmt.Sprintf("%.0f ms", d.Seconds()*1000)
}

// percentile is by nearest rank.
func percentile[T cmp.Ordered](samples []T, percent int) T {
	return slices.Sorted(slices.Values(samples))[(len(samples)*percent+99)/100-1]
}

func median[T cmp.Ordered](samples []T) T { return percentile(samples, 50) }

// The table is Markdown, and each row is printed as soon as it is known.
const rowFormat = "| %-26s | %-44s | %10s | %10s | %7s |\n"

func printHeading(runs int) {
	fmt.Printf("Medians of %d, on %d cores of %s, built with %s.\n\n", runs, runtime.NumCPU(), processorName(),
		runtime.Version())
	fmt.Printf(rowFormat, "workload", "measure", "server", "baseline", "ratio")
	fmt.Printf(rowFormat, strings.Repeat("-", 26), strings.Repeat("-", 44), "---------:", "---------:", "------:")
}

func (w *workspace) printValue(measure, value string) {
	fmt.Printf(rowFormat, w.label, measure, value, "", "")
}

// printTime leaves the comparison out when base is zero.
func (w *workspace) printTime(measure string, took time.Duration, base baseline) {
	if base.time == 0 {
		w.printValue(measure, milliseconds(took))
		return
	}
	ratio := fmt.Sprintf("%.1fx", float64(base.time)/float64(took))
	fmt.Printf(rowFormat, w.label, measure, milliseconds(took), milliseconds(base.time), ratio)
}

func (w *workspace) printMemory(measure string, peak byteSize, base baseline) {
	if base.memory == 0 {
		w.printValue(measure, peak.String())
		return
	}
	ratio := fmt.Sprintf("1/%.1f", float64(base.memory)/float64(peak))
	fmt.Printf(rowFormat, w.label, measure, peak, base.memory, ratio)
}
