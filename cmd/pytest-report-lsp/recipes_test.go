//go:build e2e

package main

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"
)

// standIns take the place of the programs that a recipe runs, other than this one.
var standIns = map[string]string{
	"pip":    "",
	"pytest": `report=${1#--junitxml=}; mkdir -p "$(dirname "$report")"; cp "$FORGE/next.xml" "$report"; exit "$STATUS"`,
	// As GitHub does, it takes a pull request's branch to be the one that it comes from.
	"gh": `action=$2 id=$3 filter=true limit=20
while [ $# -gt 0 ]; do
  case $1 in
    --branch | --event | --status | --workflow) filter="$filter and .${1#--} == \"$2\"" ;;
    --limit) limit=$2 ;; --json) fields=$2 ;; --jq) program=$2 ;; --pattern) pattern=$2 ;; --dir) to=$2 ;;
    --*) exit 64 ;;
  esac
  shift
done
if [ "$action" = list ]; then
  jq -rs "map(select($filter)) | sort_by(-.number)[:$limit] | map({$fields}) | $program" "$FORGE"/runs/*
else
  ls -d "$FORGE/artifacts/$id"/$pattern && mkdir -p "$to" && cp -r "$FORGE/artifacts/$id"/$pattern "$to" &&
    echo "Downloaded $id"
fi`,
}

// pipeline is one run of a recipe. A number that has run before is a retry.
type pipeline struct {
	number    int
	source    string // "main", "request", or "fork" for a request from a fork's branch named main
	faults    faults
	cancelled string // a version of Python whose job writes nothing, or "all"
	crashes   bool   // the runner fails, though no test does
	passes    bool
}

// forge keeps what a CI service does between jobs.
type forge struct {
	*site
	jobs     int
	attempts map[int]int // of each pipeline
	log      string
}

func newForge(t *testing.T) *forge {
	f := &forge{site: newSite(t), attempts: map[int]int{}}
	for name, script := range standIns {
		f.write("bin/"+name, "#!/bin/bash\n"+script+"\n")
		f.must(os.Chmod(filepath.Join(f.folder, "bin", name), 0o700))
	}
	return f
}

// recipe reads the YAML under a heading of the manual.
func (f *forge) recipe(heading string, into any) {
	manual, err := os.ReadFile("../../docs/ci.md")
	f.must(err)
	block := regexp.MustCompile("(?s)## " + heading + "\n.*?```yaml\n(.*?)```").FindSubmatch(manual)
	f.must(yaml.Unmarshal(block[1], into))
}

// job is a fresh checkout on a fresh machine.
type job struct {
	*forge
	dir       string
	variables map[string]string
}

func (f *forge) newJob(p pipeline, python string, variables map[string]string) job {
	f.jobs++
	j := job{f, fmt.Sprint("jobs/", f.jobs), maps.Clone(variables)}
	f.write(j.dir+"/pytest.ini", "")
	f.write(j.dir+"/test_shop.py", f.source())
	report := f.report(python, f.tests, p.faults)
	f.write("next.xml", report)
	j.variables["STATUS"] = map[bool]string{true: "1", false: "0"}[p.crashes || strings.Contains(report, "<failure")]
	return j
}

func (j job) shell(script string) bool {
	command := exec.CommandContext(j.Context(), "bash", "-ec", script)
	command.Dir = filepath.Join(j.folder, j.dir)
	command.Env = append(privateEnvironment(command.Dir+"-home"), "FORGE="+j.folder,
		"PATH="+filepath.Join(j.folder, "bin")+":"+os.Getenv("PATH"))
	for name, value := range j.variables {
		command.Env = append(command.Env, name+"="+value)
	}
	output, err := command.CombinedOutput()
	j.log += "$ " + script + "\n" + string(output)
	return err == nil
}

const restoreCache = `cp -r "$FORGE/cache$CI_PROJECT_ID"/* . || true`

func (j job) saveCache(path string) {
	j.shell(`cache=$FORGE/cache$CI_PROJECT_ID; rm -rf "$cache"; mkdir "$cache"; cp -r ` + path + ` "$cache"`)
}

func (p pipeline) commit() string { return fmt.Sprintf("%07x%033x", 0xabc0000+p.number, 0xabc) }

