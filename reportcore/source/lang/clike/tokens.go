// Package clike splits the languages of the C family into tokens, and pairs their brackets.
// It takes code that is half typed.
package clike

import (
	"slices"
	"strings"
)

// Kind is what a token is.
type Kind uint8

// The kinds. Comments and white space make no token.
const (
	Word   Kind = iota + 1 // a name, a keyword or a number
	String                 // with any prefix and its quotes
	Symbol                 // one character, or a regular expression
)

// Token is a stretch of the source.
type Token struct {
	Kind       Kind
	Text       string
	Start, End int
	// Pair is the index of a bracket's other half, or of where that is missing. For other tokens it is their own.
	Pair int
}

// Tokens are those of a file, or the first so many.
type Tokens []Token

// Split tokenizes a text, and reports whether every bracket has its other half.
func Split(text string, syntax *Syntax) (tokens Tokens, balanced bool) {
	s := scanner{Syntax: syntax, text: text}
	tokens, balanced = make(Tokens, 0, len(text)/6), true
	var open []int
	for token := s.next(); token.Kind != 0; token = s.next() {
		at := len(tokens)
		tokens = append(tokens, token)
		tokens[at].Pair = at
		if token.opens() {
			open = append(open, at)
		} else if kind := strings.Index(")]}", token.Text); kind >= 0 && token.Kind == Symbol {
			depth := len(open) - 1
			for depth >= 0 && len(open)-depth < maxUnclosed && tokens[open[depth]].Text != "([{"[kind:kind+1] {
				depth--
			}
			if depth < 0 || len(open)-depth == maxUnclosed {
				balanced = false
				continue
			}
			for _, opener := range open[depth:] {
				tokens[opener].Pair = at
			}
			tokens[at].Pair, balanced, open = open[depth], balanced && depth == len(open)-1, open[:depth]
		}
	}
	for _, opener := range open {
		tokens[opener].Pair = len(tokens) - 1
	}
	return tokens, balanced && len(open) == 0
}

// maxUnclosed is how many open brackets of other kinds a closing one may end.
const maxUnclosed = 4

func (t Token) opens() bool { return t.Text == "(" || t.Text == "[" || t.Text == "{" }

// At is the token at an index, or an empty one that is its own pair.
func (ts Tokens) At(i int) Token {
	if i < 0 || i >= len(ts) {
		return Token{Pair: i}
	}
	return ts[i]
}

// Are reports whether the tokens from an index on have these texts.
func (ts Tokens) Are(i int, texts ...string) bool {
	return i >= 0 && i+len(texts) <= len(ts) &&
		slices.EqualFunc(ts[i:i+len(texts)], texts, func(t Token, text string) bool { return t.Text == text })
}

// After is the index that follows a token, or all that it opens.
func (ts Tokens) After(i int) int { return max(ts.At(i).Pair, i) + 1 }

// maxHeading bounds the search for the end of a declaration's heading, so that no text takes quadratic time.
const maxHeading = 200

// Find is the index of the first of some texts from an index on, outside brackets, or else of where the search ended.
func (ts Tokens) Find(i int, texts ...string) int {
	for steps := 0; steps < maxHeading && i < len(ts) && ts[i].Pair >= i && !slices.Contains(texts, ts[i].Text); steps++ {
		i = ts.After(i)
	}
	return i
}

// Span is the tokens from one index up to another.
type Span struct{ From, To int }

// Of returns the span's tokens. Their pairs still index the whole file.
func (s Span) Of(ts Tokens) Tokens { return ts[s.From:s.To] }

// Items splits what a bracket holds at its own commas.
func (ts Tokens) Items(open int) (items []Span) {
	from, end := open+1, ts.At(open).Pair
	for i := from; i < end; i = ts.After(i) {
		if ts[i].Text == "," {
			items, from = append(items, Span{from, i}), i+1
		}
	}
	if from < end {
		items = append(items, Span{from, end})
	}
	return items
}
