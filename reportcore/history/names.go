package history

// ID numbers a test within one History, until the next Prune.
type ID int32

const none ID = -1

// Key is all that a report says about which test a record is.
type Key struct {
	Suite, Name string
	Ordinal     int32 // how many records of this name come before it in a run
}

// hash is FNV-1a. It is the same in every process, as Build.Content must be.
func (k Key) hash() uint64 {
	const prime = 1099511628211
	sum := uint64(14695981039346656037)
	for _, part := range [...]string{k.Suite, k.Name} {
		for i := range len(part) {
			sum = (sum ^ uint64(part[i])) * prime
		}
		sum = (sum ^ 0xff) * prime
	}
	return (sum ^ uint64(k.Ordinal)) * prime
}

type test struct {
	Key
	hash      uint64
	firstSeen Instant
}

// names numbers the tests, so that a build is a list of small integers.
type names struct {
	tests  []test
	byHash map[uint64]ID
	repeat bool // some name occurs twice in a run
}

func (n *names) intern(key Key, seen Instant) ID {
	hash := key.hash()
	if id, known := n.byHash[hash]; known {
		n.tests[id].firstSeen = min(n.tests[id].firstSeen, seen)
		return id
	}
	if n.byHash == nil {
		n.byHash = make(map[uint64]ID, cap(n.tests))
	}
	id := ID(len(n.tests))
	n.tests = append(n.tests, test{Key: key, hash: hash, firstSeen: seen})
	n.byHash[hash] = id
	n.repeat = n.repeat || key.Ordinal > 0
	return id
}

// Len is the number of tests; their IDs count up from zero.
func (h *History) Len() int { return len(h.names.tests) }

// Key names a test.
func (h *History) Key(id ID) Key { return h.names.tests[id].Key }

// FirstSeen is the start of the first build that had the test.
func (h *History) FirstSeen(id ID) Instant { return h.names.tests[id].firstSeen }

// lastTwins gives for each test the last record of its name, which is itself for most.
func (h *History) lastTwins() []ID {
	last := make([]ID, h.Len())
	for id := range last {
		last[id] = ID(id)
	}
	for first := range ID(h.Len()) {
		if h.names.repeat && h.Key(first).Ordinal == 0 {
			twins := h.Twins(first)
			for _, id := range twins {
				last[id] = twins[len(twins)-1]
			}
		}
	}
	return last
}

// Twins lists a record and the later ones of the same name that any run had.
func (h *History) Twins(first ID) (ids []ID) {
	for id, more := first, true; more; id, more = h.NextTwin(id) {
		ids = append(ids, id)
	}
	return ids
}

// NextTwin is the next record of the same name, if any run had one.
func (h *History) NextTwin(id ID) (ID, bool) {
	if !h.names.repeat {
		return none, false
	}
	key := h.Key(id)
	key.Ordinal++
	next, found := h.names.byHash[key.hash()]
	return next, found
}
