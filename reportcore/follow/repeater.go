package follow

import "time"

// repeatAfter is the least time between the runs of RepeatFor.
const repeatAfter = 500 * time.Millisecond

// Repeater runs one job at a time beside a loop, and spends at most a tenth of
// the time on them. Its methods are for the loop's goroutine.
type Repeater struct {
	loop      *Loop
	nextJob   func() Job
	mayRepeat func() bool

	running   bool
	queued    bool          // Start was called while one ran
	took      time.Duration // by the last job
	notBefore time.Time
	until     time.Time // jobs repeat until then
	repeat    *time.Timer
	ended     chan struct{} // closed when the latest result has been handed to the loop
}

// NewRepeater calls nextJob for each job, and mayRepeat before each that only RepeatFor asks for.
func NewRepeater(loop *Loop, nextJob func() Job, mayRepeat func() bool) *Repeater {
	return &Repeater{loop: loop, nextJob: nextJob, mayRepeat: mayRepeat}
}

// Start runs a job when the last one has ended and its rest is over.
func (r *Repeater) Start() {
	r.queued = r.running
	if r.running {
		return
	}
	if r.repeat != nil {
		r.repeat.Stop()
	}
	job, ended := r.nextJob(), make(chan struct{})
	r.running, r.ended = true, ended
	time.AfterFunc(time.Until(r.notBefore), func() {
		defer close(ended)
		began := time.Now()
		apply := job()
		took := time.Since(began)
		notBefore := time.Now().Add(9 * took)
		r.loop.Do(func() bool {
			r.running, r.took, r.notBefore = false, took, notBefore
			reload := apply()
			if r.queued {
				r.Start()
			} else if began.Before(r.until) {
				r.repeat = time.AfterFunc(repeatAfter, func() { r.loop.Do(r.startAgain) })
			}
			return reload
		})
	})
}

func (r *Repeater) startAgain() (reload bool) {
	if r.mayRepeat() {
		r.Start()
	}
	return false
}

// StartIfCheap is Start for a mere hint.
// Jobs that it starts take a thousandth of the time at most, unless they are quick.
func (r *Repeater) StartIfCheap() {
	const quick = 5 * time.Millisecond
	if r.took < quick || time.Since(r.notBefore) > 1000*r.took {
		r.Start()
	}
}

// StartNow is Start without the rest.
func (r *Repeater) StartNow() {
	r.notBefore = time.Time{}
	r.Start()
}

// RepeatFor runs jobs now and for a while.
func (r *Repeater) RepeatFor(howLong time.Duration) {
	if until := time.Now().Add(howLong); until.After(r.until) {
		r.until = until
	}
	r.Start()
}

// Wait waits a limited time for the latest job.
func (r *Repeater) Wait(limit time.Duration) {
	select {
	case <-r.ended:
	case <-time.After(limit):
	}
}
