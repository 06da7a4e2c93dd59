package python

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"

	"pytest-report-lsp/reportcore/source/lang/python/pyoutline"
)

var codingLine = regexp.MustCompile(`\A(?:.*\n)?[ \t\f]*#.*?coding[:=][ \t]*([-\w.]+)`)

// parse outlines source, with its names in UTF-8 whatever its coding line says. An editor's text is UTF-8 already.
func parse(text string) *pyoutline.Outline {
	outline := pyoutline.Parse(text)
	if utf8.ValidString(text) {
		return outline
	}
	if line := codingLine.FindStringSubmatch(text); line != nil {
		// Python takes "latin-1", "latin_1" and "latin1" alike.
		for _, label := range []string{line[1], strings.ReplaceAll(line[1], "_", "-"),
			strings.NewReplacer("-", "", "_", "").Replace(line[1])} {
			if coding, err := htmlindex.Get(label); err == nil {
				decodeNames(outline.Nodes, coding.NewDecoder())
				break
			}
		}
	}
	return outline
}

func decodeNames(nodes []*pyoutline.Node, decoder *encoding.Decoder) {
	for _, node := range nodes {
		name, _ := decoder.String(node.Name) // Bad bytes are replaced, and are no error.
		node.Name, node.Grown = name, len(name)-len(node.Name)
		node.Value, _ = decoder.String(node.Value)
		for i := range node.Bases {
			node.Bases[i], _ = decoder.String(node.Bases[i])
		}
		decodeNames(node.Children, decoder)
	}
}
