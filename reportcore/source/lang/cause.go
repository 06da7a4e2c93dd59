package lang

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/cespare/xxhash/v2"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/source/lang/python"
	"pytest-report-lsp/reportcore/source/locate"
	"pytest-report-lsp/reportcore/system/plain"
)

var (
	errorType = plain.Regexp(`^[A-Za-z][\w.$]*:`)
	asserts   = plain.Regexp(`(?i)assert|\bexpect|\bwant|\bgot\b`)
	// framework matches the frames that a runner puts inside the project's own.
	framework = plain.Regexp(`node_modules|^internal/|^(?:java|jdk|sun|kotlin|junit)/|` +
		`^org/(?:junit|opentest4j|assertj|hamcrest|mockito|testng)/`)
	testFile = plain.Regexp(`(?i)test|spec`)
)

// CauseOf is why a test failed or, for a pass on a retry, why its attempt did. It goes by the message alone, so it
// is the same for any version of the source.
func CauseOf(c *result.Case) result.Cause {
	if c = c.Failed(); c == nil {
		return 0
	}
	const end, maxError = 4 << 10, 400
	message := c.Message
	if len(message) > 2*end { // The error is at one end or the other.
		message = message[:end] + "\n" + message[len(message)-end:]
	}
	message = result.Plain(message)
	language := printedBy(message)
	if python.Printed(message) {
		language = python.Language{}
	}
	gist := strings.TrimSpace(language.Gist(c, message))
	if gist == "" {
		return 0
	}
	gist = gist[:min(len(gist), maxError)]
	var place locate.Frame
	for _, frame := range slices.Backward(language.Frames(message)) {
		if !framework().MatchString(frame.Path) {
			place = frame
			break
		}
	}
	// Tests that make the same check can share a cause, so their own files are left out.
	file := path.Base(strings.ReplaceAll(place.Path, `\`, "/"))
	if testFile().MatchString(file) {
		file = ""
	}
	text := gist
	if language.Name() == "" { // Its gist is all of the message.
		text, _, _ = strings.Cut(gist, "\n")
	}
	kind := strings.Join(append(steadyWords(text), errorType().FindString(gist), file, place.Text), " ")
	if place.Text != "" || !asserts().MatchString(c.More().FailureType+" "+gist) {
		return result.NewCause(kind, 0, "", "")
	}
	var first, last string
	if values := valuesIn(gist); len(values) == 1 {
		last = values[0]
	} else if len(values) > 1 {
		first, last = values[0], values[len(values)-1]
	}
	// With no line to go by, only its values tell one assertion from another.
	return result.NewCause(kind, cmp.Or(place.Line, int(xxhash.Sum64String(first+" "+last))), first, last)
}

// valuesIn lists the numbers that stand alone in a text. A long one is an id or a time.
func valuesIn(text string) (values []string) {
	const longest = 5
	for word := range strings.FieldsFuncSeq(text, isBetweenWords) {
		if len(word) <= longest && strings.Trim(word, digits) == "" {
			values = append(values, word)
		}
	}
	return values
}

var dateNames = strings.Fields("Mon Tue Wed Thu Fri Sat Sun Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec")

// steadyWords leaves out what varies from run to run: paths, ids, numbers and the names in a date.
func steadyWords(text string) (words []string) {
	for field := range strings.FieldsSeq(text) {
		if strings.ContainsAny(field, `/\`) {
			continue
		}
		for name := range strings.FieldsFuncSeq(field, func(r rune) bool { return r != '-' && isBetweenWords(r) }) {
			if !strings.ContainsAny(name, digits) && !slices.Contains(dateNames, name) {
				words = slices.AppendSeq(words, strings.FieldsFuncSeq(name, isBetweenWords))
			}
		}
	}
	return words
}

const digits = "0123456789"

func isBetweenWords(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
