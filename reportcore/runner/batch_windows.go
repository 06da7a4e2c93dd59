package runner

import (
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/sys/windows"
)

// quoteBatchFile starts cmd.exe itself on a batch file. Left to Windows, a folder such as R&D is taken for two
// commands, and one with a space loses its quotes when an argument has some too.
func (c *child) quoteBatchFile() {
	system, err := windows.GetSystemDirectory()
	if err != nil || c.Err != nil {
		return
	}
	path := c.Path
	if !filepath.IsAbs(path) {
		path = filepath.Join(c.Dir, path)
	}
	if path, err = exec.LookPath(path); err != nil || !isBatchFile(path) {
		return
	}
	words := []string{`"` + path + `"`}
	for _, word := range c.Args[1:] {
		if word = syscall.EscapeArg(word); word[0] != '"' && strings.ContainsAny(word, "&|<>^()") {
			word = `"` + word + word[len(strings.TrimRight(word, `\`)):] + `"` // A backslash would escape the quote.
		}
		words = append(words, word)
	}
	c.Path = filepath.Join(system, "cmd.exe")
	c.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /d /s /c "` + strings.Join(words, " ") + `"`}
}
