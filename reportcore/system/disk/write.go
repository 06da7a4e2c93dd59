package disk

import (
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/robustio"
)

// TempSuffix ends the name of a file that Replace has not finished.
const TempSuffix = ".partial"

// Replace writes a file that only the user can read, in a folder made as
// needed. Readers see the old content or the new, even if the process is killed.
func Replace(path string, data []byte) error {
	return ReplaceWith(path, func(file io.Writer) error {
		_, err := file.Write(data)
		return err
	})
}

// ReplaceWith is Replace for content that is not held whole.
func ReplaceWith(path string, write func(io.Writer) error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	temp, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*"+TempSuffix)
	if err != nil {
		return err
	}
	if err = errors.Join(write(temp), temp.Close()); err == nil {
		// On Windows a rename fails while a reader has the old file open, so it is tried again.
		err = robustio.Rename(temp.Name(), path)
	}
	if err != nil {
		_ = os.Remove(temp.Name())
	}
	return err
}
