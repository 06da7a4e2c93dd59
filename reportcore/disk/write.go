package disk

import (
	"errors"
	"os"
	"path/filepath"
)

// TempSuffix ends the name of a file that Replace has not finished.
const TempSuffix = ".partial"

// Replace writes a file that only the user can read, in a folder made as
// needed. Readers see the old content or the new, even if the process is killed.
func Replace(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	temp, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*"+TempSuffix)
	if err != nil {
		return err
	}
	_, err = temp.Write(data)
	if err = errors.Join(err, temp.Close()); err == nil {
		err = os.Rename(temp.Name(), path)
	}
	if err != nil {
		_ = os.Remove(temp.Name())
	}
	return err
}
