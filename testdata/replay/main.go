// Replay lives through the demo's eight builds again in a scratch folder, so that its history
// knows the edits between them. The reports are the recorded ones, with only their dates changed.
//
// Run it from the top of a clone. With -nvim it opens the result in Neovim.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"pytest-report-lsp/reportcore"
	"pytest-report-lsp/reportcore/system/clock"
	"pytest-report-lsp/reportcore/view"
	"pytest-report-lsp/reportcore/view/terminal"
)

const demo = "testdata/demo"

// pause parts an edit from a run, and one run from the next.
const pause = 150 * time.Millisecond

var startTime = regexp.MustCompile(`"start_time": [\d.]+`)

// edit was made just before a build. Builds count from 1.
type edit struct {
	Build               int
	Path, Before, After string
}

func main() {
	inNeovim := flag.Bool("nvim", false, "open the result in Neovim")
	flag.Parse()
	log.SetFlags(0)
	var edits []edit
	check(json.Unmarshal([]byte(read(demo+"-edits.json")), &edits))
	project, err := os.MkdirTemp("", "shop-")
	check(err)
	check(os.CopyFS(project, os.DirFS(demo)))
	check(os.RemoveAll(filepath.Join(project, "report", "archive")))
	for _, e := range edits {
		replace(filepath.Join(project, e.Path), e.After, e.Before)
	}
	archives, err := filepath.Glob(demo + "/report/archive/*.json")
	check(err)
	var shown *view.View
	for i, report := range append(archives, demo+"/report/output.json") {
		for _, e := range edits {
			if e.Build == i+1 {
				replace(filepath.Join(project, e.Path), e.Before, e.After)
			}
		}
		shown = record(project, report)
	}
	if *inNeovim {
		// Neovim runs -c before it starts a server for a file that -c opens.
		check(os.Setenv("DEMO", project))
		editor := exec.Command("nvim", "-u", "clients/neovim/demo.lua", "-c",
			"lua vim.lsp.config('pytest_report', { root_dir = vim.env.DEMO })",
			"-c", "cd $DEMO | edit shop/cart.py | call search('> FREE') | split tests/test_cart.py")
		editor.Stdin, editor.Stdout, editor.Stderr = os.Stdin, os.Stdout, os.Stderr
		check(editor.Run())
	}
	fmt.Printf("The demo was replayed in %s\n\n", project)
	check(os.Chdir(project))
	out := terminal.NewPrinter(os.Stdout)
	out.Status(shown, false)
	check(out.Flush())
	fmt.Print("\n`explain` says of the first failure:\n\n")
	out.Explain(shown, shown.Sections().Failing[0][:1])
	check(out.Flush())
}

// record writes a report as if its run were now, and loads the project as any command does.
func record(project, report string) *view.View {
	time.Sleep(pause)
	dated := startTime.ReplaceAllString(read(report),
		fmt.Sprintf(`"start_time": %.6f`, float64(clock.Now().UnixMicro())/1e6))
	time.Sleep(pause)
	check(os.WriteFile(filepath.Join(project, "report", "output.json"), []byte(dated), 0o600))
	workspace := reportcore.Open(reportcore.Config{Folders: []string{project}})
	loaded, err := workspace.Load(context.Background(), nil)
	check(errors.Join(err, workspace.Close()))
	time.Sleep(pause)
	return view.New(loaded)
}

func replace(path, old, with string) {
	check(os.WriteFile(path, []byte(strings.Replace(read(path), old, with, 1)), 0o600))
}

func read(path string) string {
	data, err := os.ReadFile(path)
	check(err)
	return string(data)
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
