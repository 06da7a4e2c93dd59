package roots

import (
	"cmp"
	"path/filepath"
	"regexp"
	"strings"
)

// pattern is a regular expression that must match a whole text.
// The zero pattern matches nothing.
type pattern struct {
	expression *regexp.Regexp
}

// compile leaves it to settings to refuse an expression that is not valid.
func compile(source string) pattern {
	expression, err := regexp.Compile(source)
	if err != nil {
		return pattern{}
	}
	expression.Longest()
	return pattern{expression}
}

// capture returns the first group that took something, or else all of text.
func (p pattern) capture(text string) (label string, ok bool) {
	if p.expression == nil {
		return "", false
	}
	groups := p.expression.FindStringSubmatch(text)
	if groups == nil || groups[0] != text {
		return "", false
	}
	return cmp.Or(cmp.Or(groups[1:]...), text), true
}

// folder is the folder that every matching path is in, as far as the pattern spells it out.
func (p pattern) folder() string {
	if p.expression == nil {
		return ""
	}
	prefix, _ := p.expression.LiteralPrefix()
	return prefix[:strings.LastIndexByte(prefix, '/')+1]
}

// below joins a path from the settings, with either kind of slash, to a folder.
func below(folder, path string) string {
	return filepath.Join(folder, filepath.FromSlash(strings.ReplaceAll(path, `\`, "/")))
}

// relative is the slashed path of what is below folder.
func relative(folder, path string) string {
	return strings.TrimPrefix(filepath.ToSlash(strings.TrimPrefix(path, folder)), "/")
}
