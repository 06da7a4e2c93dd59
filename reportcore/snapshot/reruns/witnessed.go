package reruns

import (
	"os"
	"path/filepath"

	"pytest-report-lsp/reportcore/past/witness"
	"pytest-report-lsp/reportcore/source/lang/rerun"
	"pytest-report-lsp/reportcore/system/disk"
)

// Witnessed is a note's command as a language takes it.
func Witnessed(command witness.Command) rerun.Witnessed {
	read := func(path string) (string, bool) {
		if !filepath.IsAbs(path) {
			path = filepath.Join(command.Dir, path)
		}
		text, _, _ := disk.Read(path, disk.MaxReport)
		_, err := os.Stat(path)
		return string(text), err == nil
	}
	switches, _ := command.Variables.Split()
	return rerun.Witnessed{
		Dir: command.Dir, Argv: append([]string{command.Program}, command.Args...),
		Addopts: command.Addopts, Switches: switches, Paths: command.Paths, Read: read,
	}
}
