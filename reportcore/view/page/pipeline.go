package page

import (
	"pytest-report-lsp/reportcore/system/fault"
	"pytest-report-lsp/reportcore/view/tree"
)

// A batch of cases is handed over when it has this many, or this many bytes of messages.
const (
	batchCases = 256
	batchBytes = 1 << 20
)

type wordedCase struct {
	tree.Case
	where int32
}

// addWhileWording adds cases on another goroutine, in order, while word places and words the next ones.
func (x *builder) addWhileWording(word func(add func(c tree.Case, where int32))) (err error) {
	const batches = 3
	full, empty, done := make(chan []wordedCase, batches), make(chan []wordedCase, batches), make(chan error)
	for range batches - 1 {
		empty <- nil
	}
	go func() {
		var failure error
		for batch := range full {
			if failure == nil {
				failure = fault.Contain(func() {
					for i := range batch {
						x.add(&batch[i].Case, batch[i].where)
					}
				})
			}
			empty <- batch[:0]
		}
		done <- failure
	}()
	// A request that is cancelled leaves word by a panic.
	defer func() {
		close(full)
		err = <-done
	}()
	var batch []wordedCase
	size := 0
	word(func(c tree.Case, where int32) {
		batch, size = append(batch, wordedCase{c, where}), size+len(c.RawMessage)
		if len(batch) == batchCases || size >= batchBytes {
			full <- batch
			batch, size = <-empty, 0
		}
	})
	full <- batch
	return nil
}
