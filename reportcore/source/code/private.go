package code

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// settingsExtensions are those of files that often hold a password, whatever their name.
var settingsExtensions = []string{".toml", ".ini", ".cfg", ".conf", ".properties", ".yaml", ".yml", ".env"}

// buildSettings are the settings files that only say how to build and test.
var buildSettings = strings.Fields(`pyproject.toml setup.cfg tox.ini tox.toml pytest.ini pytest.toml mypy.ini ruff.toml
	pytest-report-lsp.toml cargo.toml rust-toolchain.toml nextest.toml junit-platform.properties libs.versions.toml
	pnpm-workspace.yaml`)

// secretWords are looked for in a path as wordsOf gives it. "key" and "token" alone are too common in programs.
var secretWords = func() []string {
	words := []string{"secret", "credential", " cred ", " creds ", " passwd ", "kubeconfig"}
	for _, kind := range []string{"private", "api", "access", "signing", "ssh"} {
		words = append(words, kind+" key ", kind+" keys ", kind+"key ", kind+"keys ")
	}
	return append(words, " id rsa ", " id dsa ", " id ecdsa ", " id ed ")
}()

var keyHeader = regexp.MustCompile(`-----BEGIN [A-Z0-9 ]+-----`)

// hasPrivateName reports whether a path within the project suggests that the file holds a secret.
func hasPrivateName(file string) bool {
	name := strings.ToLower(path.Base(file))
	if strings.Contains("/"+file, "/.") ||
		slices.Contains(settingsExtensions, path.Ext(name)) && !slices.Contains(buildSettings, name) {
		return true
	}
	words := wordsOf(file)
	return slices.ContainsFunc(secretWords, func(word string) bool { return strings.Contains(words, word) })
}

// wordsOf turns "src/AWSCreds.ts" into " src aws creds ts ".
func wordsOf(file string) string {
	letters := []rune(" " + file + " ")
	words := make([]rune, 0, 2*len(letters))
	for i, letter := range letters {
		if unicode.IsUpper(letter) && unicode.IsLetter(letters[i-1]) &&
			(unicode.IsLower(letters[i-1]) || unicode.IsLower(letters[i+1])) {
			words = append(words, ' ')
		}
		if !unicode.IsLetter(letter) {
			letter = ' '
		}
		words = append(words, unicode.ToLower(letter))
	}
	return string(words)
}
