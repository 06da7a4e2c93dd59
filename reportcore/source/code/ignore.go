package code

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"gopkg.in/ini.v1"

	"pytest-report-lsp/reportcore/system/disk"
)

// rule is one line of an ignore file.
type rule struct {
	glob string
	// prefix is the ignore file's folder within the project: empty, or ending in a slash.
	prefix string
	// Whatever the glob matches begins with head and ends with tail, which is much quicker to test.
	head, tail                     string
	anchored, foldersOnly, negated bool
}

// ignoreRules holds rules in rising order of priority.
type ignoreRules []rule

// Git's patterns have no {a,b}, and its final ** matches only what is inside a folder.
var toGlob = strings.NewReplacer(`\{`, `\{`, `\}`, `\}`, "{", `\{`, "}", `\}`, "/**\n", "/**/*", "\n", "")

// with returns the rules, followed by those of an ignore file.
func (rules ignoreRules) with(file, prefix string) ignoreRules {
	data, _, err := disk.Read(file, disk.MaxSource)
	if err != nil {
		return rules
	}
	rules = slices.Clip(rules)
	for line := range strings.Lines(strings.TrimPrefix(string(data), "\ufeff")) {
		pattern := strings.TrimRight(line, " \r\n")
		if pattern == "" || pattern[0] == '#' {
			continue
		}
		if strings.HasPrefix(line[len(pattern)-1:], `\ `) {
			pattern += " "
		}
		r := rule{prefix: prefix}
		pattern, r.negated = strings.CutPrefix(pattern, "!")
		pattern, r.foldersOnly = strings.CutSuffix(pattern, "/")
		r.anchored = strings.Contains(pattern, "/")
		r.glob = strings.TrimPrefix(toGlob.Replace(pattern+"\n"), "/")
		r.head = r.glob[:strings.IndexAny(r.glob+"*", `*?[\`)]
		r.tail = r.glob[strings.LastIndexAny(r.glob, `*?]\/`)+1:]
		if doublestar.ValidatePattern(r.glob) {
			rules = append(rules, r)
		}
	}
	return rules
}

// ignores takes a path within the project, in a folder that is not ignored.
func (rules ignoreRules) ignores(path string, isFolder bool) bool {
	name := path[strings.LastIndexByte(path, '/')+1:]
	for i := len(rules) - 1; i >= 0; i-- {
		r, subject := &rules[i], name
		if r.anchored {
			subject = path[len(r.prefix):]
		}
		if (isFolder || !r.foldersOnly) && strings.HasPrefix(subject, r.head) && strings.HasSuffix(subject, r.tail) &&
			doublestar.MatchUnvalidated(r.glob, subject) {
			return !r.negated
		}
	}
	return false
}

// globalRules reads the user's own excludes file.
func globalRules() ignoreRules {
	home, err := os.UserHomeDir()
	if err != nil {
		return nil
	}
	folder := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git")
	file := cmp.Or(excludesFile(filepath.Join(home, ".gitconfig")), excludesFile(filepath.Join(folder, "config")), filepath.Join(folder, "ignore"))
	if rest, found := strings.CutPrefix(file, "~/"); found {
		file = filepath.Join(home, rest)
	}
	return ignoreRules{}.with(file, "")
}

// excludesFile returns core.excludesFile from one of git's settings files.
func excludesFile(config string) string {
	data, _, err := disk.Read(config, disk.MaxSource)
	if err != nil {
		return ""
	}
	settings, err := ini.LoadSources(ini.LoadOptions{Insensitive: true, SkipUnrecognizableLines: true}, data)
	if err != nil {
		return ""
	}
	return settings.Section("core").Key("excludesfile").Value()
}

// checkoutRules are those that a checkout starts with. It takes none from a checkout around it.
func checkoutRules(global ignoreRules, checkout, prefix string) ignoreRules {
	rules := slices.Clone(global)
	for i := range rules {
		rules[i].prefix = prefix
	}
	git, _ := gitFolder(checkout)
	return rules.with(filepath.Join(git, "info", "exclude"), prefix)
}
