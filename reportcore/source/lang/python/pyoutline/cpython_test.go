//go:build e2e

package pyoutline

import (
	"encoding/json"
	"os"
	"os/exec"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/unicode/norm"
)

// sourceBudget keeps the test short where site-packages is huge.
const sourceBudget = 50 << 20

func TestAgreesWithCPython(t *testing.T) {
	python := exec.CommandContext(t.Context(), "python3", "testdata/ast_outline.py", strconv.Itoa(sourceBudget))
	var stderr strings.Builder
	python.Stderr = &stderr
	output, err := python.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := python.Start(); err != nil {
		t.Fatal(err)
	}
	var files, nodes, bytes int
	for decoder := json.NewDecoder(output); decoder.More(); files++ {
		var want struct {
			Path  string
			Nodes []*Node
		}
		if err := decoder.Decode(&want); err != nil {
			t.Fatal(err)
		}
		source, err := os.ReadFile(want.Path)
		if err != nil {
			t.Fatal(err)
		}
		bytes += len(source)
		got := Parse(string(source))
		nodes += normalize(got.Nodes)
		if got.OpenString {
			t.Errorf("%s: OpenString is set", want.Path)
		}
		if normalize(want.Nodes); !reflect.DeepEqual(want.Nodes, got.Nodes) {
			if diff := cmp.Diff(want.Nodes, got.Nodes, cmpopts.EquateEmpty()); diff != "" {
				t.Errorf("%s (-CPython +ours):\n%.2000s", want.Path, diff)
			}
		}
	}
	if err := python.Wait(); err != nil {
		t.Fatalf("%v\n%s", err, &stderr)
	}
	t.Logf("compared %d nodes in %d files, %d MB", nodes, files, bytes>>20)
	if files < 500 {
		t.Errorf("only %d files were compared", files)
	}
}

// normalize spells names as Python does, makes empty lists nil, and counts the nodes.
func normalize(nodes []*Node) int {
	count := len(nodes)
	for _, node := range nodes {
		node.Name, node.Value = norm.NFKC.String(node.Name), norm.NFKC.String(node.Value)
		if len(node.Bases) == 0 {
			node.Bases = nil
		}
		if len(node.Children) == 0 {
			node.Children = nil
		}
		count += normalize(node.Children)
	}
	return count
}
