// Package runner starts tests. No other package does, and the server never imports it.
package runner

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"pytest-report-lsp/reportcore/past/witness"
	"pytest-report-lsp/reportcore/snapshot/reruns"
	"pytest-report-lsp/reportcore/source/lang/python"
	"pytest-report-lsp/reportcore/source/lang/rerun"
)

// SeriesOptions stands for the options of a pytest command that can change a result. Any other command has none.
func SeriesOptions(command witness.Command) witness.Options {
	line, isPytest := python.Split(reruns.Witnessed(command))
	if !isPytest {
		return witness.Options{}
	}
	var keys, labels []string
	for _, option := range line.Series() {
		keys, labels = append(keys, option.Name+"="+option.Value), append(labels, option.Label())
	}
	if len(keys) == 0 {
		return witness.Options{}
	}
	digest := sha256.Sum256([]byte(strings.Join(rerun.Unique(keys), "\x00")))
	return witness.Options{Key: fmt.Sprintf("%x", digest[:6]), Label: strings.Join(rerun.Unique(labels), " ")}
}

// Choosing is a pytest command with only its choice of tests replaced. The ids are spelt from the command's folder.
// Options that unwanted picks are left out too; it may be nil. Any other command comes back whole, with false.
func Choosing(command witness.Command, ids []string) (witness.Command, bool) {
	line, isPytest := python.Split(reruns.Witnessed(command))
	if !isPytest {
		return command, false
	}
	argv, addopts := line.Choosing(ids)
	command.Program, command.Args, command.Addopts, command.Paths = argv[0], argv[1:], addopts, ids
	return command, true
}
