package disk

import (
	"time"
	"unsafe"

	"golang.org/x/sys/windows"

	"pytest-report-lsp/reportcore/system/clock"
)

// Arrival is when a file came to be where it is: when it was written or, later, copied or moved with its old time.
// A copy has a new time of creation, and a move a new time of change.
func Arrival(path string) time.Time {
	file, err := openFor(windows.FILE_READ_ATTRIBUTES, path) // Asking for no data wakes no virus scanner.
	if err != nil {
		return time.Time{}
	}
	defer file.Close()
	var basic struct{ created, _, written, changed, _ int64 } // FILE_BASIC_INFO
	if windows.GetFileInformationByHandleEx(windows.Handle(file.Fd()), windows.FileBasicInfo,
		(*byte)(unsafe.Pointer(&basic)), uint32(unsafe.Sizeof(basic))) != nil {
		return time.Time{}
	}
	ticks := max(basic.created, basic.changed)
	if basic.changed == 0 { // FAT keeps no time of change.
		ticks = max(basic.created, basic.written)
	}
	latest := windows.Filetime{LowDateTime: uint32(ticks), HighDateTime: uint32(ticks >> 32)}
	return clock.FromSystem(time.Unix(0, latest.Nanoseconds()))
}
