package main

import (
	"fmt"
	"os"
	"runtime"

	"github.com/spf13/cobra"
	"github.com/tliron/commonlog"
	"github.com/tliron/commonlog/simple"

	"pytest-report-lsp/reportcore"
	"pytest-report-lsp/reportcore/system/disk"
	"pytest-report-lsp/reportcore/view/terminal"
	"pytest-report-lsp/server"
)

// makeServer gives a command the server's flags and work.
func makeServer(command *cobra.Command, version string) {
	flags := command.Flags()
	reports, builds := addReports(command), addBuilds(command)
	log := flags.String("log", "", "append the log to `FILE`")
	verbosity := flags.CountP("verbose", "v", "log, to standard error unless --log is given; -vv logs more")
	flags.Bool("stdio", false, "accepted for editors that pass it; there is no other transport")
	flags.String("clientProcessId", "", "")
	_ = flags.MarkHidden("clientProcessId")
	command.RunE = func(*cobra.Command, []string) error {
		named, err := absolute(*reports)
		if err != nil {
			return err
		}
		folders, err := absolute(*builds)
		if err != nil {
			return err
		}
		if err := configureLog(*log, *verbosity); err != nil {
			return err
		}
		if terminal.IsTerminal(os.Stdin) {
			fmt.Fprintf(os.Stderr, "Waiting for an editor to speak LSP. Press Ctrl-C and see '%s --help' for the commands.\n",
				reportcore.Name)
		}
		tuneForServing()
		return exitStatus(server.Serve(server.Options{Version: version, Reports: named, Builds: folders}))
	}
}

// tuneForServing suits Go's runtime to a process that lives beside an editor.
func tuneForServing() {
	// With every processor taken by a load, Go would keep a request waiting for up
	// to 10 ms. Given a spare one, the system's scheduler lets it in at once.
	runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + 2)
	paceCollector(128<<20, 22<<20, 50) // The server asks for a collection once its first results are shown.
}

// configureLog is silent unless asked, as editors show standard error as errors.
func configureLog(path string, verbosity int) error {
	if path == "" && verbosity == 0 {
		commonlog.SetBackend(nil)
		return nil
	}
	backend := simple.NewBackend()
	backend.Buffered = false // A buffer loses the last lines, which matter most.
	commonlog.SetBackend(backend)
	if path == "" {
		backend.Configure(verbosity, nil)
		return nil
	}
	// The backend would exit on a path that it cannot open.
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, simple.LogFileWritePermissions)
	if err != nil {
		return fmt.Errorf("%s: %w", path, disk.Cause(err))
	}
	backend.Configure(max(verbosity, 1), &path)
	return file.Close()
}
