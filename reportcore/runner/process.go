package runner

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
)

// Ending is how a command ended.
type Ending struct {
	Status      int  // as a shell gives it
	Interrupted bool // it or this process got a signal
	// Explained is set when failed tests in its reports account for its status.
	Explained bool
}

// child is a process that has this one's terminal and signals.
type child struct {
	*exec.Cmd
	signals chan os.Signal
}

func newChild(dir string, argv, env []string) *child {
	process := exec.Command(argv[0], argv[1:]...)
	process.Dir, process.Stdin, process.Stdout, process.Stderr = dir, os.Stdin, os.Stdout, os.Stderr
	process.Env = append(process.Environ(), env...)
	return &child{Cmd: process, signals: make(chan os.Signal, 4)}
}

// listen keeps this process alive through a signal, so that the runner has time to write its report.
func (c *child) listen() {
	for _, kind := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT} {
		if !signal.Ignored(kind) { // As under nohup, which is meant for the child too.
			signal.Notify(c.signals, kind)
		}
	}
}

func (c *child) start() error {
	c.listen()
	c.quoteBatchFile()
	err := c.Start()
	if err != nil {
		signal.Stop(c.signals)
	}
	return err
}

// wait passes signals on until the child ends. If stop closes, the child gets a Ctrl-C, which is not the user's.
func (c *child) wait(stop <-chan struct{}) (end Ending) {
	defer signal.Stop(c.signals)
	ended := make(chan struct{})
	go func() {
		_ = c.Wait() // The state says how.
		close(ended)
	}()
	for stopped := false; ; {
		select {
		case kind := <-c.signals:
			end.Interrupted = true
			c.pass(kind)
		case <-stop:
			stop, stopped = nil, true
			_ = c.Process.Signal(os.Interrupt)
		case <-ended:
			end.Status, end.Interrupted = c.ProcessState.ExitCode(), end.Interrupted || len(c.signals) > 0
			if status, known := c.ProcessState.Sys().(syscall.WaitStatus); known && status.Signaled() {
				end.Status = 128 + int(status.Signal())
				end.Interrupted = end.Interrupted || !stopped && status.Signal() == syscall.SIGINT
			}
			return end
		}
	}
}

// guardBatchFile refuses words that cmd.exe would obey, as Windows hands it a batch file's arguments.
// The program is looked up, since gradlew stands for gradlew.bat even at the end of a whole path.
func guardBatchFile(argv []string, lookPath func(string) (string, error)) error {
	path, err := lookPath(argv[0])
	if err != nil && !errors.Is(err, exec.ErrDot) {
		return err
	}
	if isBatchFile(path) && strings.ContainsAny(strings.Join(argv[1:], ""), "\"%&|<>^!\r\n") {
		return fmt.Errorf("%s is a batch file, which cannot be given these names safely", path)
	}
	return nil
}

func isBatchFile(path string) bool {
	extension := strings.ToLower(filepath.Ext(strings.TrimRight(path, ". ")))
	return extension == ".cmd" || extension == ".bat"
}
