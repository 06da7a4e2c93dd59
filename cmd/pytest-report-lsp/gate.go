package main

import (
	"context"
	"errors"
	"fmt"
	"os"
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
	baseline   []string
	allowFlaky bool
}

func (g *gateFlags) addFlags(command *cobra.Command) {
	command.Flags().StringArrayVar(&g.baseline, "baseline", nil, "compare with the report, zip or build at this `PATH`, so that only new failures count")
	command.Flags().BoolVar(&g.allowFlaky, "allow-flaky", false, "do not count the failure of a test that earlier builds showed to be flaky")
}

// apply compares the results with the baseline. earlier are folders of builds that only say which tests are flaky.
func (g *gateFlags) apply(ctx context.Context, folder string, earlier []string, loaded *snapshot.Snapshot) (*snapshot.Snapshot, error) {
	rules := gate.Gate{AllowFlaky: g.allowFlaky}
	paths, err := absolute(g.baseline)
	if err != nil {
		return nil, err
	}
	for i, path := range paths {
		if _, err := os.Stat(path); err != nil {
			return nil, fmt.Errorf("the baseline %s: %w", g.baseline[i], disk.Cause(err))
		}
	}
	if len(paths) > 0 {
		if rules.Baseline, err = loadUnkept(ctx, input{folder: folder, named: paths}); err != nil {
			return nil, fmt.Errorf("the baseline cannot be read: %w", err)
		}
	}
	if len(earlier) > 0 {
		if rules.Earlier, err = loadUnkept(ctx, input{folder: folder, builds: earlier}); err != nil && rules.Earlier == nil {
			return nil, err
		}
		loaded.Problems = append(loaded.Problems, rules.Earlier.Problems...)
	}
	return rules.Apply(loaded), nil
}

// loadUnkept reads reports that leave no trace in the project's history. With an error, the snapshot has what could be read.
func loadUnkept(ctx context.Context, in input) (*snapshot.Snapshot, error) {
	config := in.config()
	config.Unkept, config.NoRoots, config.NoExplorations = true, true, true
	workspace := reportcore.Open(config)
	loaded, err := workspace.Load(ctx, nil)
	if err = errors.Join(err, workspace.Close()); err != nil {
		return nil, err
	}
	if v := view.New(loaded); v.Missing || v.HasUnreadable() || !in.hasResults(v, false) {
		return loaded, errors.New(strings.Join(loaded.Problems, "\n"))
	}
	return loaded, nil
}
