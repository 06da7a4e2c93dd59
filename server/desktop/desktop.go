// Package desktop reaches the system's clipboard and file opener. No child
// process gets standard input or output, which are the LSP stream.
package desktop

import (
	"encoding/base64"
	"errors"
	"os"
	"sync"
	"time"

	"github.com/atotto/clipboard"
	"github.com/cli/browser"

	"pytest-report-lsp/reportcore/system/disk"
)

const (
	toolTimeout = 3 * time.Second
	// maxThroughTerminal is the most that common terminals accept in one OSC 52 sequence.
	maxThroughTerminal = 74_000
)

var errSlow = errors.New("no answer")

func within(limit time.Duration, run func() error) error {
	ended := make(chan error, 1)
	go func() { ended <- run() }()
	select {
	case err := <-ended:
		return err
	case <-time.After(limit):
		return errSlow
	}
}

// Copy uses the system's clipboard tool.
func Copy(text string) error {
	return within(toolTimeout, func() error { return clipboard.WriteAll(text) })
}

// CopyThroughTerminal asks the editor's terminal to copy. Whether it does cannot be known.
func CopyThroughTerminal(text string) error {
	if len(text) > maxThroughTerminal {
		return errors.New("too long for a terminal")
	}
	terminal, err := os.OpenFile("/dev/tty", os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_, err = terminal.WriteString("\x1b]52;c;" + base64.StdEncoding.EncodeToString([]byte(text)) + "\a")
	return errors.Join(err, terminal.Close())
}

var silence = sync.OnceFunc(func() { browser.Stdout, browser.Stderr = nil, nil })

// Open opens a file with its usual program.
func Open(path string) error {
	silence()
	err := within(toolTimeout, func() error { return browser.OpenURL(disk.URI(path)) })
	if errors.Is(err, errSlow) {
		return nil // Some openers last as long as the browser that they start.
	}
	return err
}
