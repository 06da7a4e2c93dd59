package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"pytest-report-lsp/reportcore"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/snapshot/gate"
	"pytest-report-lsp/reportcore/system/disk"
	"pytest-report-lsp/reportcore/view"
)

// gateFlags is the flags that say which failures count against a run.
type gateFlags struct {
	baseline, dropped []string
	allowFlaky        bool
}

func (g *gateFlags) addFlags(command *cobra.Command) {
	flags := command.Flags()
	flags.StringArrayVar(&g.baseline, "baseline", nil,
		"compare with the report, zip, build or folder of builds at this `PATH`, so that only new failures count")
	flags.BoolVar(&g.allowFlaky, "allow-flaky", false,
		"do not count a failure whose cause earlier builds showed to be flaky")
	flags.StringArrayVar(&g.dropped, "dropped", nil,
		"do not miss the reports of earlier builds that have this `NAME` in their paths; can be repeated")
}

// rules reads what the run of in is compared with. It adds what the user should know of that to the run's problems.
func (g *gateFlags) rules(ctx context.Context, in input, run *snapshot.Snapshot) (rules gate.Gate, err error) {
	rules = gate.Gate{AllowFlaky: g.allowFlaky, Dropped: g.dropped}
	paths, err := absolute(g.baseline)
	if err != nil {
		return rules, err
	}
	baseline := input{folder: in.folder, dropped: g.dropped}
	for i, path := range paths {
		switch _, err := os.Stat(path); {
		case disk.IsMissing(err): // Nothing is there before the first build.
		case err != nil:
			return rules, fmt.Errorf("the baseline %s: %w", g.baseline[i], disk.Cause(err))
		case slices.Contains(slices.Concat(in.builds, in.earlier), path) || reportcore.HoldsBuilds(path, run):
			baseline.builds = append(baseline.builds, path)
		default:
			baseline.named = append(baseline.named, path)
		}
	}
	if baseline.isNamed() {
		builds, err := reportcore.LoadEarlier(ctx, baseline.config(), run)
		if err != nil {
			return rules, err
		}
		loaded := builds[0]
		hasResults := baseline.hasResults(view.New(loaded), false)
		if loaded.HasUnreadable() || !hasResults && len(baseline.named) > 0 {
			return rules, fmt.Errorf("the baseline cannot be read: %s", strings.Join(loaded.Problems, "\n"))
		} else if hasResults {
			rules.Baseline, rules.Since = loaded, builds[1:]
		}
	}
	if len(paths) > 0 && rules.Baseline == nil {
		run.Problems = append(run.Problems,
			"the baseline "+strings.Join(g.baseline, ", ")+" has no complete build, so every failure counts")
	}
	if len(in.earlier) > 0 && !slices.Equal(in.earlier, baseline.builds) {
		earlier := input{folder: in.folder, builds: in.earlier, dropped: g.dropped}
		if rules.Earlier, err = reportcore.LoadEarlier(ctx, earlier.config(), run); err != nil {
			return rules, err
		}
		run.Problems = append(run.Problems, rules.Earlier[0].Problems...)
	}
	return rules, nil
}
