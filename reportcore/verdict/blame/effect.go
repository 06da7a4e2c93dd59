package blame

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// effect is how likely an edit is to change behaviour at all. It is judged on tokens, in any language.
type effect float64

const (
	cosmetic   effect = 0    // comments or spacing
	renamed    effect = 0.01 // a variable has a new name
	reworded   effect = 0.03 // sentences in strings
	extended   effect = 0.06 // more code, which decides and computes nothing
	rearranged effect = 0.09 // the same tokens in other lines, indentation or brackets
	branched   effect = 0.25 // new lines that decide or compute something
	altered    effect = 1    // a name, an operator or a value is gone or has changed places
)

// nearby is how many lines from a hunk its code may have moved.
const nearby = 8

var logic = strings.Fields("if else elif unless while for break continue return raise throw " +
	"not and or ! && || + - * / % < > <= >= == != === !== ~ ^ & |")

// comparison has a file's code on both sides of an edit.
type comparison struct {
	before, after code
	diffs         []lcs.Diff
}

// effectOf also returns the tokens that came or went. Indentation is not a token, so the caller says if it changed.
func (c comparison) effectOf(d lcs.Diff, reindented bool) (effect, []string) {
	was, now := c.before[d.Start:d.End].tokens(), c.after[d.ReplStart:d.ReplEnd].tokens()
	if len(was)+len(now) == 0 || !reindented && slices.Equal(was, now) {
		return cosmetic, nil
	}
	if !reindented && c.isRenaming(was, now) {
		return renamed, nil
	}
	if c.isMove(d) {
		return rearranged, nil
	}
	reordered := !slices.Equal(only(was, isOperand), only(now, isOperand))
	// Operands may change sides around ==, or around an operator that turns with them.
	swapped := reordered && d.End-d.Start == 1 && !slices.Contains(now, "==") && len(without(was, now)) == 0
	was, now = normalised(was, reordered), normalised(now, reordered)
	removed, added := without(was, now), without(now, was)
	changed := slices.Concat(removed, added)
	switch {
	case swapped && len(changed) == 0:
		return altered, nil
	case len(changed) == 0:
		return rearranged, nil
	case len(only(changed, isSentence)) == len(changed):
		return reworded, changed
	case len(removed) > 0:
		return altered, changed
	case !slices.ContainsFunc(added, func(token string) bool { return slices.Contains(logic, token) }):
		return extended, changed
	case d.End-d.Start == d.ReplEnd-d.ReplStart:
		return altered, changed
	}
	return branched, changed
}

func only(tokens []string, keep func(string) bool) []string {
	return slices.DeleteFunc(slices.Clone(tokens), func(token string) bool { return !keep(token) })
}

func isOperand(token string) bool { return !isPunctuation(token) && !slices.Contains(logic, token) }

// normalised drops punctuation, and spells alike what means the same.
// Where operands changed sides, so does a > b and b < a.
func normalised(tokens []string, mirrored bool) (spelled []string) {
	for _, token := range tokens {
		switch {
		case isPunctuation(token):
		case isString(token):
			spelled = append(spelled, `"`+token[1:len(token)-1]+`"`)
		case token == "!":
			spelled = append(spelled, "not")
		case strings.HasPrefix(token, "!="):
			spelled = append(spelled, "not", "="+token[1:])
		case mirrored && strings.HasPrefix(token, ">"):
			spelled = append(spelled, "<"+token[1:])
		default:
			spelled = append(spelled, token)
		}
	}
	return spelled
}

// isMove reports whether lines that only came or only went are the other half of a hunk nearby.
func (c comparison) isMove(d lcs.Diff) bool {
	same := func(gone, come lcs.Diff) bool {
		return gone.ReplStart == gone.ReplEnd && come.Start == come.End &&
			slices.Equal(c.before[gone.Start:gone.End].tokens(), c.after[come.ReplStart:come.ReplEnd].tokens())
	}
	return slices.ContainsFunc(c.diffs, func(other lcs.Diff) bool {
		return other.Start <= d.End+nearby && d.Start <= other.End+nearby && (same(d, other) || same(other, d))
	})
}

// isRenaming reports whether one variable took a name that is new to the file.
func (c comparison) isRenaming(was, now []string) bool {
	if len(was) != len(now) {
		return false
	}
	var from, to string
	for i := range was {
		if was[i] == now[i] {
			continue
		}
		if from != "" && (was[i] != from || now[i] != to) || i > 0 && was[i-1] == "." {
			return false
		}
		from, to = was[i], now[i]
	}
	// A name that is written only once was not defined here.
	return isName(from) && isName(to) && c.before.uses(to) == 0 && c.after.uses(to) > 1
}
