// Package store keeps history in the user's state folder, safely for several
// processes at once. Its failures cost history and nothing else.
// docs/store.md describes the files.
package store

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/go-faster/jx"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/rogpeppe/go-internal/lockedfile"
	"github.com/tliron/commonlog"

	"pytest-report-lsp/reportcore/disk"
	"pytest-report-lsp/reportcore/fault"
	"pytest-report-lsp/reportcore/history"
)

// Version is the format of the files that this build writes.
const Version = 1

var errNewer = errors.New("written by a newer version, so it is left alone")

// Store is one state folder. Reads take no lock, as files are only ever
// replaced whole. Writes happen in the background, one at a time.
type Store struct {
	dir string

	mu      sync.Mutex
	pending map[any]func() error         // the newest write asked for, by its owner
	idle    chan struct{}                // closed when the writer has finished; nil when none runs
	saves   map[string][]history.Instant // by workspace folder: those that this process saw
	failure error
}

// Open returns the store in dir, which is made by the first write.
func Open(dir string) *Store {
	return &Store{dir: dir, pending: map[any]func() error{}, saves: map[string][]history.Instant{}}
}

// Dir is the store's folder.
func (s *Store) Dir() string { return s.dir }

// Flush waits for pending writes, and returns the last error of any write.
func (s *Store) Flush(patience time.Duration) error {
	s.mu.Lock()
	idle := s.idle
	s.mu.Unlock()
	if idle != nil {
		select {
		case <-idle:
		case <-time.After(patience):
			return errors.New("another process holds " + filepath.Join(s.dir, "lock"))
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.failure
}

// later runs write under the store's lock, unless a newer one of the same owner comes first.
func (s *Store) later(owner any, write func() error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pending[owner] = write
	if s.idle == nil {
		s.idle = make(chan struct{})
		go s.drain()
	}
}

func (s *Store) drain() {
	for {
		s.mu.Lock()
		writes := s.pending
		if len(writes) == 0 {
			close(s.idle)
			s.idle = nil
			s.mu.Unlock()
			return
		}
		s.pending = map[any]func() error{}
		s.mu.Unlock()

		for _, write := range writes {
			if err := s.locked(write); err != nil {
				commonlog.GetLogger("store").Warningf("%s", err)
				s.mu.Lock()
				s.failure = err
				s.mu.Unlock()
			}
		}
	}
}

// locked holds a system lock, which ends with the process however that ends.
func (s *Store) locked(write func() error) error {
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return err
	}
	lock, err := lockedfile.OpenFile(filepath.Join(s.dir, "lock"), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer func() { _ = lock.Close() }()
	return fault.Try(write)
}

// Read decodes a file into document. A file that is missing or damaged is not
// found, and may be replaced. After an error it must be left alone.
func Read(path string, document any) (stamp disk.Stamp, found bool, err error) {
	data, stamp, err := disk.Read(path, disk.MaxReport)
	if errors.Is(err, fs.ErrNotExist) {
		return stamp, false, nil
	} else if err != nil {
		return stamp, false, fmt.Errorf("%s: %w", path, err)
	}
	if versionOf(data) > Version {
		return stamp, false, fmt.Errorf("%s: %w", path, errNewer)
	}
	return stamp, json.Unmarshal(data, document) == nil, nil
}

// versionOf stops at the version, which is written first.
func versionOf(data []byte) (version int) {
	_ = jx.DecodeBytes(data).ObjBytes(func(d *jx.Decoder, key []byte) error {
		if string(key) != "version" {
			return d.Skip()
		}
		version, _ = d.Int()
		return io.EOF
	})
	return version
}

func write(path string, document any) error {
	return disk.ReplaceWith(path, func(file io.Writer) error {
		return json.MarshalWrite(file, document, jsontext.AllowInvalidUTF8(true))
	})
}
