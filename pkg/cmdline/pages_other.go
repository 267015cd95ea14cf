//go:build !linux

package cmdline

// AskForHugePages does something only on Linux.
func AskForHugePages(int) {}
