package clients

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

const (
	helixServerName = "pytest-report"
	helixCommand    = `command = "pytest-report-lsp"`
)

// helixFile is a languages.toml. Edits only insert text, so comments and layout stay.
type helixFile struct {
	text      string
	Servers   map[string]any  `toml:"language-server"`
	Languages []helixLanguage `toml:"language"`
}

type helixLanguage struct {
	Name    string `toml:"name"`
	Servers []any  `toml:"language-servers,inline"` // names, or tables with a name
}

func parseHelixFile(text string) (helixFile, error) {
	file := helixFile{text: text}
	err := toml.Unmarshal([]byte(text), &file)
	return file, err
}

func shippedHelix() helixFile {
	file, _ := parseHelixFile(helixLanguages)
	return file
}

func (l helixLanguage) hasUs() bool {
	return slices.ContainsFunc(l.Servers, func(server any) bool {
		table, _ := server.(map[string]any)
		return server == helixServerName || table["name"] == helixServerName
	})
}

func (l helixLanguage) withUs() helixLanguage {
	if !l.hasUs() {
		l.Servers = append(slices.Clone(l.Servers), helixServerName)
	}
	return l
}

func (l helixLanguage) fields() string {
	text, _ := toml.Marshal(l) // It was read from TOML.
	return strings.TrimSpace(string(text))
}

func (l helixLanguage) asTable() string { return "\n[[language]]\n" + l.fields() + "\n" }

func (f helixFile) defined() bool { return f.Servers[helixServerName] != nil }

// definition is the table that defines the server, unless the file has it.
func (f helixFile) definition() string {
	if f.defined() {
		return ""
	}
	return "\n[language-server." + helixServerName + "]\n" + helixCommand + "\n"
}

// list finds the entry whose servers Helix uses for a language, or nil.
func (f helixFile) list(name string) *helixLanguage {
	for i, language := range slices.Backward(f.Languages) {
		if language.Name == name && language.Servers != nil {
			return &f.Languages[i]
		}
	}
	return nil
}

// unserved gives the servers, the file's or else Helix's, of each language that the file does not give us.
func (f helixFile) unserved() (languages []helixLanguage) {
	for _, shipped := range shippedHelix().Languages {
		if own := f.list(shipped.Name); own == nil {
			languages = append(languages, shipped)
		} else if !own.hasUs() {
			languages = append(languages, *own)
		}
	}
	return languages
}

// serveListed joins the lists that the file has.
func (f helixFile) serveListed() (_ helixFile, err error) {
	for _, language := range f.unserved() {
		if own := f.list(language.Name); own != nil {
			if f, err = f.insertLast(f.listEnd(own), `"`+helixServerName+`"`); err != nil {
				break
			}
		}
	}
	return f, err
}

// serveAll also defines the server, and adds the lists that the file lacks.
func (f helixFile) serveAll() (helixFile, error) {
	f, err := f.serveListed()
	if err == nil && !f.defined() {
		f, err = f.add("language-server", helixServerName+" = { "+helixCommand+" }", f.definition())
	}
	for _, language := range f.unserved() {
		if err == nil {
			f, err = f.add("language", "{ "+strings.ReplaceAll(language.fields(), "\n", ", ")+" }", language.asTable())
		}
	}
	return f, err
}

// add puts an entry under a top-level key, in the form that the file uses for that key.
func (f helixFile) add(key, inline, table string) (helixFile, error) {
	if ends := f.valueEnds(key); len(ends) > 0 {
		return f.insertLast(ends[0], inline)
	}
	return parseHelixFile(f.text + table)
}

// listEnd is where an entry's list of servers ends.
func (f helixFile) listEnd(entry *helixLanguage) int {
	ends := f.valueEnds("language", "language-servers")
	for i := range f.Languages {
		if &f.Languages[i] == entry {
			break
		} else if f.Languages[i].Servers != nil {
			ends = ends[1:]
		}
	}
	return ends[0]
}

// valueEnds lists, in order, the offset after each value that is assigned to a path of keys.
func (f helixFile) valueEnds(path ...string) (ends []int) {
	keys := func(prefix []string, node *unstable.Node) []string {
		names := slices.Clone(prefix)
		for parts := node.Key(); parts.Next(); {
			names = append(names, string(parts.Node().Data))
		}
		return names
	}
	var visit func(at []string, node *unstable.Node)
	visit = func(at []string, node *unstable.Node) {
		if node.Kind == unstable.KeyValue {
			if at = keys(at, node); slices.EqualFunc(at, path, strings.EqualFold) {
				ends = append(ends, int(node.Raw.Offset+node.Raw.Length))
			}
		}
		for children := node.Children(); children.Next(); {
			visit(at, children.Node())
		}
	}
	var parser unstable.Parser
	var table []string
	for parser.Reset([]byte(f.text)); parser.NextExpression(); {
		if node := parser.Expression(); node.Kind == unstable.KeyValue {
			visit(table, node)
		} else {
			table = keys(nil, node)
		}
	}
	return ends
}

// insertLast adds an item to the array or inline table that ends at an offset.
// Whether a comma is due depends on what stands before, so the parser decides.
func (f helixFile) insertLast(end int, item string) (helixFile, error) {
	head, tail := f.text[:end-1], f.text[end-1:]
	var failures error
	for _, separator := range []string{", ", " "} {
		edited, err := parseHelixFile(head + separator + item + tail)
		if err == nil {
			return edited, nil
		}
		failures = errors.Join(failures, err)
	}
	return f, fmt.Errorf("%s does not fit in: %w", item, failures)
}
