package watch

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/fsnotify/fsnotify"
)

func TestAnyErrorOfTheSystemMayHideAChange(t *testing.T) {
	notifier, err := fsnotify.NewWatcher()
	if err != nil {
		t.Fatal(err)
	}
	w, folder := start(notifier, systemLimits()), t.TempDir()
	defer w.Close()
	w.Set([]string{folder})
	w.Drain()
	notifier.Errors <- errors.New("events have likely been missed")
	for !slices.Contains(w.Drain(), folder) {
		select {
		case <-w.Changed():
		case <-time.After(10 * time.Second):
			t.Fatal("the folder was not reported")
		}
	}
}