func (p pipeline) cancels(python string) bool { return p.cancelled == python || p.cancelled == "all" }

// github reports whether the required check passes.
func (f *forge) github(p pipeline) bool {
	var workflow struct {
		Name string
		Jobs map[string]struct {
			If       string
			Env      map[string]string
			Strategy struct{ Matrix struct{ Python []string } }
			Steps    []struct {
				Run, Uses, If string
				With          map[string]string
			}
		}
	}
	f.recipe("GitHub Actions", &workflow)
	id, result := fmt.Sprint(90000+p.number), "success"
	f.attempts[p.number]++
	record := func(status string) {
		f.write("runs/"+id, fmt.Sprintf(
			`{"number":%d,"attempt":%d,"databaseId":%s,"headSha":%q,"workflow":%q,"status":%q,"branch":%q,"event":%q}`,
			p.number, f.attempts[p.number], id, p.commit(), workflow.Name, status,
			map[bool]string{true: "topic", false: "main"}[p.source == "request"],
			map[bool]string{true: "push", false: "pull_request"}[p.source == "main"]))
	}
	run := func(name, python string) bool {
		fill := strings.NewReplacer("${{ matrix.python }}", python, "${{ needs.test.result }}", result).Replace
		j, ok := f.newJob(p, python, map[string]string{"GITHUB_WORKFLOW": workflow.Name}), true
		j.variables["GITHUB_STEP_SUMMARY"], j.variables["ARTIFACTS"] = "../summary", f.folder+"/artifacts/"+id
		j.variables["RUNNER_TEMP"] = f.TempDir()
		cached := ""
		for name, value := range workflow.Jobs[name].Env {
			j.variables[name] = fill(value)
		}
		for _, step := range workflow.Jobs[name].Steps {
			script, with := step.Run, step.With
			if artifact := `"$ARTIFACTS"/` + fill(with["name"]); strings.Contains(step.Uses, "/upload-artifact") {
				script = fmt.Sprintf("%s || test ! -e %s; mkdir -p %[2]s; cp %s %[2]s",
					map[bool]string{true: "true", false: "false"}[with["overwrite"] == "true"], artifact, with["path"])
			} else if strings.Contains(step.Uses, "/download-artifact") {
				script = fmt.Sprintf(`mkdir %s; cp -r "$ARTIFACTS"/%s %[1]s || true`, with["path"], with["pattern"])
			} else if strings.Contains(step.Uses, "actions/cache") {
				script, cached = restoreCache, with["path"]
			}
			if script != "" && (ok || step.If == "always()") {
				ok = j.shell(fill(script)) && ok
			}
		}
		if ok && cached != "" && p.source == "main" { // No other run can restore a pull request's.
			j.saveCache(cached)
		}
		return ok
	}
	record("in_progress")
	defer record("completed")
	for _, python := range workflow.Jobs["test"].Strategy.Matrix.Python {
		if p.cancels(python) {
			result = "cancelled"
		} else if !run("test", python) {
			result = "failure"
		}
	}
	isSkipped := result != "success" && workflow.Jobs["verdict"].If != "always()"
	return isSkipped || run("verdict", "")
}

// gitlab reports whether the pipeline passes.
func (f *forge) gitlab(p pipeline) bool {
	const parent, fork = "1", "2"
	switch p.source {
	case "main":
		return f.gitlabPipeline(p, map[string]string{"CI_PROJECT_ID": parent, "CI_COMMIT_BRANCH": "main"})
	case "fork": // The push has a pipeline of its own first, and both run in the fork's project.
		f.gitlabPipeline(p, map[string]string{"CI_PROJECT_ID": fork, "CI_COMMIT_BRANCH": "main"})
		p.number += 1000
		return f.gitlabPipeline(p, map[string]string{"CI_PROJECT_ID": fork, "CI_MERGE_REQUEST_PROJECT_ID": parent})
	}
	return f.gitlabPipeline(p, map[string]string{"CI_PROJECT_ID": parent, "CI_MERGE_REQUEST_PROJECT_ID": parent})
}

