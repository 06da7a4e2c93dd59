//go:build e2e

// Continuous testing, diagnosing and debugging from an editor, with the companion plugin.

package e2e

import (
	"strings"
	"testing"
)

const (
	cartTest    = "tests/test_cart.py"
	cartFailure = `def test_total\(\):.*test_total: .*assert 1 == 5`
)

// newCartUser has a green run behind them, on a Python that records what each test runs.
func newCartUser(t *testing.T) *user {
	u := newPluginUserOf(t, "testdata/cart")
	u.run(u.project+"/.venv/bin/pytest", "-q")
	return u
}

func TestNeovimWatchesDiagnosesAndDebugs(t *testing.T) {
	u := newCartUser(t)
	installPlugin(u)
	term := u.open("nvim", "-O", "cart.py", cartTest)
	term.see(`<2 passing>`)

	term.enter(":PytestReport watch")
	term.see("Waiting for a save")
	term.enter(":2s/+/-/ | write")
	term.see(cartFailure)
	term.see(`return price - tax +. .*began to fail`)
	term.see("1 unaffected")
	term.enter(":2s/-/+/ | write")
	term.seeNo("assert 1 == 5 ")
	term.see(`<1 passing.*>`)
	term.enter(":wincmd j | call jobstop(&channel) | bwipeout! | wincmd t")

	term.enter(":2s/+/-/ | write | PytestReport affected")
	term.see(cartFailure)
	term.enter(":wincmd l | call search('def test_total') | PytestReport diagnose")
	term.see(`cart.py:2`)
	term.see(`Process exited`)

	term.enter(":PytestReport rerun -- --pdb")
	term.see(`\(Pdb\)`)
	term.enter("p total(30, 12)")
	term.see(`\n18 *\n`)
}

func TestHelixWatchesDiagnosesAndDebugs(t *testing.T) {
	u := newCartUser(t)
	useHelix(u)
	term := u.open("hx", cartTest+":4", "cart.py:2", "--vsplit")
	term.see("return price")
	replace := func(from, to string) {
		term.enter("/price " + from)
		term.press(`\;`, "r", to)
		term.enter(":write")
		// Helix writes in the background, and takes the next key meanwhile.
		u.waitForFile("project/cart.py", "price "+to+" tax")
	}

	term.press("Space", "t", "w")
	term.seeInOtherPane("Waiting for a save")
	replace(`\+`, "-")
	term.see(cartFailure)
	term.see(`return price - tax .*began to fail`)
	replace("-", "+")
	term.seeNo("assert 1 == 5")
	term.seeInOtherPane("fixed test")
	term.tmux("kill-pane", "-t", ":.+")

	replace(`\+`, "-")
	term.press("Space", "t", "a")
	term.seeAndClose("1 failed in")
	term.press("C-w", "w")
	term.enter(":4")
	term.press("Space", "t", "y")
	term.see(`cart.py:2`)
	term.seeAndClose("To see it again")

	term.press("Space", "t", "p")
	term.see(`\(Pdb\)`)
	term.enter("p total(30, 12)")
	term.see(`\n18 *\n`)
}

func (term terminal) seeInOtherPane(text string) {
	term.t.Helper()
	if !eventually(func() bool { return strings.Contains(term.tmux("capture-pane", "-p", "-t", ":.+"), text) }) {
		term.t.Fatalf("no %q in the other pane:\n%s", text, term.tmux("capture-pane", "-p", "-t", ":.+"))
	}
}
