package terminal

import (
	"fmt"
	"io"
	"sync/atomic"
	"time"

	"pytest-report-lsp/reportcore/view"
)

// progressDelay is how long work runs before it is shown, and then how often.
const progressDelay = 200 * time.Millisecond

// Progress is one line that says what is being done. It shows only on a terminal.
type Progress struct {
	text       atomic.Pointer[string]
	stop, done chan struct{}
}

// ShowProgress starts the line. Call Stop before writing anything else.
func ShowProgress(stream io.Writer) *Progress {
	p := &Progress{stop: make(chan struct{}), done: make(chan struct{})}
	p.Set("")
	if takesEscapes(stream) {
		go p.draw(stream)
	} else {
		close(p.done)
	}
	return p
}

// Set says what is being done, from any goroutine.
func (p *Progress) Set(text string) { p.text.Store(&text) }

// Exploring says how far an exploration has come.
func (p *Progress) Exploring(label string, done, total int) {
	p.Set(fmt.Sprintf("Exploring %s: %d of %d files", view.Name(label), done, total))
}

// Stop clears the line.
func (p *Progress) Stop() {
	close(p.stop)
	<-p.done
}

func (p *Progress) draw(stream io.Writer) {
	const erase, noWrap, wrap = "\r\x1b[K", "\x1b[?7l", "\x1b[?7h"
	defer close(p.done)
	for drawn := false; ; drawn = true {
		select {
		case <-time.After(progressDelay):
			_, _ = io.WriteString(stream, erase+noWrap+*p.text.Load()+"…"+wrap)
		case <-p.stop:
			if drawn {
				_, _ = io.WriteString(stream, erase)
			}
			return
		}
	}
}
