package lang

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/source/lang/python"
	"pytest-report-lsp/reportcore/source/locate"
	"pytest-report-lsp/reportcore/system/plain"
)

var (
	// varying matches paths, ids, numbers and the names in a date.
	varying = plain.Regexp(`\S*[/\\]\S*|[\w-]*\d[\w-]*|` +
		`\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun|Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)\b`)
	errorType = plain.Regexp(`^[A-Za-z][\w.$]*:`)
	word      = plain.Regexp(`[\pL_]+`)
	value     = plain.Regexp(`\b\d{1,5}\b`) // A longer number is an id or a time.
	asserts   = plain.Regexp(`(?i)assert|\bexpect|\bwant|\bgot\b`)
	// framework matches the frames that a runner puts inside the project's own.
	framework = plain.Regexp(`node_modules|^internal/|^(?:java|jdk|sun|kotlin|junit)/|` +
		`^org/(?:junit|opentest4j|assertj|hamcrest|mockito|testng)/`)
	testFile = plain.Regexp(`(?i)test|spec`)
)

// CauseOf is why a test failed or, for a pass on a retry, why its attempt did. It goes by the message alone, so it
// is the same for any version of the source.
func CauseOf(c *result.Case) result.Cause {
	if !c.Status.Failing() {
		if c.Extra == nil || c.Extra.Attempt == nil {
			return 0
		}
		c = c.Extra.Attempt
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
	words := word().FindAllString(varying().ReplaceAllString(text, " "), -1)
	kind := strings.Join(append(words, errorType().FindString(gist), file, place.Text), " ")
	if place.Text != "" || !asserts().MatchString(c.More().FailureType+" "+gist) {
		return result.NewCause(kind, 0, "", "")
	}
	var first, last string
	if values := value().FindAllString(gist, -1); len(values) == 1 {
		last = values[0]
	} else if len(values) > 1 {
		first, last = values[0], values[len(values)-1]
	}
	// With no line to go by, only its values tell one assertion from another.
	return result.NewCause(kind, cmp.Or(place.Line, int(xxhash.Sum64String(first+" "+last))), first, last)
}
