package plugin

import (
	"os"
	"strings"

	goplugin "github.com/hashicorp/go-plugin"
)

// tuning has settings of Go's runtime, which the provider's own environment overrides.
func (p *Plugin) tuning() []string {
	// A plugin mostly waits, so a second thread only looks for work.
	settings := []string{"GOMAXPROCS=1"}

	// The heap of a small one is a few MB, and would be collected every few calls.
	const small = 100
	if len(p.resources) < small {
		settings = append(settings, "GOGC=400")
	}
	return settings
}

// environment turns off the logs of HashiCorp's libraries, which cost more than most calls do.
func environment(b Binary, dir string) []string {
	env := append(os.Environ(), "TMPDIR="+dir, goplugin.EnvUnixSocketDir+"="+dir, "CHECKPOINT_DISABLE=1")

	// A plugin's own log goes by its name, which is "provider" unless it gives another.
	own := "PROVIDER_" + strings.ToUpper(strings.ReplaceAll(b.Name, "-", "_"))
	for _, log := range []string{"SDK", "SDK_PROTO", "SDK_FRAMEWORK", "SDK_HELPER_SCHEMA", "SDK_MUX", "PROVIDER_PROVIDER", own} {
		env = append(env, "TF_LOG_"+log+"=off")
	}
	return env
}

// privateFolder makes one for a process's socket, whose path has at most 104 bytes on some systems.
// A container whose files are read-only can still write to /dev/shm, which is memory.
func privateFolder() (dir string, err error) {
	const longest = 104 - len("/plugin4294967295/plugin4294967295")
	for _, parent := range []string{os.TempDir(), "/dev/shm", "/tmp"} {
		if len(parent) >= longest {
			continue
		}
		dir, err = os.MkdirTemp(parent, "plugin")
		if err == nil {
			break
		}
	}
	return dir, err
}
