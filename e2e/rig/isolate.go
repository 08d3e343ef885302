package rig

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

const isolatedVariable = "E2E_ISOLATED"

// Isolate is for programs that cannot be told to keep to loopback. It calls prepare, which may use the network,
// and then runs the whole test again in a network that has only loopback, where each of the hosts is 127.0.0.1.
// Only that second run gets what prepare returned, and true.
func Isolate(t *testing.T, prepare func() string, hosts ...string) (prepared string, inside bool) {
	t.Helper()
	if prepared, inside := os.LookupEnv(isolatedVariable); inside {
		return prepared, true
	}

	etc, names := t.TempDir(), "127.0.0.1 localhost\n"
	for _, host := range hosts {
		names += "127.0.0.1 " + host + "\n"
	}
	args := []string{"--dev-bind", "/", "/", "--unshare-user", "--unshare-net", "--die-with-parent"}
	for name, text := range map[string]string{"hosts": names, "resolv.conf": "nameserver 127.0.0.1\n"} {
		Must(t, os.WriteFile(filepath.Join(etc, name), []byte(text), 0o600))
		target, err := filepath.EvalSymlinks(filepath.Join("/etc", name))
		Must(t, err)
		args = append(args, "--ro-bind", filepath.Join(etc, name), target)
	}
	self, err := os.Executable()
	Must(t, err)

	cmd := exec.CommandContext(t.Context(), Program(t, "bwrap"), append(args, self, "-test.v", "-test.run=^"+t.Name()+"$")...)
	cmd.Env = append(os.Environ(), isolatedVariable+"="+prepare())
	cmd.Stdout, cmd.Stderr = t.Output(), t.Output()
	Must(t, cmd.Run())
	return "", false
}
