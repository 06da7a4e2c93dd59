// Package page makes the detailed report: one self-contained HTML file, or Markdown.
//
// Go judges and words every case, into a document. The script in web/ searches,
// counts and draws that document, and decides nothing about a test.
package page

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"pytest-report-lsp/reportcore/system/parallel"
	"pytest-report-lsp/reportcore/view"
)

//go:embed web
var web embed.FS

var styles = []string{"theme.css", "layout.css", "summary.css", "cases.css", "table.css"}

// scripts are joined into one module, so each comes after those that it
// imports, has every import on one line, and shares no top-level name.
var scripts = []string{
	"data.js", "dom.js", "host.js", "state.js", "colours.js", "filters.js", "search.js", "found.js", "markdown.js",
	"widgets.js", "grid.js", "table.js", "cards.js", "columns.js", "summary.js", "sections.js", "main.js",
}

// HTML is the report on one node of the tree or, when node is empty, on everything.
// It is for sending on, so it has no links to this machine's files, nor their folders.
// It is written piece by piece, as the largest is too large to hold twice.
func HTML(v *view.View, node string) (write func(io.Writer) error, err error) {
	doc, err := build(v, node, false)
	if err != nil {
		return nil, err
	}
	return doc.writeHTML, nil
}

// LinkedHTML is the same report for this machine, with links to its files.
func LinkedHTML(v *view.View, node string) ([]byte, error) {
	doc, err := build(v, node, true)
	if err != nil {
		return nil, err
	}
	var page bytes.Buffer
	err = doc.writeHTML(&page)
	return page.Bytes(), err
}

func (d *document) writeHTML(to io.Writer) error {
	style, script := source(styles...), source(scripts...)
	policy := fmt.Sprintf("default-src 'none'; style-src %s; script-src %s; base-uri 'none'; form-action 'none'",
		hashOf(style), hashOf(script))
	frame := strings.NewReplacer("{{policy}}", policy, "{{style}}", style, "{{script}}", script)
	head, tail, _ := strings.Cut(source("page.html"), "{{data}}")
	out := bufio.NewWriterSize(to, 256<<10) // It keeps its first error for Flush.
	_, _ = out.WriteString(frame.Replace(head) + "{")
	data := bytes.NewBuffer(make([]byte, 0, 2*len(d.Lines)+16*len(d.Cases))) // Room that is not used costs nothing.
	var err error
	parallel.Both(func() {
		err = json.MarshalWrite(data, d, jsontext.EscapeForHTML(true), jsontext.AllowInvalidUTF8(true))
	}, func() {
		writeNumbers(out, "cases", len(d.Cases), func(i int) []int32 { return d.Cases[i][:] })
		writeNumbers(out, "messages", len(d.Messages), func(i int) []int32 { return d.Messages[i] })
	})
	if err != nil {
		return err
	}
	_, _ = out.Write(data.Bytes()[1:])
	_, _ = out.WriteString(frame.Replace(tail))
	return out.Flush()
}

// Markdown is the same report as a document: what the page copies when nothing is searched for.
func Markdown(v *view.View, node string) ([]byte, error) {
	doc, err := build(v, node, false)
	if err != nil {
		return nil, err
	}
	return doc.markdown(), nil
}

// source joins embedded files, without their imports. A browser hashes text
// with plain newlines, whatever a checkout on Windows has made of them.
func source(names ...string) string {
	var out strings.Builder
	for _, name := range names {
		text, err := web.ReadFile("web/" + name)
		if err != nil {
			panic(err)
		}
		for line := range strings.Lines(string(text)) {
			if !strings.HasPrefix(line, "import ") {
				out.WriteString(strings.TrimRight(line, "\r\n") + "\n")
			}
		}
	}
	return out.String()
}

func hashOf(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
