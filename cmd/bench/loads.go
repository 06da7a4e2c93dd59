package main

import (
	"fmt"
	"time"
)

// coldStarts times starts with no store.
func (b *bench) coldStarts(w *workspace, base baseline) error {
	var peaks []byteSize
	took, err := sample(b.runs, func() (took time.Duration, err error) {
		err = b.withNewSession(w, func(s session) error {
			if took, err = s.timeStart(); err != nil {
				return err
			}
			peak, err := peakMemory(s.Pid())
			peaks = append(peaks, peak)
			return err
		})
		return took, err
	})
	if err != nil {
		return fmt.Errorf("cold start: %w", err)
	}
	w.printTime("cold start", took, base)
	w.printMemory("peak memory at start", median(peaks), base)
	return nil
}

// warmStarts times starts with the store in home. The first one is not counted, as it may fill the store.
func (b *bench) warmStarts(w *workspace, home []string, base baseline) error {
	start := func() (took time.Duration, err error) {
		err = b.withSession(w, home, func(s session) error {
			took, err = s.timeStart()
			return err
		})
		return took, err
	}
	if _, err := start(); err != nil {
		return fmt.Errorf("warm start: %w", err)
	}
	took, err := sample(b.runs, start)
	if err != nil {
		return fmt.Errorf("warm start: %w", err)
	}
	w.printTime("warm start", took, base)
	return nil
}

// refreshes times a number of runs in one session.
func (b *bench) refreshes(w *workspace, home []string, count int, base baseline) error {
	return b.withSession(w, home, func(s session) error {
		if _, err := s.awaitResults(); err != nil {
			return err
		}
		took, err := sample(count, s.timeRefresh)
		if err != nil {
			return fmt.Errorf("refresh: %w", err)
		}
		w.printTime("report written to diagnostics", took, base)
		peak, err := peakMemory(s.Pid())
		if err == nil {
			w.printMemory(fmt.Sprintf("peak memory, start and %d refreshes", count), peak, base)
		}
		return err
	})
}

// loads measures starts and refreshes on plugin reports.
func (b *bench) loads(w *workspace) error {
	base, err := b.baseline(w)
	if err != nil {
		return err
	}
	if err := b.coldStarts(w, base); err != nil {
		return err
	}
	warm, err := b.newHome()
	if err != nil {
		return err
	}
	if err := b.warmStarts(w, warm, base); err != nil {
		return err
	}
	cold, err := b.newHome()
	if err != nil {
		return err
	}
	return b.refreshes(w, cold, 4*b.runs, base)
}

// junitLoads compares JUnit input with the baseline on the same runs as JSON: one
// build for a cold start, and 50 once the server has seen that many.
func (b *bench) junitLoads(w *workspace) error {
	var bases [2]baseline
	for i, twin := range []plan{oneBuild, standard} {
		asJSON, err := b.prepare(twin)
		if err == nil {
			bases[i], err = b.baseline(asJSON)
		}
		if err != nil {
			return err
		}
	}
	w.label = "JUnit, 10,000 x 1"
	if err := b.coldStarts(w, bases[0]); err != nil {
		return err
	}
	home, err := b.newHome()
	if err != nil {
		return err
	}
	w.label = "JUnit, 10,000 x 50"
	if err := b.refreshes(w, home, standard.shape.Builds-1, bases[1]); err != nil {
		return err
	}
	return b.warmStarts(w, home, bases[1])
}
