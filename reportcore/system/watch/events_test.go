package watch

import (
	"errors"
	"os"
	"testing"
	"time"
)

func TestAnyErrorOfTheSystemMayHideAChange(t *testing.T) {
	r := newRig(t, true, nil)
	r.set(".")
	r.Drain()
	r.plan.notifier.Errors <- errors.New("events have likely been missed")
	r.await(".")
}

func TestAChangeOfPermissionsIsReported(t *testing.T) {
	eachWay(t, func(r *rig) {
		r.write("a/x")
		r.must(os.Chtimes(r.path("a/x"), time.Time{}, time.Now().Add(-time.Hour)))
		r.set("a")
		r.must(os.Chmod(r.path("a/x"), 0o400))
		r.await("a/x")
	})
}

func TestKqueuePollsAFolderWithADanglingLink(t *testing.T) {
	r := newRig(t, true, func(l *limits) { l.descriptors = 100 })
	r.write("a/x")
	r.set("a")
	r.must(os.Symlink("nowhere", r.path("a/.#x")))
	r.await("a")
	r.write("a/z")
	r.await("a/z")
	if polled := r.polled(); len(polled) != 1 {
		t.Error(polled)
	}
}
