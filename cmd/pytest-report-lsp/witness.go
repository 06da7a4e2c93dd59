package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"pytest-report-lsp/reportcore"
	"pytest-report-lsp/reportcore/past/witness"
	"pytest-report-lsp/reportcore/runner"
)

// startingRun is what the pytest plugin knows of its run.
type startingRun struct {
	ID          string          `json:"id"`
	Rootdir     string          `json:"rootdir"`
	Commit      string          `json:"commit"`
	Command     witness.Command `json:"command"`
	Interpreter string          `json:"interpreter"`
	SiteFolders []string        `json:"siteFolders"`
}

// maxNotedPaths keeps a note small. A rerun replaces the choice of tests anyway.
const maxNotedPaths = 100

// newWitness is the command that the pytest plugin starts in the background.
func newWitness() *cobra.Command {
	return &cobra.Command{
		Use: "witness", Short: "Note the pytest run that standard input describes", Hidden: true, Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			var run startingRun
			if err := json.UnmarshalRead(os.Stdin, &run, jsontext.AllowInvalidUTF8(true)); err != nil {
				return err
			}
			if len(run.Command.Paths) > maxNotedPaths {
				run.Command, _ = runner.Choosing(run.Command, []string{})
			}
			note := &witness.Note{
				ID: run.ID, Command: run.Command, Commit: run.Commit, Options: runner.SeriesOptions(run.Command),
				Interpreter: run.Interpreter, SiteFolders: run.SiteFolders,
			}
			if _, err := fmt.Sscanf(run.ID, "%d-", &note.Start); err != nil || !filepath.IsAbs(run.Rootdir) {
				return errors.New("a run needs an id and a rootdir")
			}
			workspace := reportcore.Open(reportcore.Config{Folders: []string{run.Rootdir}, NoExplorations: true})
			return errors.Join(workspace.Witness(command.Context(), note, os.Environ()), workspace.Close())
		},
	}
}
