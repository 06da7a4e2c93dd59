package python

import (
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/source/lang/rerun"
	"pytest-report-lsp/reportcore/system/disk"
	"pytest-report-lsp/reportcore/system/plain"
)

// environment is the folder of a virtual environment.
type environment string

func (e environment) program(name string) string {
	if runtime.GOOS == "windows" {
		return filepath.Join(string(e), "Scripts", name+".exe")
	}
	return filepath.Join(string(e), "bin", name)
}

func (e environment) settings() string {
	text, _, _ := disk.Read(filepath.Join(string(e), "pyvenv.cfg"), disk.MaxSource)
	return string(text)
}

// runs passes over an environment that was made for other tools, such as a linter's.
func (e environment) runs(module string) bool {
	return e.settings() != "" && disk.IsFile(e.program("python")) &&
		(module != pytest || disk.IsFile(e.program(pytest)) ||
			strings.Contains(e.settings(), "include-system-site-packages = true"))
}

var pythonVersion = regexp.MustCompile(`(?m)^version\w* = (\d+)\.(\d+)`)

// name is what the companion plugin calls the environment outside tox and nox.
func (e environment) name() string {
	if version := pythonVersion.FindStringSubmatch(e.settings()); version != nil {
		return "py" + version[1] + version[2]
	}
	return ""
}

// interpreter starts a command that runs a module in the project's own Python. Only
// a folder's listing and the user's own variables lead to a program, never a report's text.
func interpreter(request rerun.Request, dir, module string) rerun.Command {
	var folders []string
	for folder := dir; !slices.Contains(folders, folder); folder = filepath.Dir(folder) {
		if folders = append(folders, folder); !disk.Within(request.Folder, folder) || folder == request.Folder {
			break
		}
	}
	own := ownEnvironment(folders, module)
	chosen, variables := toolEnvironment(folders, request, module)
	if chosen == "" || request.Environment != "" && own.name() == request.Environment {
		chosen, variables = own, nil
	}
	command := rerun.Command{Dir: dir, Env: variables, Args: []string{"-m", module}}
	switch {
	case chosen != "":
		command.Program = rerun.Program(chosen.program("python"))
	case slices.ContainsFunc(folders, func(folder string) bool {
		return disk.IsFile(filepath.Join(folder, "uv.lock"))
	}):
		command.Program, command.Args = "uv", []string{"run", "python", "-m", module}
	case module == pytest:
		command.Program, command.Args = pytest, nil
	case runtime.GOOS == "windows":
		command.Program = "python"
	default:
		command.Program = "python3"
	}
	return command
}

// ownEnvironment is the active one, or else the project's.
func ownEnvironment(folders []string, module string) environment {
	if active := environment(os.Getenv("VIRTUAL_ENV")); filepath.IsAbs(string(active)) && active.runs(module) {
		return active
	}
	for _, folder := range folders {
		for _, name := range []string{".venv", "venv", "env"} {
			if found := environment(filepath.Join(folder, name)); found.runs(module) {
				return found
			}
		}
	}
	return ""
}

var notAWord = plain.Regexp(`[^\pL\pN]+`)

// dashed spells a name as nox spells its folder, between dashes so that only whole words match.
func dashed(name string) string {
	return notAWord().ReplaceAllString("-"+strings.ToLower(name)+"-", "-")
}

// toolEnvironment finds the tox or nox environment that a run names, in its text or else in its
// files' paths. The variable keeps the rerun in that environment's series.
func toolEnvironment(folders []string, request rerun.Request, module string) (found environment, variables []string) {
	for _, folder := range folders {
		for _, tool := range [][2]string{{".tox", "TOX_ENV_NAME"}, {".nox", "NOX_CURRENT_SESSION"}} {
			entries, _ := disk.ReadDir(filepath.Join(folder, tool[0]))
			for _, entry := range entries {
				candidate, name := environment(filepath.Join(folder, tool[0], entry.Name())), dashed(entry.Name())
				named := name == dashed(request.Environment) ||
					request.Environment == "" && slices.ContainsFunc(request.Files, func(file rerun.File) bool {
						return strings.Contains(dashed(rerun.Path(folder, file.Path)), name)
					})
				if !named || len(candidate) <= len(found) || !entry.IsDir() || !candidate.runs(module) {
					continue
				}
				if found, variables = candidate, nil; request.Environment != "" {
					variables = []string{tool[1] + "=" + request.Environment}
				}
				// pytest uses the environment's own cache only with tox's variable.
				if tool[0] == ".tox" && disk.Within(string(candidate), request.Report) {
					variables = append(variables, "TOX_ENV_DIR="+string(candidate))
				}
			}
		}
	}
	return found, variables
}
