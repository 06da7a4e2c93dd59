package rust

import (
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/source/lang/clike"
	"pytest-report-lsp/reportcore/source/lang/outline"
)

var syntax = &clike.Syntax{NestedComments: true,
	Quotes: []clike.Quote{{Mark: `"`, Multiline: true}, {Mark: "'", OneCharacter: true}}, RawEnd: rawEnd}

// rawEnd reads the opening of r#"…"#.
func rawEnd(text string) (end string, opening int) {
	rest, raw := strings.CutPrefix(strings.TrimPrefix(text, "b"), "r")
	if !raw {
		return "", 0
	}
	hashes := len(rest) - len(strings.TrimLeft(rest, "#"))
	if !strings.HasPrefix(rest[hashes:], `"`) {
		return "", 0
	}
	return `"` + rest[:hashes], len(text) - len(rest) + hashes + 1
}

// parse lists modules, functions with an attribute, and macros that are given a name. A module whose
// body is in another file is Open, and Refers to the path that an attribute gives it.
func parse(_, text string) *outline.Outline {
	tokens, balanced := clike.Split(text, syntax)
	o := &outline.Outline{Broken: !balanced}
	var attributes []int // the opening brackets of those before the coming item
	for i := 0; i < len(tokens); i++ {
		name := i + 1
		switch {
		case tokens.Are(i, "#", "["):
			attributes, i = append(attributes, i+1), tokens[i+1].Pair
			continue
		case tokens.Are(i, ";"), tokens.Are(i, "{"):
			attributes = nil
			continue
		case tokens.Are(i+1, "!") && tokens.At(i+2).Pair > i+2 && !tokens.Are(i+3, "fn") && isItem(tokens, i):
			name = i + 3
		case !tokens.Are(i, "mod") && (!tokens.Are(i, "fn") || len(attributes) == 0):
			continue
		}
		if tokens.Are(name, "r", "#") {
			name += 2
		}
		if tokens.At(name).Kind == clike.Word {
			declare(o, tokens, i, name, attributes)
			attributes = nil
		}
	}
	return o
}

// isItem tells a macro that may make a test from the assertions inside one.
func isItem(tokens clike.Tokens, macro int) bool {
	return tokens[macro].Kind == clike.Word && !strings.Contains(tokens[macro].Text, "assert") &&
		(macro == 0 || strings.Contains(";{}]", tokens[macro-1].Text))
}

func declare(o *outline.Outline, tokens clike.Tokens, keyword, name int, attributes []int) {
	parent := o.Within(tokens[keyword].Start)
	if parent != nil && !parent.Group {
		if !tokens.Are(keyword, "fn") {
			return
		}
		parent = parent.Parent // The function above is still being typed.
	}
	body := tokens.Find(name, "{", ";")
	if tokens.Are(keyword+1, "!") {
		body = keyword + 2
	}
	d := &outline.Declaration{
		Name: parent.Child("::", tokens[name].Text), Parent: parent, Group: tokens.Are(keyword, "mod"),
		Open:  tokens.Are(body, ";"),
		Start: tokens[name].Start, End: tokens[name].End, From: tokens[keyword].Start,
		To: max(tokens[name].End, tokens.At(tokens.At(body).Pair).End),
	}
	for _, open := range slices.Backward(attributes) {
		d.From = tokens[open-1].Start
		if tokens.Are(open+1, "path", "=") && tokens.At(open+3).Kind == clike.String {
			d.Refers = []string{syntax.Value(tokens[open+3], "")}
		} else if tokens.Are(open+1, "case") {
			d.Rows++
		}
	}
	if tokens.Are(keyword+1, "!") {
		o.Add(d)
	} else {
		o.Enter(d)
	}
}
