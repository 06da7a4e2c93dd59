package server

import (
	"bytes"
	"maps"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/system/clock"
	"pytest-report-lsp/reportcore/view"
)

const diagnosticSource = "pytest-report"

var severities = map[view.Severity]protocol.DiagnosticSeverity{
	view.Error: protocol.DiagnosticSeverityError, view.Warning: protocol.DiagnosticSeverityWarning,
	view.Information: protocol.DiagnosticSeverityInformation,
	view.Hint:        protocol.DiagnosticSeverityHint,
}

// prepared is a view with the marks of every file as it is on disk.
type prepared struct {
	view   *view.View
	marks  map[string][]view.Mark // an entry goes when an edit may have changed it
	limits map[string]int         // each closed file's share of view.MaxInAll
}

// prepare does the bulk of a load's wording, off the event loop.
func prepare(loaded *snapshot.Snapshot, flakyHints bool) prepared {
	p := prepared{view: view.New(loaded), marks: map[string][]view.Mark{}, limits: map[string]int{}}
	room := view.MaxInAll
	p.view.ReadErrors(room)
	for _, path := range p.view.Files() {
		p.limits[path] = min(room, view.MaxPerFile)
		p.marks[path] = p.view.Marks(path, view.MarkOptions{Limit: p.limits[path], FlakyHints: flakyHints})
		room -= min(len(p.marks[path]), p.limits[path]) // The mark that counts the rest is free.
	}
	p.view.TestsIn("") // The first lens would otherwise pay for this index.
	return p
}

// publisher knows what the editor has, and which files may differ from it.
type publisher struct {
	prepared
	published map[string]publication // by path
	queue     []string
	queued    map[string]bool
	statusDue bool // when the queue is empty
	lensesDue bool // with the status
}

type publication struct {
	uri         string
	diagnostics jsontext.Value
	// closedSince makes them due again at the next opening: Neovim drops them when it reads a file again.
	closedSince bool
}

func newPublisher() publisher {
	return publisher{published: map[string]publication{}, queued: map[string]bool{}}
}

func (p *publisher) busy() bool { return len(p.queue) > 0 || p.statusDue }

func (p *publisher) enqueue(paths ...string) {
	for _, path := range paths {
		if !p.queued[path] {
			p.queued[path], p.queue = true, append(p.queue, path)
		}
	}
}

func (p *publisher) outdate(paths ...string) {
	for _, path := range paths {
		delete(p.marks, path)
	}
	p.enqueue(paths...)
}

// show puts a finished load on screen, open files first.
func (s *server) show(loaded prepared) {
	p := &s.publisher
	// While a run goes on, lenses are refreshed only with a diagnostic, as editors redraw them all.
	goesOn := s.view != nil && s.view.IsRunning() && loaded.view.IsRunning()
	s.view, p.prepared, p.statusDue, p.lensesDue = loaded.view, loaded, true, p.lensesDue || !goesOn
	s.trees, s.cancelled, s.shownAt = &treeCache{}, false, clock.Now()
	s.ageing.Reset(time.Minute)
	s.matchOpenFiles()
	s.rereadClosed(slices.Collect(maps.Keys(s.documents.closed))...)
	s.view.SetSources(s.lookup())
	for _, path := range slices.AppendSeq(slices.Collect(maps.Keys(s.documents.byPath)), maps.Keys(s.documents.closed)) {
		p.outdate(path)
		p.outdate(s.view.Dependents(path)...)
	}
	p.enqueue(s.view.Files()...)
	p.enqueue(slices.Sorted(maps.Keys(p.published))...)
}

// textChanged moves the marks of a file at once, and the links to it soon after.
func (s *server) textChanged(path string) {
	if s.view == nil {
		return
	}
	s.view.SetSources(s.lookup())
	delete(s.publisher.marks, path)
	// A load's own diagnostics fill the backlog up to busyBacklog, and an edit goes ahead of the rest.
	if s.stream.backlog() < 2*busyBacklog {
		s.publish(path)
	} else {
		s.publisher.enqueue(path)
	}
	s.publisher.outdate(s.view.Dependents(path)...)
}

// age moves on words such as "2 minutes ago", ever more rarely.
func (s *server) age() {
	if s.view == nil || s.stage != running {
		return
	}
	s.ageing.Reset(min(max(clock.Since(s.shownAt)/4, time.Minute), time.Hour))
	s.view.Now = clock.Now()
	s.publisher.outdate(s.view.Files()...)
	s.publisher.statusDue, s.publisher.lensesDue = true, true
}

func (s *server) publishNext() {
	p := &s.publisher
	if len(p.queue) == 0 {
		p.statusDue = false
		s.announce()
		return
	}
	path := p.queue[0]
	p.queue = p.queue[1:]
	delete(p.queued, path)
	s.publish(path)
}

// publish sends a file's diagnostics if they have changed.
func (s *server) publish(path string) {
	p := &s.publisher
	marks, known := p.marks[path]
	if !known {
		options := view.MarkOptions{Limit: p.limits[path], FlakyHints: !s.client.hasLenses()}
		if s.documents.byPath[path] != nil {
			options.Limit, options.Open = view.MaxPerOpenFile, true
		}
		marks = s.view.Marks(path, options)
	}
	var now publication
	if len(marks) > 0 {
		now.uri = s.uris.uri(path)
		now.diagnostics, _ = json.Marshal(s.diagnostics(marks), wire)
	}
	before := p.published[path]
	if before.uri != now.uri && before.uri != "" {
		s.send(publication{uri: before.uri, diagnostics: jsontext.Value("[]")}) // null would clear nothing
		delete(p.published, path)
	}
	if now.uri == "" && s.documents.byPath[path] == nil {
		delete(s.uris.spellings, path)
	}
	if now.uri != "" && (before.uri != now.uri || !bytes.Equal(before.diagnostics, now.diagnostics)) {
		s.send(now)
		p.published[path] = now
	}
}

// send gives no version: Helix would drop diagnostics overtaken by an edit, and they are not sent twice.
func (s *server) send(p publication) {
	s.publisher.lensesDue = s.publisher.lensesDue || s.view.IsRunning()
	s.notify(protocol.ServerTextDocumentPublishDiagnostics, struct {
		URI         string         `json:"uri"`
		Diagnostics jsontext.Value `json:"diagnostics"`
	}{p.uri, p.diagnostics})
}

func (s *server) diagnostics(marks []view.Mark) []protocol.Diagnostic {
	diagnostics := make([]protocol.Diagnostic, len(marks))
	for i, mark := range marks {
		diagnostics[i] = protocol.Diagnostic{
			Range: rangeOf(mark.Site), Severity: new(severities[mark.Severity]), Source: new(diagnosticSource),
			Message: mark.Message,
		}
		if !s.client.TextDocument.PublishDiagnostics.RelatedInformation {
			continue
		}
		for _, link := range mark.Links {
			diagnostics[i].RelatedInformation = append(diagnostics[i].RelatedInformation,
				protocol.DiagnosticRelatedInformation{Location: s.location(link.Site), Message: link.Message})
		}
	}
	return diagnostics
}
