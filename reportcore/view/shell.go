package view

import (
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/source/lang/rerun"
)

// ShellCommand spells commands, a line each, for a shell that is in a folder:
// a POSIX shell or fish, or on Windows PowerShell.
func ShellCommand(from string, commands ...rerun.Command) string {
	spell := posixLine
	if runtime.GOOS == "windows" {
		spell = powerShellLine
	}
	var lines []string
	for _, command := range commands {
		folder := ""
		if command.Dir != from {
			folder, from = rerun.Path(from, command.Dir), command.Dir
		}
		program := string(command.Program)
		if filepath.IsAbs(program) {
			if program = rerun.Path(command.Dir, program); !strings.Contains(program, "/") {
				program = "./" + program
			}
		}
		lines = append(lines, spell(folder, command.Env, append([]string{program}, command.Args...)))
	}
	return strings.Join(lines, "\n")
}

// Argv is a command's words, for starting it with no shell. A program of the project is given by its whole path.
func Argv(command rerun.Command) []string {
	program := string(command.Program)
	if !filepath.IsAbs(program) && filepath.Base(program) != program {
		program = filepath.Join(command.Dir, program)
	}
	return append([]string{program}, command.Args...)
}

var posixBare = regexp.MustCompile(`^(-[\w-]+=)?[\w./-]+$`)

func posixLine(folder string, env, argv []string) string {
	var words []string
	if len(env) > 0 {
		words = append(words, "env")
	}
	for _, word := range slices.Concat(env, argv) {
		words = append(words, posixWord(word))
	}
	if folder != "" {
		words = slices.Insert(words, 0, "cd", posixWord(folder), "&&")
	}
	return strings.Join(words, " ")
}

func posixWord(word string) string {
	word = Name(word)
	if !strings.Contains(word, ":") && posixBare.MatchString(word) { // Most words are node ids, and patterns are slow.
		return word
	}
	// In fish a backslash escapes a quote or a backslash even inside quotes, so those go outside.
	var out strings.Builder
	for i := range len(word) {
		if c := word[i]; c == '\'' || c == '\\' && (i+1 == len(word) || word[i+1] == '\'' || word[i+1] == '\\') {
			out.WriteString(`'\` + string(c) + "'")
		} else {
			out.WriteByte(c)
		}
	}
	return "'" + out.String() + "'"
}

var (
	powerShellBare   = regexp.MustCompile(`^-{0,2}[a-z][a-z-]*$`)
	powerShellQuotes = strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛")
	beforeQuote      = regexp.MustCompile(`(\\+)("|$)`)
	// PowerShell counts quotes to tell whether a space is inside them, but not one that follows a backslash.
	escapeQuotes = strings.NewReplacer(`\"`, `\\"`, `"`, `""`)
)

func powerShellWord(word string) string { return "'" + powerShellQuotes.Replace(Name(word)) + "'" }

// mayBeBatchFile is true of a program whose words go through cmd.exe, which obeys those that are not in double quotes.
var mayBeBatchFile = regexp.MustCompile(`(?i)(^|[/\\])(mvn[wd]?|gradlew?|npx|p?npm|yarn)$|\.(bat|cmd)$`).MatchString

// powerShellLine works in every version. Those before 7.3 hand a word to the program with its double
// quotes unescaped, so such a word is escaped here, and later versions are asked to do as they did.
func powerShellLine(folder string, env, argv []string) string {
	var statements []string
	if folder != "" {
		statements = append(statements, "Set-Location -ErrorAction Stop -LiteralPath "+powerShellWord(folder))
	}
	for _, variable := range env {
		name, value, _ := strings.Cut(variable, "=")
		statements = append(statements, "$env:"+name+"="+powerShellWord(value))
	}
	words, legacy := slices.Clone(argv), false
	for i, word := range words {
		word = Name(word)
		obeyed := i > 0 && mayBeBatchFile(argv[0]) && strings.ContainsAny(word, "&|<>^")
		if obeyed || strings.Contains(word, `"`) || strings.HasSuffix(word, `\`) {
			word, legacy = `"`+escapeQuotes.Replace(beforeQuote.ReplaceAllString(word, "$1$1$2"))+`"`, true
		}
		if !powerShellBare.MatchString(word) {
			words[i] = powerShellWord(word)
		}
	}
	call := strings.Join(words, " ")
	if words[0] != argv[0] {
		call = "& " + call
	}
	if legacy {
		call = "& { $PSNativeCommandArgumentPassing='Legacy'; " + call + " }"
	}
	return strings.Join(append(statements, call), "; ")
}
