package clients

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const python = "[[language]]\nname = \"python\"\n"

func TestHelixSetupFitsEveryForm(t *testing.T) {
	defaults, own := []any{"ty", "ruff", "jedi", "pylsp", "pytest-report"}, []any{"pyright", "pytest-report"}
	for name, test := range map[string]struct {
		text   string
		want   []any
		inline bool
	}{
		"no file":        {text: "", want: defaults},
		"no list":        {text: python + "auto-format = true # mine", want: defaults},
		"other language": {text: "[[language]]\nname = \"lua\"\nlanguage-servers = [\"x\"]\n" + python + `language-servers = ["pyright"]`, want: own},
		"features": {
			text: python + `language-servers = [{ name = "ruff", only-features = ["format"] }]`,
			want: []any{map[string]any{"name": "ruff", "only-features": []any{"format"}}, "pytest-report"},
		},
		"comments":       {text: python + "language-servers = [\r\n  \"pyright\", # a ]\r\n] # b\r\n", want: own},
		"empty list":     {text: python + "language-servers = []\n", want: []any{"pytest-report"}},
		"two entries":    {text: python + "language-servers = []\n" + python + "language-servers = ['pyright']", want: own},
		"only defined":   {text: "[language-server.pytest-report]\ncommand = \"/mine\"\n", want: defaults},
		"dotted keys":    {text: "language-server.pyright.command = \"p\"\n", want: defaults},
		"already set up": {text: helixLanguages, want: defaults},
		"inline servers": {text: "language-server = { pyright = { command = \"p\" } } # mine\n", want: defaults, inline: true},
		"inline list":    {text: "language = [\n  { name = \"python\", language-servers = [\"pyright\"] }, # mine\n]\n", want: own, inline: true},
	} {
		t.Run(name, func(t *testing.T) {
			check := func(text string) {
				t.Helper()
				file, err := parseHelixFile(text)
				if err != nil || !file.defined() || len(file.unserved()) > 0 {
					t.Fatalf("%v in:\n%s", err, text)
				}
				if diff := cmp.Diff(test.want, file.list("python").Servers); diff != "" {
					t.Error(diff)
				}
			}
			useHelixLanguages(t, test.text)
			if addition, err := Setup("helix"); !test.inline {
				check(test.text + addition)
			} else if addition != "" || err == nil || !strings.Contains(err.Error(), "--write") {
				t.Errorf("printed %q, %v", addition, err)
			}

			if _, err := WriteHelix(); err != nil {
				t.Fatal(err)
			}
			written := read(t, helixUserPath())
			check(written)
			rest := written
			for _, character := range strings.ReplaceAll(test.text, "\r", "") {
				var kept bool
				if _, rest, kept = strings.Cut(rest, string(character)); !kept {
					t.Fatalf("some of the user's text is lost:\n%s", written)
				}
			}
			if done, err := WriteHelix(); err != nil || read(t, helixUserPath()) != written {
				t.Errorf("a second run changed the file: %s %v", done, err)
			}
		})
	}
}

func TestHelixSetupLeavesABrokenFile(t *testing.T) {
	useHelixLanguages(t, "[[language")
	if _, err := Setup("helix"); err == nil || !strings.Contains(err.Error(), "languages.toml") {
		t.Errorf("got %v", err)
	}
	if _, err := WriteHelix(); err == nil || read(t, helixUserPath()) != "[[language" {
		t.Errorf("got %v", err)
	}
}

func TestHelixSetupWritesThroughALink(t *testing.T) {
	useHelixLanguages(t, "# mine\n")
	target := filepath.Join(t.TempDir(), "dotfile")
	if os.Rename(helixUserPath(), target) != nil || os.Symlink(target, helixUserPath()) != nil {
		t.Skip("no links here")
	}
	if _, err := WriteHelix(); err != nil || !strings.Contains(read(t, target), helixCommand) {
		t.Errorf("%v, and the target holds %q", err, read(t, target))
	}
}
