package witness

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"pytest-report-lsp/reportcore/system/plain"
)

// Variables are a run's environment variables, by name. A value can be a secret, so only a switch is kept as it is.
type Variables map[string]string

// These stand for the other values.
const (
	notRead = "?" // by the project, as far as was known then
	notKept = "#" // with one byte after it, to tell one word from another
)

var (
	// ofTheSession are set by the system, the terminal or the tools, and differ from one terminal to the next.
	ofTheSession = plain.Regexp(`^(PATH|HOME|USER(NAME)?|LOGNAME|(OLD)?PWD|SHELL|SHLVL|HOSTNAME|TE?MP(DIR)?|` +
		`(COLOR)?TERM|COLUMNS|LINES|DISPLAY|EDITOR|VISUAL|PAGER|` +
		`(TERM|VIRTUAL|CONDA|XDG|SSH|GIT|TMUX|VSCODE|NVIM|PYTEST|TOX|NOX)(_.*)?)$`)
	isSwitch = plain.Regexp(`(?i)^(\d?|true|false|yes|no|on|off)$`)
	// leadingWord is a whole value such as postgres, or a URL's scheme. Ports, seeds, paths and tokens have none:
	// they often differ in every run, so only whether they are set counts.
	leadingWord = plain.Regexp(`^[A-Za-z][A-Za-z_./-]{0,40}$|^[a-z+]+:`)
)

// alwaysRead are read by the libraries that most projects use.
var alwaysRead = []string{"TZ", "PYTHONWARNINGS", "PYTHONOPTIMIZE", "DJANGO_SETTINGS_MODULE", "NODE_ENV", "GOFLAGS"}

// VariablesOf takes an environment as NAME=value, and the sorted names that the project may read.
func VariablesOf(environment, read []string) Variables {
	variables := Variables{}
	for _, variable := range environment {
		name, value, _ := strings.Cut(variable, "=")
		switch _, isRead := slices.BinarySearch(read, name); {
		case ofTheSession().MatchString(name):
		case !isRead && !slices.Contains(alwaysRead, name):
			variables[name] = notRead
		case isSwitch().MatchString(value):
			variables[name] = value
		default:
			variables[name] = fmt.Sprintf("%s%02x", notKept, byte(xxhash.Sum64String(leadingWord().FindString(value))))
		}
	}
	return variables
}

// Digest covers those that the project may read.
func (v Variables) Digest() (digest uint64) {
	for name, value := range v {
		if value != notRead {
			digest += xxhash.Sum64String(name + "=" + value)
		}
	}
	return digest
}

// Split gives those that the project may read, sorted: the switches as NAME=value, and the names of the others.
func (v Variables) Split() (switches, others []string) {
	for _, name := range slices.Sorted(maps.Keys(v)) {
		if strings.HasPrefix(v[name], notKept) {
			others = append(others, name)
		} else if v[name] != notRead {
			switches = append(switches, name+"="+v[name])
		}
	}
	return switches, others
}

// Differences lists, sorted, the names that two runs are known to have had otherwise.
func (v Variables) Differences(other Variables) (names []string) {
	both := Variables{}
	maps.Copy(both, v)
	maps.Copy(both, other)
	for _, name := range slices.Sorted(maps.Keys(both)) {
		mine, isMine := v[name]
		if theirs, isTheirs := other[name]; (mine != theirs || isMine != isTheirs) &&
			mine != notRead && theirs != notRead {
			names = append(names, name)
		}
	}
	return names
}
