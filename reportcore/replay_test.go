package reportcore

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestTheDemoIsReplayedWithItsEdit(t *testing.T) {
	command := exec.CommandContext(t.Context(), "go", "run", "./testdata/replay")
	command.Dir, command.Env = "..", append(os.Environ(), "TMPDIR="+t.TempDir(), "XDG_STATE_HOME="+t.TempDir())
	out, err := command.CombinedOutput()
	if err != nil || !strings.Contains(string(out), "Changes since it last passed: shop/cart.py:37") {
		t.Errorf("%v\n%s", err, out)
	}
}
