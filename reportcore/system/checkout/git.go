package checkout

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"pytest-report-lsp/reportcore/system/disk"
)

// gitPatience ends a git that hangs, as it does on an ignore file that is a named pipe.
const gitPatience = 30 * time.Second

// git runs a command that only reads, in the checkout whose top is folder.
// Any other folder is lent an empty repository, so that git still applies its .gitignore files.
func git(ctx context.Context, folder, input string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, gitPatience)
	defer cancel()
	// A repository's settings can name a program as its file monitor, and we run no project code.
	options := []string{"--no-optional-locks", "-c", "core.fsmonitor=false", "-C", folder}
	if !disk.Exists(filepath.Join(folder, ".git")) {
		empty, err := emptyRepository()
		defer os.RemoveAll(empty)
		if err != nil {
			return "", err
		}
		options = append(options, "--git-dir", empty, "--work-tree", ".")
	}
	command := exec.CommandContext(ctx, "git", append(options, args...)...)
	// The ceiling keeps git from answering for a checkout around a broken one.
	command.Env = append(slices.DeleteFunc(os.Environ(), redirectsGit),
		"GIT_CEILING_DIRECTORIES="+filepath.Dir(folder), "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=")
	command.Stdin, command.WaitDelay = strings.NewReader(input), time.Second
	output, err := command.Output()
	return string(output), err
}

func emptyRepository() (string, error) {
	folder, err := os.MkdirTemp("", "pytest-report-lsp-")
	if err != nil {
		return "", err
	}
	return folder, errors.Join(
		os.Mkdir(filepath.Join(folder, "objects"), 0o700),
		os.Mkdir(filepath.Join(folder, "refs"), 0o700),
		os.WriteFile(filepath.Join(folder, "HEAD"), []byte("ref: refs/heads/main\n"), 0o600))
}

// redirectsGit is true of git's variables, but for those that say where it and its settings are.
// In a hook, or in an editor that git started, they name another repository or index.
func redirectsGit(variable string) bool {
	variable = strings.ToUpper(variable)
	return strings.HasPrefix(variable, "GIT_") &&
		!strings.HasPrefix(variable, "GIT_CONFIG_") && !strings.HasPrefix(variable, "GIT_EXEC_PATH=")
}

// IsOtherProject reports whether a checkout inside the project is a linked worktree, or is ignored.
func IsOtherProject(project, folder string) bool {
	if folder == project || !disk.Within(project, folder) {
		return false
	}
	if IsLinkedWorktree(folder) {
		return true
	}
	outer := nearestWith([]string{".git"}, filepath.Dir(folder))
	if !disk.Within(project, outer) || !disk.Exists(filepath.Join(outer, ".git")) {
		outer = project
	}
	inside, _ := filepath.Rel(outer, folder)
	_, err := git(context.Background(), outer, "", "check-ignore", "--quiet", "--", "./"+filepath.ToSlash(inside))
	return err == nil || IsOtherProject(project, outer)
}

// IsLinkedWorktree reports whether "git worktree add" made a folder.
func IsLinkedWorktree(folder string) bool {
	pointer, _ := disk.Head(filepath.Join(folder, ".git"), 4096)
	target, found := strings.CutPrefix(strings.TrimSpace(string(pointer)), "gitdir: ")
	return found && filepath.Base(filepath.Dir(target)) == "worktrees"
}

// Committed is what a file of a checkout holds in a commit, or with no commit, in the index. It is empty if not known.
func Committed(ctx context.Context, top, commit, path string) string {
	text, _ := git(ctx, top, "", "cat-file", "blob", "--end-of-options", commit+":"+path)
	return text
}
