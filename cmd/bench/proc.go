package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// procField returns the value of a "name: value" line.
func procField(path, name string) (string, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	for line := range strings.Lines(string(data)) {
		if key, value, _ := strings.Cut(line, ":"); strings.TrimSpace(key) == name {
			return strings.TrimSpace(value), nil
		}
	}
	return "", fmt.Errorf("%s has no %s", path, name)
}

func processorName() string {
	name, err := procField("/proc/cpuinfo", "model name")
	if err != nil {
		return "an unnamed processor"
	}
	return name
}

// peakMemory is the most that a process has had resident. The figure in its
// rusage would include the peak of the process that started it.
func peakMemory(pid int) (byteSize, error) {
	value, err := procField(fmt.Sprintf("/proc/%d/status", pid), "VmHWM")
	if err != nil {
		return 0, err
	}
	kibibytes, err := strconv.Atoi(strings.TrimSuffix(value, " kB"))
	return byteSize(kibibytes) << 10, err
}

// cpuTime is the user and system time of a process, in steps of 10 ms.
func cpuTime(pid int) (time.Duration, error) {
	data, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return 0, err
	}
	afterName := strings.Fields(string(data[bytes.LastIndexByte(data, ')')+1:]))
	var user, system time.Duration
	_, err = fmt.Sscan(afterName[11]+" "+afterName[12], &user, &system)
	return (user + system) * 10 * time.Millisecond, err
}

func inotifyWatches(pid int) (count int, err error) {
	descriptors, err := filepath.Glob(fmt.Sprintf("/proc/%d/fdinfo/*", pid))
	for _, path := range descriptors {
		info, _ := os.ReadFile(path) // It may have been closed since.
		count += bytes.Count(info, []byte("inotify wd:"))
	}
	return count, err
}
