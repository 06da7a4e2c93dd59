package server_test

import (
	"sync"
	"syscall"

	"github.com/atotto/clipboard"
)

func withoutTerminal() *syscall.SysProcAttr { return nil }

// usingClipboard makes tests take turns, as Windows has one clipboard and needs no program to reach it.
var usingClipboard sync.Mutex

// clipboard gives the way to check that it was given these texts and no later one. It keeps only the last.
func (p *project) clipboard() (wasGiven func(texts []string)) {
	usingClipboard.Lock()
	p.t.Cleanup(usingClipboard.Unlock)
	return func(texts []string) {
		got, err := clipboard.ReadAll()
		must(p.t, err)
		equal(p.t, "clipboard", got, texts[len(texts)-1])
	}
}
