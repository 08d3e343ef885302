package plugin

import (
	"os/exec"
	"syscall"
)

// endWithParent keeps a process that holds credentials from outlasting a provider that is killed.
func endWithParent(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
}
