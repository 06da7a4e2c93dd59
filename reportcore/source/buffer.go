package source

import (
	"sync"
	"sync/atomic"
)

// Mend returns the text in which to look for tests, and whether that is the file as it is.
// good is the last text that needed no mending, or nil.
type Mend func(file, good *File) (mended *File, sound bool)

// Buffer is a file that is being edited.
type Buffer struct {
	current *File
	steady  func() *File
	good    atomic.Pointer[File] // the last text that needed no mending
	mend    Mend
}

// NewBuffer returns a buffer with this text.
func NewBuffer(path, text string, mend Mend) *Buffer {
	b := &Buffer{current: New(path, ""), mend: mend}
	b.Set(text)
	return b
}

// Current is the text exactly as the editor has it.
func (b *Buffer) Current() *File { return b.current }

// Set replaces the text.
func (b *Buffer) Set(text string) {
	file := New(b.current.Path, text)
	b.current, b.steady = file, sync.OnceValue(func() *File { return b.steadied(file) })
}

// Frozen looks up the text as it is now, from any goroutine. It is mended,
// so that what is half typed does not hide the tests below it.
func (b *Buffer) Frozen() Lookup {
	steady := b.steady
	return func(string) *File { return steady() }
}

func (b *Buffer) steadied(file *File) *File {
	mended, sound := b.mend(file, b.good.Load())
	if sound {
		b.good.Store(file)
	}
	return mended
}
