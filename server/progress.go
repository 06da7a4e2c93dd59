package server

import (
	"fmt"
	"sync/atomic"
	"time"

	"pytest-report-lsp/reportcore/follow"

	protocol "github.com/tliron/glsp/protocol_3_16"
)

// progressDelay is how long work runs before it is shown, and then how often.
const progressDelay = 200 * time.Millisecond

var progressTokens atomic.Int64

// beginProgress is called from the follower's goroutines.
func (s *server) beginProgress(title string, cancel func()) follow.Task {
	var files atomic.Pointer[[2]int]
	ended := make(chan struct{})
	timer := time.AfterFunc(progressDelay, func() {
		// The client's capabilities are set before any work begins, and never again.
		if s.client.Window.WorkDoneProgress && s.stream.backlog() < 2*busyBacklog {
			s.showProgress(title, cancel, &files, ended)
		}
	})
	return follow.Task{
		Progress: func(done, total int) { files.Store(&[2]int{done, total}) },
		End: func() {
			timer.Stop()
			close(ended)
		},
	}
}

func (s *server) showProgress(title string, cancel func(), files *atomic.Pointer[[2]int], ended <-chan struct{}) {
	token := fmt.Sprintf("pytestReport/%d", progressTokens.Add(1))
	if s.call(editorTimeout, protocol.ServerWindowWorkDoneProgressCreate, map[string]any{"token": token}, nil) != nil {
		return
	}
	send := func(value any) { s.notify(protocol.MethodProgress, map[string]any{"token": token, "value": value}) }
	s.post(func() { s.cancels[token] = cancel })
	defer s.post(func() { delete(s.cancels, token) })
	send(protocol.WorkDoneProgressBegin{Kind: "begin", Title: inert(title), Cancellable: new(true)})
	defer send(protocol.WorkDoneProgressEnd{Kind: "end"})
	for {
		select {
		case <-ended:
			return
		case <-time.After(progressDelay):
			if count := files.Load(); count != nil && count[1] > 0 && s.stream.backlog() < busyBacklog {
				send(protocol.WorkDoneProgressReport{
					Kind: "report", Message: new(fmt.Sprintf("%d of %d files", count[0], count[1])),
					Percentage: new(protocol.UInteger(100 * count[0] / count[1])),
				})
			}
		}
	}
}

// cancelProgress reads the token itself, as glsp's IntegerOrString loses its value.
func (s *server) cancelProgress(params *struct{ Token any }) {
	if token, _ := params.Token.(string); s.cancels[token] != nil {
		s.cancels[token]()
	}
}
