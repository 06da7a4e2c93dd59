package clients

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/system/disk"
)

const maxHelixFileBytes = 4 << 20

// helixSetup is the text to append to the user's languages.toml. Helix lets
// the last list of servers replace the others, so a list is repeated in full.
func helixSetup() (string, error) {
	own, err := readHelixFile(helixUserPath())
	if err != nil {
		return "", err
	}
	addition := own.definition()
	for _, language := range own.unserved() {
		addition += language.withUs().asTable()
	}
	if _, err := parseHelixFile(own.text + addition); err != nil {
		return "", fmt.Errorf("%s has inline tables, which nothing can be appended to; "+
			"run `pytest-report-lsp setup helix --write`", helixUserPath())
	}
	return addition, nil
}

// WriteHelix adds the server to the user's languages.toml, and reports what it did.
func WriteHelix() (string, error) { return rewriteHelixFile(helixUserPath(), helixFile.serveAll) }

// WriteHelixProject adds the server to the lists that a project's own file has.
func WriteHelixProject(folder string) (string, error) {
	path := helixProjectPath(folder)
	// A clone must not be able to point the edit at some other file.
	if project := filepath.Dir(filepath.Dir(path)); !disk.Within(disk.Real(project), disk.Real(path)) &&
		disk.IsFile(path) {
		return "", fmt.Errorf("%s is a link that leaves the project; edit it by hand", path)
	}
	return rewriteHelixFile(path, helixFile.serveListed)
}

func rewriteHelixFile(path string, edit func(helixFile) (helixFile, error)) (string, error) {
	before, err := readHelixFile(path)
	if err != nil {
		return "", err
	}
	after, err := edit(before)
	if err != nil {
		return "", fmt.Errorf("%s was not changed: %w", path, err)
	}
	if after.text == before.text {
		return path + " needs no change.", nil
	}
	// The file may be a link into a folder of dotfiles.
	target := disk.Real(path)
	old, missing := os.Stat(target)
	if err = disk.Replace(target, []byte(after.text)); err == nil && missing == nil {
		err = os.Chmod(target, old.Mode())
	}
	return "Added " + helixServerName + " to " + path + ".", err
}

// HelixProblems says where Helix would not start the server in a folder. It is
// silent for someone who has not set Helix up.
func HelixProblems(folder string) (problems []string) {
	own, err := readHelixFile(helixUserPath())
	projectPath := helixProjectPath(folder)
	project, projectErr := readHelixFile(projectPath)
	if !strings.Contains(own.text+project.text, helixServerName) {
		return nil
	}
	if err = cmp.Or(err, projectErr); err != nil {
		return []string{"Helix cannot use " + err.Error()}
	}
	const advice = "; run `pytest-report-lsp setup helix --write"
	if !own.defined() && !project.defined() {
		problems = append(problems, helixUserPath()+" does not define "+helixServerName+advice+"`")
	}
	leftOut := map[string][]string{}
	for _, language := range shippedHelix().Languages {
		path, list := projectPath, project.list(language.Name)
		if list == nil {
			path, list = helixUserPath(), own.list(language.Name)
		}
		if list == nil || !list.hasUs() {
			leftOut[path] = append(leftOut[path], language.Name)
		}
	}
	for path, flag := range map[string]string{helixUserPath(): "", projectPath: " --project"} {
		if names := leftOut[path]; names != nil {
			problems = append(problems,
				fmt.Sprintf("%s leaves %s out for %s%s%s`", path, helixServerName, strings.Join(names, ", "), advice, flag))
		}
	}
	slices.Sort(problems)
	return problems
}

// readHelixFile takes a missing file for an empty one.
func readHelixFile(path string) (helixFile, error) {
	data, _, err := disk.Read(path, maxHelixFileBytes)
	var file helixFile
	if err == nil || disk.IsMissing(err) {
		file, err = parseHelixFile(string(disk.Text(data)))
	}
	if err != nil {
		return file, fmt.Errorf("%s: %w", path, err)
	}
	return file, nil
}

// helixUserPath follows Helix, which uses ~/.config on macOS too.
func helixUserPath() string {
	folder := os.Getenv("XDG_CONFIG_HOME")
	if runtime.GOOS == "windows" {
		folder = os.Getenv("AppData")
	} else if folder == "" {
		folder = filepath.Join(os.Getenv("HOME"), ".config")
	}
	return filepath.Join(folder, "helix", "languages.toml")
}

// helixProjectPath follows Helix, whose workspace is the nearest folder with one of these markers.
func helixProjectPath(start string) string {
	for folder := start; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		for _, marker := range []string{".helix", ".git", ".svn", ".jj"} {
			if _, err := os.Stat(filepath.Join(folder, marker)); err == nil {
				return filepath.Join(folder, ".helix", "languages.toml")
			}
		}
	}
	return filepath.Join(start, ".helix", "languages.toml")
}