func (f *forge) gitlabPipeline(p pipeline, variables map[string]string) bool {
	var config map[string]struct {
		Script    []string
		Parallel  struct{ Matrix []map[string][]string }
		Artifacts struct{ Paths []string }
		Cache     struct {
			Paths  []string
			Policy string
		}
		Rules []struct {
			If        string
			Variables map[string]string
		}
	}
	f.recipe("GitLab", &config)
	maps.Copy(variables, map[string]string{
		"CI_DEFAULT_BRANCH": "main", "CI_PIPELINE_IID": fmt.Sprint(p.number), "CI_COMMIT_SHA": p.commit(),
		"ARTIFACTS": fmt.Sprint(f.folder, "/artifacts/", p.number),
	})
	test, verdict, ok := config["test"], config["verdict"], p.cancelled == ""
	for _, python := range test.Parallel.Matrix[0]["PYTHON"] {
		if variables["PYTHON"] = python; !p.cancels(python) {
			j := f.newJob(p, python, variables)
			ok = j.shell(strings.Join(test.Script, "\n")) && ok
			j.shell(`mkdir -p "$ARTIFACTS"; cp -r ` + test.Artifacts.Paths[0] + ` "$ARTIFACTS"`)
		}
	}
	expand := func(text string) string { return os.Expand(text, func(name string) string { return variables[name] }) }
	for _, rule := range verdict.Rules {
		if left, right, _ := strings.Cut(rule.If, " == "); expand(left) == expand(right) {
			maps.Copy(variables, rule.Variables)
			break
		}
	}
	j := f.newJob(p, "", variables)
	j.shell(restoreCache + `; cp -r "$ARTIFACTS"/* .`)
	ok = j.shell(strings.Join(verdict.Script, "\n")) && ok
	if expand(verdict.Cache.Policy) != "pull" {
		j.saveCache(verdict.Cache.Paths[0])
	}
	return ok
}

func TestTheRecipesOfTheManual(t *testing.T) {
	known, bug := faults{"3.12 test_1": wrongTotal}, faults{"3.12 test_1": wrongTotal, "test_2": removed}
	flake := faults{"3.12 test_1": wrongTotal, "3.13 test_3": timedOut}
	story := []pipeline{
		{number: 1, source: "request", faults: known}, // There is no build yet.
		{number: 2, source: "main", passes: true},
		{number: 3, source: "main", faults: bug},
		{number: 3, source: "main", faults: bug}, // A retry is not excused by its first attempt.
		{number: 4, source: "main", faults: flake},
		{number: 5, source: "main", faults: known, passes: true},
		{number: 6, source: "main", faults: flake},
		{number: 7, source: "main", faults: known, cancelled: "3.13"},
		{number: 7, source: "main", faults: known, passes: true},
		{number: 8, source: "main", faults: flake},
		{number: 9, source: "main", faults: known, passes: true},
		{number: 10, source: "main", faults: known, cancelled: "3.12"},
		{number: 11, source: "main", cancelled: "all"},
		{number: 12, source: "request", faults: flake, passes: true},
		{number: 13, source: "fork", faults: bug},
		{number: 3, source: "main", faults: bug},
		{number: 14, source: "request", faults: bug}, // Neither the fork's run nor the old one is the baseline.
		{number: 15, source: "request", faults: faults{"test_1": wrongTotal}},
		{number: 16, source: "request", crashes: true},
		{number: 17, source: "main", faults: bug},
		{number: 18, source: "main", faults: bug, passes: true},
		{number: 19, source: "main", cancelled: "all"},
		{number: 17, source: "main", faults: bug, passes: true}, // This keeps build 18.
		{number: 18, source: "main", faults: known, passes: true},
		{number: 20, source: "request", faults: bug}, // What was kept of a build gives way to its retry.
	}
	for name, service := range map[string]func(*forge, pipeline) bool{
		"GitHub": (*forge).github, "GitLab": (*forge).gitlab,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newForge(t)
			for _, p := range story {
				if f.log = ""; service(f, p) != p.passes {
					t.Fatalf("%+v:\n%s", p, f.log)
				}
			}
			if strings.Count(f.log, "Downloaded") > 1 {
				t.Errorf("builds that had not changed were downloaded again:\n%s", f.log)
			}
		})
	}
}
