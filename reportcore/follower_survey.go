package reportcore

import (
	"maps"
	"time"

	"pytest-report-lsp/reportcore/discover"
)

// afterRun is how long after the end of a pytest run its report has usually been written.
const afterRun = time.Second

// surveyor runs one walk at a time, and spends at most a tenth of the time on them.
type surveyor struct {
	running, again bool
	asked          bool // the next walk is for a refresh that the user asked for
	next           time.Time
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

// lookAfterRun finds a first report in an unusual place, where no watch would see it.
func (f *Follower) lookAfterRun() {
	if f.survey.later == nil {
		f.survey.later = time.AfterFunc(afterRun, f.Opened)
	}
	f.survey.later.Reset(afterRun)
}

func (f *Follower) startSurvey() {
	if f.survey.again = f.survey.running; f.survey.running {
		return
	}
	ended, folders, asked := make(chan struct{}), f.workspace.config.Folders, f.survey.asked
	f.survey.running, f.survey.ended, f.survey.asked = true, ended, false
	time.AfterFunc(time.Until(f.survey.next), func() {
		defer close(ended)
		began := time.Now()
		surveys := survey(f.ctx, folders)
		next := time.Now().Add(9 * time.Since(began))
		f.do(func() bool {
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
			}
			return changed
		})
	})
}
