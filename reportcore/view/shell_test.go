//go:build e2e && unix

package view

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestWordsThroughPowerShell(t *testing.T) {
	words := []string{`a["b"]`, `a["b c"]`, `a b"`, `\"`, `a\\" b`, `a b\`, "it's ‘x’", "$(echo x) `n $HOME; &", "--", "-Dtest=a.b", "é 語"}
	var script, want string
	for _, passing := range []string{"Legacy", "Standard"} {
		script += "$PSNativeCommandArgumentPassing='" + passing + "'\n"
		for _, word := range words {
			script, want = script+powerShellLine("", nil, []string{"/usr/bin/printf", "<%s>", word, "end"})+"\n", want+"<"+word+"><end>"
		}
	}
	// A program with a batch file's name is given a word in double quotes, and still reads it as it was.
	wrapper := filepath.Join(t.TempDir(), "gradlew")
	if err := os.Symlink("/usr/bin/printf", wrapper); err != nil {
		t.Fatal(err)
	}
	line := powerShellLine("", nil, []string{wrapper, "%s.", "reads&writes"})
	if script, want = script+line, want+"reads&writes."; !strings.Contains(line, `'"reads&writes"'`) {
		t.Errorf("cmd.exe would obey %s", line)
	}
	path := filepath.Join(t.TempDir(), "script.ps1")
	if err := os.WriteFile(path, []byte(script), 0o600); err != nil {
		t.Fatal(err)
	}
	shell := exec.Command("pwsh", "-NoProfile", "-File", path)
	shell.Env = append(os.Environ(), "POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off")
	if got, err := shell.CombinedOutput(); err != nil || strings.TrimSpace(string(got)) != want {
		t.Errorf("%v\n got %s\nwant %s", err, got, want)
	}
}
