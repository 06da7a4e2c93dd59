package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/signal"
	"slices"

	"github.com/spf13/cobra"
	"github.com/tliron/commonlog"

	"pytest-report-lsp/reportcore"
	"pytest-report-lsp/reportcore/view"
	"pytest-report-lsp/reportcore/view/terminal"
)

// reading is a command that loads the reports once.
type reading struct {
	explores  bool       // it reads the roots outside the workspace too
	runsEmpty bool       // it does its work even when no report was read
	stores    bool       // its work is lost if the store cannot be written
	gate      *gateFlags // nil unless it takes --baseline
	do        func(*session) error
}

// session is what a reading works with.
type session struct {
	workspace *reportcore.Workspace
	named     bool // the command line says which reports to read
	view      *view.View
	out       *terminal.Printer
}

// attach makes r the work of a command, which then takes a path, --report and --builds.
func (r reading) attach(command *cobra.Command) *cobra.Command {
	reports, builds := addReports(command), addBuilds(command)
	if r.gate != nil {
		r.gate.addFlags(command)
	}
	var roots []string
	if r.explores {
		command.Flags().StringArrayVar(&roots, "root", nil,
			"also explore the root at this `PATH`, which the project's own settings name; can be repeated")
	}
	command.Use += " [FOLDER | REPORT]"
	command.Args = cobra.MaximumNArgs(1)
	command.RunE = func(_ *cobra.Command, args []string) error {
		in, err := newInput(append(args, ".")[0], *reports, *builds)
		if err != nil {
			return err
		}
		if in.roots, err = absolute(roots); err != nil {
			return err
		}
		if len(args) == 0 && !in.isNamed() {
			// Another folder's results must not pass a gate, or be forgotten, unless they were asked for.
			in.project, in.widens = projectAbove(in.folder), !r.stores && !command.Flags().Changed("exit-code")
		}
		return r.run(in)
	}
	return command
}

// takeTest has a command with a reading take a test's name before its path, unless a flag makes that needless.
func takeTest(command *cobra.Command, name *string, needless *bool, ifMissing string) {
	read, checkPath := command.RunE, command.Args
	command.Args = func(command *cobra.Command, args []string) error {
		if *needless {
			return checkPath(command, args)
		} else if len(args) == 0 {
			return errors.New(ifMissing)
		}
		return checkPath(command, args[1:])
	}
	command.RunE = func(command *cobra.Command, args []string) error {
		if !*needless {
			*name, args = args[0], args[1:]
		}
		return read(command, args)
	}
}

func (r reading) run(in input) error {
	commonlog.SetBackend(nil) // What matters is told as a problem.
	paceCollector(128<<20, 128<<20, 100)
	stderr := terminal.NewPrinter(os.Stderr)
	defer func() { _ = stderr.Flush() }()
	// A run that is named and gated is not one of the builds, so their newest is not current.
	if r.gate != nil && (len(r.gate.baseline) > 0 || r.gate.allowFlaky) && (len(in.named) > 0 || in.piped != nil) {
		in.earlier, in.builds = in.builds, nil
	}
	if r.gate != nil {
		in.dropped = r.gate.dropped
	}
	r.explores = r.explores && in.only == ""
	config := in.config()
	config.NoExplorations = !r.explores
	s := &session{workspace: reportcore.Open(config), named: in.isNamed(), out: terminal.NewPrinter(os.Stdout)}
	if err := r.load(s, in, stderr); err != nil {
		return err
	}
	if in.widens && in.project != "" && len(s.view.Reports)+len(s.view.Roots) == 0 {
		_ = s.workspace.Close() // It has read nothing.
		in.folder, in.project = in.project, ""
		return r.run(in)
	}
	if err := in.checkRoots(s.view); err != nil {
		return errors.Join(err, s.workspace.Close())
	}
	var err error
	// History outlives its reports, and can be forgotten without them. A report that was named has to be there.
	found := in.hasResults(s.view, r.explores) || r.stores && !in.isNamed() && in.project == ""
	if found || r.runsEmpty {
		err = r.do(s)
	}
	var unwritten error
	if !r.stores {
		unwritten = s.out.Flush()
	}
	if unsaved := s.workspace.Close(); unsaved != nil && r.stores && err == nil {
		return errors.New("nothing was forgotten: " + unsaved.Error())
	} else if unsaved != nil {
		stderr.Complain("history was not saved: " + unsaved.Error())
	}
	stderr.Problems(s.view, r.explores)
	for _, root := range s.view.Roots {
		if r.explores && root.Unasked && !root.Missing && !slices.Contains(in.roots, root.Path) {
			stderr.NotExplored(root.Path)
		}
	}
	if !found {
		stderr.Complain(in.whyNothing(s.view, r.explores))
	}
	if _, isStatus := errors.AsType[exitStatus](err); (err == nil || isStatus) && (!found || in.missesNamed(s.view)) {
		err = unusable
	}
	return cmp.Or(unwritten, s.out.Flush(), err)
}

func (r reading) load(s *session, in input, stderr *terminal.Printer) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	// A second Ctrl-C ends even a read that hangs on a remote disk.
	context.AfterFunc(ctx, stop)
	progress := terminal.ShowProgress(os.Stderr)
	defer progress.Stop()

	if !in.isNamed() {
		progress.Set("Looking for reports")
		s.workspace.Survey(ctx)
	}
	if r.explores {
		progress.Set("Exploring")
		if err := s.workspace.Explore(ctx, reportcore.Exploring{Asked: in.roots}, progress.Exploring); ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			stderr.Complain(err.Error())
		}
	}
	progress.Set("Reading reports")
	s.workspace.Select(in.only)
	loaded, err := s.workspace.Load(ctx, nil)
	if err != nil {
		return err
	}
	if r.gate != nil {
		rules, err := r.gate.rules(ctx, in, loaded)
		if err != nil {
			return errors.Join(err, s.workspace.Close())
		}
		loaded = rules.Apply(loaded)
	}
	s.view = view.New(loaded)
	return nil
}
