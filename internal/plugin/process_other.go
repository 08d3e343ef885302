//go:build !linux

package plugin

import "os/exec"

// endWithParent is possible only on Linux.
func endWithParent(*exec.Cmd) {}
