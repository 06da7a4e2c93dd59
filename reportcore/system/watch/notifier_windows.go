package watch

import (
	"errors"
	"io/fs"
	"path/filepath"
	"sync"
	"unsafe"

	"github.com/fsnotify/fsnotify"
	"golang.org/x/sys/windows"
)

// notifier stands in for fsnotify's, which cannot follow a tree. Its methods are called one at a time.
type notifier struct {
	Events chan fsnotify.Event
	Errors chan error

	readers map[string]*reader // by folder; nil once it is closed
}

func newNotifier() (*notifier, error) {
	return &notifier{make(chan fsnotify.Event), make(chan error), map[string]*reader{}}, nil
}

func follow(n *notifier, folder string, how reach) error {
	name, err := windows.UTF16PtrFromString(folder)
	if err != nil || n.readers == nil {
		return fs.ErrInvalid
	}
	const share = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	r := &reader{folder: folder, tree: how == wholeTree, ended: make(chan struct{})}
	if r.handle, err = windows.CreateFile(name, windows.FILE_LIST_DIRECTORY, share, nil, windows.OPEN_EXISTING,
		windows.FILE_FLAG_BACKUP_SEMANTICS|windows.FILE_FLAG_OVERLAPPED, 0); err != nil {
		return err
	}
	if r.request.HEvent, err = windows.CreateEvent(nil, 1, 0, nil); err == nil {
		err = r.ask()
	}
	if err != nil {
		r.release()
		return err
	}
	n.readers[folder] = r
	go r.read(n)
	return nil
}

// Remove returns once the folder is no longer open.
func (n *notifier) Remove(folder string) error {
	if r := n.readers[folder]; r != nil {
		delete(n.readers, folder)
		r.stop()
	}
	return nil
}

func (n *notifier) Close() error {
	if n.readers != nil {
		for _, r := range n.readers {
			r.stop()
		}
		n.readers = nil
		close(n.Events)
	}
	return nil
}

// bufferSize is the most that a network share takes.
const bufferSize = 64 << 10

// reader is one open folder.
type reader struct {
	folder string
	tree   bool
	ended  chan struct{}

	mu      sync.Mutex // keeps a request from starting as the reader is stopped
	stopped bool
	handle  windows.Handle
	request windows.Overlapped
	changes [bufferSize]byte
}

func (r *reader) ask() error {
	const kinds = windows.FILE_NOTIFY_CHANGE_FILE_NAME | windows.FILE_NOTIFY_CHANGE_DIR_NAME |
		windows.FILE_NOTIFY_CHANGE_ATTRIBUTES | windows.FILE_NOTIFY_CHANGE_SIZE | windows.FILE_NOTIFY_CHANGE_LAST_WRITE
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.stopped {
		return fs.ErrClosed
	}
	return windows.ReadDirectoryChanges(r.handle, &r.changes[0], bufferSize, r.tree, kinds, nil, &r.request, 0)
}

func (r *reader) stop() {
	r.mu.Lock()
	if !r.stopped {
		r.stopped = true
		_ = windows.CancelIoEx(r.handle, &r.request) // It may have just been answered.
	}
	r.mu.Unlock()
	<-r.ended
}

// release closes the folder, and reports whether nobody had asked for that.
func (r *reader) release() (unasked bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	_, _ = windows.CloseHandle(r.handle), windows.CloseHandle(r.request.HEvent)
	unasked, r.stopped = !r.stopped, true
	return unasked
}

func (r *reader) read(n *notifier) {
	defer close(r.ended)
	for err := error(nil); err == nil; {
		var size uint32
		switch err = windows.GetOverlappedResult(r.handle, &r.request, &size, true); {
		case err == nil && size > 0:
			r.send(n.Events)
			err = r.ask()
		// A request also ends with the thread that made it.
		case err == nil, errors.Is(err, windows.ERROR_NOTIFY_ENUM_DIR), errors.Is(err, windows.ERROR_OPERATION_ABORTED):
			if err = r.ask(); err == nil {
				n.Errors <- fsnotify.ErrEventOverflow
			}
		}
	}
	if r.release() { // The folder is being deleted, or its share is gone.
		n.Events <- fsnotify.Event{Name: r.folder, Op: fsnotify.Remove}
	}
}

var operations = map[uint32]fsnotify.Op{
	windows.FILE_ACTION_ADDED: fsnotify.Create, windows.FILE_ACTION_RENAMED_NEW_NAME: fsnotify.Create,
	windows.FILE_ACTION_REMOVED: fsnotify.Remove, windows.FILE_ACTION_RENAMED_OLD_NAME: fsnotify.Rename,
	windows.FILE_ACTION_MODIFIED: fsnotify.Write,
}

func (r *reader) send(events chan<- fsnotify.Event) {
	for offset, more := uint32(0), true; more; {
		change := (*windows.FileNotifyInformation)(unsafe.Pointer(&r.changes[offset]))
		name := windows.UTF16ToString(unsafe.Slice(&change.FileName, change.FileNameLength/2))
		events <- fsnotify.Event{Name: filepath.Join(r.folder, name), Op: operations[change.Action]}
		offset, more = offset+change.NextEntryOffset, change.NextEntryOffset > 0
	}
}
