package layout

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"pytest-report-lsp/reportcore/system/disk"
	"pytest-report-lsp/reportcore/system/plain"
)

const (
	// shortHash is the fewest digits that name a commit.
	shortHash = 7
	// repeatMark parts a lasting name from the count that tells it from the same name in the same build.
	repeatMark = " ##"
)

func wordsOf(name string) []string {
	return strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func isNumber(word string) bool { return strings.Trim(word, "0123456789") == "" }

// isHash tells a commit's hash from a number, and from a word such as "defaced".
func isHash(word string) bool {
	return len(word) >= shortHash && strings.Trim(word, "0123456789abcdef") == "" &&
		strings.ContainsAny(word, "0123456789") && (!isNumber(word) || len(word) == 40)
}

// isTemporary reports whether a name ends in a random number that could be taken for seconds since 1970.
func isTemporary(name string) bool {
	stem := strings.TrimRight(name, "0123456789")
	return len(name)-len(stem) == 10 && stem != ""
}

// CommitOf is the start of the one commit's hash that a build's name holds, or empty.
func CommitOf(build string) string {
	hashes := slices.DeleteFunc(wordsOf(build), func(word string) bool { return !isHash(word) })
	if len(hashes) != 1 {
		return ""
	}
	return hashes[0][:shortHash]
}

// dayFirst is a date that does not sort by its numbers.
var dayFirst = plain.Regexp(`\b\d\d?[-_.]\d\d?[-_.]20\d\d\b`)

// numberOf is a build's name without its hashes. It is empty if that leaves no number to go by.
func numberOf(build string) string {
	name := strings.Join(slices.DeleteFunc(wordsOf(build), isHash), "-")
	if !strings.ContainsAny(name, "0123456789") || dayFirst().MatchString(name) {
		return ""
	}
	return name
}

// AreBuilds tells the children of a folder of builds from the shards and environments of one build. Most of them have
// a number or a hash, and none is named like a part of the paths of a run's own reports.
func AreBuilds(children, reports []string) bool {
	stem := func(name string) string { return strings.TrimSuffix(strings.TrimSuffix(name, ".zip"), ".xml") }
	parts, numbered := map[string]bool{}, 0
	for _, report := range reports {
		for part := range strings.SplitSeq(filepath.ToSlash(report), "/") {
			parts[stem(part)] = true
		}
	}
	for _, child := range children {
		if parts[stem(child)] && strings.ContainsAny(child, "0123456789") || shardNumber().MatchString(child) {
			return false
		} else if strings.ContainsAny(child, "0123456789") {
			numbered++
		}
	}
	return len(children) == 0 || 2*numbered > len(children)
}

// ShapeOf is a name without its numbers and hashes, which the builds of one pipeline share.
func ShapeOf(name string) string {
	words := slices.DeleteFunc(wordsOf(name), isHash)
	return strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return -1
		}
		return r
	}, strings.Join(words, ""))
}

// BuildIn finds the folder or zip on a file's path that is named by a date, and so is a build. Any other number, as in
// build64 or run-2, proves nothing. pattern is that path with a * for the date, and parent is where the build's name
// starts. All are empty for a file in no build. The part of the path that folder shares is not looked at.
func BuildIn(folder, file string) (parent, build, pattern string) {
	const separator = string(filepath.Separator)
	for !disk.Within(folder, file) && folder != filepath.Dir(folder) {
		folder = filepath.Dir(folder)
	}
	folder = strings.TrimSuffix(folder, separator)
	below := strings.TrimPrefix(strings.TrimPrefix(filepath.Dir(file), folder), separator)
	if !strings.ContainsAny(below, "0123456789") {
		return "", "", ""
	}
	path, general := folder, folder
	for name := range strings.SplitSeq(below, separator) {
		above := path
		path += separator + name
		name = strings.TrimSuffix(name, ".zip")
		lasting := name
		for _, word := range wordsOf(name) {
			if isHash(word) {
				lasting = strings.Replace(lasting, word, "", 1)
			}
		}
		lasting = strings.TrimRight(lasting, "-_. ")
		wild := LastingName("", lasting)
		if wild == lasting || isTemporary(name) {
			general += separator + name
			continue
		}
		general += separator + wild
		if parent == "" {
			parent = above
		}
		build, pattern = path, general
	}
	return parent, build, pattern
}

// NameInBuild is the lasting name of a file, given the rest of its path below its build.
// It is the same whether the build and its artifacts are zips or folders.
func NameInBuild(pattern, build, rest string) string {
	// A zip is often made of the build's folder, and an artifact is often named after the build's number or commit.
	rest = strings.TrimPrefix(strings.ReplaceAll(filepath.ToSlash(rest), ".zip/", "/"), "/"+build+"/")
	const longNumber = 5
	for _, word := range wordsOf(build) {
		if isHash(word) || isNumber(word) && len(word) >= longNumber {
			rest = strings.ReplaceAll(rest, word, "*")
		}
	}
	return LastingName(pattern, filepath.Join(pattern, rest))
}

// Repeated is the lasting name of the nth file of one build that would have the same, as time-stamped ones do.
func Repeated(name string, n int) string { return name + repeatMark + strconv.Itoa(n) }

// IsOfBuilds reports whether a lasting name is that of a file in the builds with a pattern.
func IsOfBuilds(pattern, name string) bool {
	return disk.Within(pattern, name) || strings.HasPrefix(name, pattern+repeatMark)
}
