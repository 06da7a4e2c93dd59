//go:build e2e

package e2e

import (
	"regexp"
	"strings"
	"testing"
)

// terminal is an editor in a tmux server of its own.
type terminal struct{ *user }

func (u *user) open(command ...string) terminal {
	u.t.Helper()
	term := terminal{u}
	term.tmux(append([]string{"new-session", "-d", "-x", "170", "-y", "50", "env", "--"}, command...)...)
	u.t.Cleanup(func() { _ = u.command("tmux", "-S", u.home+"/tmux", "kill-server").Run() })
	return term
}

func (term terminal) tmux(arguments ...string) string {
	term.t.Helper()
	return term.run("tmux", append([]string{"-u", "-S", term.home + "/tmux", "-f", "/dev/null"}, arguments...)...)
}

func (term terminal) screen() string {
	term.t.Helper()
	return term.tmux("capture-pane", "-p")
}

// press sends keys by their tmux names.
func (term terminal) press(keys ...string) {
	term.t.Helper()
	for _, key := range keys {
		term.tmux("send-keys", key)
	}
}

// enter types a line.
func (term terminal) enter(line string) {
	term.t.Helper()
	term.tmux("send-keys", "-l", line)
	term.press("Enter")
}

// see waits for a pattern on the screen, and returns its groups.
func (term terminal) see(pattern string) []string {
	term.t.Helper()
	var groups []string
	wanted := regexp.MustCompile(pattern)
	if !eventually(func() bool {
		groups = wanted.FindStringSubmatch(term.screen())
		return groups != nil
	}) {
		term.t.Fatalf("no %q on the screen:\n%s", pattern, term.screen())
	}
	if testing.Verbose() {
		term.t.Logf("%s\n%s", pattern, term.screen())
	}
	return groups
}

// seeNo waits for a text to leave the screen.
func (term terminal) seeNo(text string) {
	term.t.Helper()
	if !eventually(func() bool { return !strings.Contains(term.screen(), text) }) {
		term.t.Fatalf("%q is still on the screen:\n%s", text, term.screen())
	}
}

// seeAndClose waits for a popup's text, and closes it. A key that came too soon after Escape would be read as Alt.
func (term terminal) seeAndClose(text string) {
	term.t.Helper()
	term.see(regexp.QuoteMeta(text))
	term.press("Escape")
	term.seeNo(text)
}

// unusedImport gives the second server, ruff, something to say.
const unusedImport, ruffsWarning = "\n\nimport sys\n", "imported but unused"

// followRuns is the main job: with the test's file open, and the other server's
// diagnostic showing, a failure appears on its def, clears and returns as flaky.
func (term terminal) followRuns() {
	term.t.Helper()
	term.see(ruffsWarning)
	term.pytest(1)
	term.see(`def test_price\(\):.*test_price: assert 1 == 7`)
	term.pytest(7)
	term.seeNo("assert 1 == 7")
	term.pytest(2)
	term.see(`def test_price\(\):.*\[flaky · 33%\] test_price: assert 2 == 7`)
	term.see(ruffsWarning)
}
