package source

import (
	"strings"
	"sync"
	"sync/atomic"
)

// Buffer is a file that is being edited.
type Buffer struct {
	current *File
	steady  func() *File
	good    atomic.Pointer[File] // the last text in which every string was closed
}

// NewBuffer returns a buffer with this text.
func NewBuffer(path, text string) *Buffer {
	b := &Buffer{current: New(path, "")}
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

// Frozen looks up the text as it is now, from any goroutine. A docstring that
// has been opened and not yet closed does not hide the tests below it.
func (b *Buffer) Frozen() Lookup {
	steady := b.steady
	return func(string) *File { return steady() }
}

func (b *Buffer) steadied(file *File) *File {
	if !IsPython(file.Path) || !file.Outline().OpenString {
		b.good.Store(file)
		return file
	}
	good := b.good.Load()
	if good == nil {
		return file
	}
	same := 0
	for same < min(len(file.Text), len(good.Text)) && file.Text[same] == good.Text[same] {
		same++
	}
	// Making the new quotes a comment keeps every line and column where it is.
	from := file.Start(file.LineAt(same))
	for _, quotes := range []string{`"""`, `'''`} {
		if before, after, found := strings.Cut(file.Text[from:], quotes); found {
			if mended := New(file.Path, file.Text[:from]+before+"#  "+after); !mended.Outline().OpenString {
				return mended
			}
		}
	}
	return good
}
