package rig

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// A Process is a program that can be killed and started again.
type Process struct {
	path string
	args []string
	env  []string
	log  string

	pid    int
	kill   func()
	exited chan struct{}
}

// startProcess starts a program that ends with the test. A failed test shows
// the end of its output.
func startProcess(t testing.TB, path string, env []string, args ...string) *Process {
	t.Helper()
	p := &Process{path: path, args: args, env: env, log: filepath.Join(t.TempDir(), "log")}
	t.Cleanup(func() {
		p.Kill()
		if t.Failed() {
			t.Logf("last output of %s:\n%s", filepath.Base(path), tail(p.Output(), 12))
		}
	})
	p.Start(t)
	return p
}

// StartProcess is for a program that the rig has no other way to start.
func StartProcess(t testing.TB, path string, args ...string) *Process {
	t.Helper()
	return startProcess(t, path, nil, args...)
}

// Start starts the program again after Kill.
func (p *Process) Start(t testing.TB) {
	t.Helper()
	if p.kill != nil {
		t.Fatalf("%s is already running", p.path)
	}
	log, err := os.OpenFile(p.log, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	Must(t, err)
	defer log.Close() //nolint:errcheck // The child writes through its own descriptor.

	// The group's leader kills the group when its input closes, which happens
	// however the test binary dies. That reaches Terraform and its plugins too.
	leader := exec.Command("sh", "-c", "read line; kill -9 0")
	leader.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	lifeline, err := leader.StdinPipe()
	Must(t, err)
	Must(t, leader.Start())
	killGroup := func() {
		_ = lifeline.Close()
		_ = leader.Wait()
	}

	cmd := exec.Command(p.path, p.args...)
	cmd.Env = append(os.Environ(), p.env...)
	cmd.Stdout, cmd.Stderr = log, log
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: leader.Process.Pid}
	if err := cmd.Start(); err != nil {
		killGroup()
		t.Fatal(err)
	}
	exited := make(chan struct{})
	go func() {
		_ = cmd.Wait()
		close(exited)
	}()
	p.pid, p.exited = cmd.Process.Pid, exited
	p.kill = func() {
		killGroup()
		<-exited
	}
}

// Kill ends the program and its children with SIGKILL.
func (p *Process) Kill() {
	if p.kill != nil {
		p.kill()
		p.kill = nil
	}
}

// Terminate sends SIGTERM to the program alone, as the kubelet does, and does not wait.
func (p *Process) Terminate(t testing.TB) {
	t.Helper()
	Must(t, syscall.Kill(p.pid, syscall.SIGTERM))
}

// KillAlone sends SIGKILL to the program, and not to its children.
func (p *Process) KillAlone(t testing.TB) {
	t.Helper()
	Must(t, syscall.Kill(p.pid, syscall.SIGKILL))
}

// Running reports whether the program has neither exited nor been killed.
func (p *Process) Running() bool {
	select {
	case <-p.exited:
		return false
	default:
		return true
	}
}

// Output returns all that the program has printed, over all its starts.
func (p *Process) Output() string {
	b, _ := os.ReadFile(p.log)
	return string(b)
}

func tail(s string, n int) string {
	lines := strings.Split(strings.TrimSpace(s), "\n")
	lines = lines[max(0, len(lines)-n):]
	for i, l := range lines {
		lines[i] = l[:min(len(l), 500)]
	}
	return strings.Join(lines, "\n")
}
