package generate

import (
	"os"
	"strings"

	"github.com/typedref/typedref/internal/generate/upgrade"
)

// NotesEnv names a file for pipeline.Generate to write its notes to, in place of its output. `typedref upgrade` sets it.
const NotesEnv = "TYPEDREF_NOTES"

// AddEnvironment adds what holds for one run, and so is in no configuration.
func (c *Config) AddEnvironment() {
	c.Accept = strings.Fields(strings.ReplaceAll(os.Getenv(upgrade.AcceptEnv), ",", " "))
	c.UnderGoGenerate = os.Getenv("GOFILE") != ""
}
