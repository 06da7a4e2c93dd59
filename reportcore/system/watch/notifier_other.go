//go:build !windows

package watch

import "github.com/fsnotify/fsnotify"

type notifier = fsnotify.Watcher

var newNotifier = fsnotify.NewWatcher

func follow(n *notifier, folder string, _ reach) error { return n.Add(folder) }
