package disk

import (
	"fmt"

	"golang.org/x/sys/windows"
)

// Identity names a folder in a way that a move on its disk keeps, and a copy does not. It is empty if there is none.
func Identity(folder string) string {
	opened, err := OpenFolder(folder)
	if err != nil {
		return ""
	}
	defer opened.Close()
	var info windows.ByHandleFileInformation
	if windows.GetFileInformationByHandle(windows.Handle(opened.Fd()), &info) != nil {
		return ""
	}
	// On NTFS the index also counts how often it has been used.
	index := uint64(info.FileIndexHigh)<<32 | uint64(info.FileIndexLow)
	if index == 0 {
		return ""
	}
	return fmt.Sprintf("%d %d", info.VolumeSerialNumber, index)
}
