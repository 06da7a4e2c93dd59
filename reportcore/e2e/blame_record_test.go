//go:build e2e && unix

package e2e

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const recordedShop = `def price(n):
    if n < 0:
        return "never"

    return n * 2


def tax():
    return 1


def unused():
    return 7
`

const recordedTests = `import os, pytest, shop

@pytest.mark.parametrize("n", [1, 2, 3])
def test_price(n): assert shop.price(n) == n * 2

def test_tax(): assert shop.tax() == 1

def test_weather(): assert not os.path.exists(os.getcwd() + "-rain")
`

func TestEachFailureIsBlamedOnWhatItRan(t *testing.T) {
	p := newTraps(t)
	p.dir = tempDir(t)
	commit := func() string {
		git := exec.CommandContext(t.Context(), "sh", "-c", "git init -q && git add *.py && "+
			"git -c user.name=a -c user.email=a@example.com commit -qm a && git rev-parse --short=10 HEAD")
		git.Dir = p.dir
		out, err := git.Output()
		must(t, err)
		return strings.TrimSpace(string(out))
	}
	expect := func(text string, patterns ...string) {
		t.Helper()
		for _, pattern := range patterns {
			if len(regexp.MustCompile(pattern).FindAllString(text, -1)) != 1 {
				t.Errorf("%q should be there once:\n%s", pattern, text)
			}
		}
	}
	writeFiles(t, p.dir, "shop.py", recordedShop, "test_shop.py", recordedTests)
	passed := commit()
	p.pytest(0)
	edits := strings.NewReplacer("never", "ever", "n * 2", "n * 3", "return 1", "return 2", "return 7", "return 8")
	writeFiles(t, p.dir, "shop.py", edits.Replace(recordedShop), "../"+filepath.Base(p.dir)+"-rain", "")
	failed := commit()
	p.pytest(1, "--tb=no")
	expect(p.command("status"), `2 suspect changes\n  shop.py:5 +3 tests began.*\n  shop.py:9 +1 test began`,
		`test_weather.*it ran none of the changes`)
	expect(p.command("explain", "test_price"), `\+    return n \* 3`,
		`Suspect change: shop.py:5 \(the test ran it\)`, `last passed: shop.py:3\n`, `Frames:`, `assert 9 == `)
	expect(p.command("explain", "test_tax"), "passed on commit "+passed+" and began to fail on "+failed,
		`Frames:\s+- test_shop.py:6`)
}
