package identify

import (
	"maps"
	"slices"

	"pytest-report-lsp/reportcore/history"
	"pytest-report-lsp/reportcore/result"
)

// inquiry finds the classes of one name's records in the current run.
type inquiry struct {
	*identifier
	group  *twins
	claims map[history.ID]history.Claim
	taken  map[string]bool // the classes in claims
}

// evidence returns the classes that can be given to the current run's records.
func (x *identifier) evidence(group *twins) map[history.ID]history.Claim {
	now, past := group.builds[len(group.builds)-1], x.lineages(group, group.builds[:len(group.builds)-1])
	q := inquiry{x, group, map[history.ID]history.Claim{}, map[string]bool{}}
	// What was found at the time stands: pytest's cache may have moved on since.
	for _, r := range now.records {
		if claim, claimed := x.table.Builds[now.build].Claims[r.id]; claimed {
			q.claim(r.id, claim.Class, claim.Sure)
		}
	}
	suspects := group.classes
	if len(group.listed) > 0 {
		suspects = group.listed
	}
	named := x.namer(group, suspects)
	for _, id := range q.open(now, true) {
		if class, found := named(x.caseOf(id).Message); found && !q.taken[class] {
			q.claim(id, class, true)
		}
	}
	for _, i := range confirmedByOrder(group, now) {
		if _, claimed := q.claims[now.records[i].id]; !claimed && !q.taken[group.classes[i]] {
			q.claim(now.records[i].id, group.classes[i], true)
		}
	}
	q.claimFailures(q.open(now, true), q.free(suspects), past, len(now.records) < len(group.classes))
	if others := q.open(now, false); group.cached && len(others) > 0 {
		unlisted := slices.DeleteFunc(q.free(group.classes), func(class string) bool { return group.isListed[class] })
		if len(unlisted) == len(others) {
			q.pair(others, unlisted, q.alike(others))
		} else if mended := slices.DeleteFunc(unlisted, func(class string) bool { return !past[class].last.failing() }); len(mended) <= len(others) {
			// The cache lets go of a failure when its test passes.
			q.pair(others, mended, false)
		}
	}
	return q.claims
}

func (q *inquiry) claimFailures(failing []history.ID, suspects []string, past map[string]lineage, partial bool) {
	if len(q.group.listed) > 0 && len(suspects) == len(failing) {
		q.pair(failing, suspects, q.alike(failing))
		return
	}
	if !partial || len(failing) == 0 {
		return
	}
	// The cache also lists twins that failed earlier and did not run now.
	newly := slices.DeleteFunc(slices.Clone(suspects), func(class string) bool { return past[class].last.failing() })
	if len(q.group.listed) > 0 && len(newly) > 0 {
		if len(newly) == len(failing) {
			q.pair(failing, newly, false)
		}
		return
	}
	// One that fails as before is likely the same one.
	byMessage := map[string][]string{}
	for _, class := range suspects {
		if l := past[class]; l.last.failing() {
			message := q.table.Builds[l.trail[len(l.trail)-1].Build].Failures[l.last.id].Message
			byMessage[message] = append(byMessage[message], class)
		}
	}
	for _, id := range failing {
		if classes := byMessage[q.caseOf(id).Message]; len(classes) == 1 && !q.taken[classes[0]] {
			q.claim(id, classes[0], false)
		}
	}
}

func (q *inquiry) claim(id history.ID, class string, sure bool) {
	q.claims[id], q.taken[class] = history.Claim{Class: class, Sure: sure}, true
}

// pair gives records classes in order.
func (q *inquiry) pair(ids []history.ID, classes []string, sure bool) {
	for i := range min(len(ids), len(classes)) {
		q.claim(ids[i], classes[i], sure)
	}
}

// open lists the failing records, or the others, that have no class yet.
func (q *inquiry) open(now sighting, failing bool) (ids []history.ID) {
	for _, r := range now.records {
		if _, claimed := q.claims[r.id]; !claimed && r.failing() == failing {
			ids = append(ids, r.id)
		}
	}
	return ids
}

func (q *inquiry) free(classes []string) []string {
	return slices.DeleteFunc(slices.Clone(classes), func(class string) bool { return q.taken[class] })
}

// alike reports whether records say the same, so that it does not matter which is which.
func (x *identifier) alike(ids []history.ID) bool {
	return !slices.ContainsFunc(ids, func(id history.ID) bool {
		a, b := x.caseOf(ids[0]), x.caseOf(id)
		return a.Status != b.Status || a.Retries != b.Retries || a.Message != b.Message
	})
}

func (x *identifier) caseOf(id history.ID) *result.Case { return &x.Run.Cases[x.slots[id]-1] }

// claimClasses records in history what evidence says of the current run's twins.
func (x *identifier) claimClasses(groups []*twins) {
	claims := map[history.ID]history.Claim{}
	for _, group := range groups {
		if x.ranNow(group) {
			maps.Copy(claims, x.evidence(group))
		}
	}
	x.History.Claim(claims)
}
