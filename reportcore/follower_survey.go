package reportcore

import (
	"maps"
	"time"

	"pytest-report-lsp/reportcore/discover"
)

// afterRun is how long after the end of a pytest run its report has usually been written.
const afterRun = time.Second

// pytest-html-reporter can write its report seconds after pytest's cache, so walks repeat for a while.
const (
	slowestReport  = 10 * time.Second
	walkAgainAfter = 500 * time.Millisecond
)

// surveyor runs one walk at a time, and spends at most a tenth of the time on them.
type surveyor struct {
	running, again bool
	asked          bool // the next walk is for a refresh that the user asked for
	next           time.Time
	until          time.Time // walks repeat until then
	later          *time.Timer
	ended          chan struct{} // closed when the latest walk has been handed over
}

func (f *Follower) surveyed() bool {
	for _, folder := range f.workspace.config.Folders {
		if _, done := f.workspace.surveys[folder]; !done {
			return false
		}
	}
	return true
}

// keepLooking walks now and for a while, to find a report that is about to be written where no watch would see it.
func (f *Follower) keepLooking(howLong time.Duration) {
	if until := time.Now().Add(howLong); until.After(f.survey.until) {
		f.survey.until = until
	}
	f.startSurvey()
}

func (f *Follower) startSurvey() {
	f.survey.again = f.survey.running
	if f.survey.running {
		return
	}
	if f.survey.later != nil {
		f.survey.later.Stop()
	}
	ended, folders, asked := make(chan struct{}), f.workspace.config.Folders, f.survey.asked
	f.survey.running, f.survey.ended, f.survey.asked = true, ended, false
	time.AfterFunc(time.Until(f.survey.next), func() {
		defer close(ended)
		began := time.Now()
		surveys := survey(f.ctx, folders)
		next := time.Now().Add(9 * time.Since(began))
		f.do(func() bool {
			for folder, now := range surveys {
				surveys[folder] = now.After(f.workspace.surveys[folder])
			}
			changed := !maps.EqualFunc(f.workspace.surveys, surveys, discover.Survey.Equal)
			if changed {
				f.workspace.lookAgain()
			}
			if changed && asked {
				f.workspace.release()
			}
			f.workspace.surveys, f.survey.running, f.survey.next = surveys, false, next
			if f.survey.again {
				f.startSurvey()
			} else if began.Before(f.survey.until) {
				f.survey.later = time.AfterFunc(walkAgainAfter, f.Opened)
			}
			return changed
		})
	})
}
