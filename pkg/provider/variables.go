package provider

import (
	"flag"
	"os"
	"strconv"
	"strings"

	"github.com/pkg/errors"
)

// variables has the one that stands for each flag in upjet's template. Its library
// makes up those that start with the name of the binary.
func variables() map[string]string {
	all := map[string]string{"enable-changelogs": "ENABLE_CHANGE_LOGS"}
	spell := func(name string) string { return strings.ToUpper(strings.ReplaceAll(name, "-", "_")) }
	for _, name := range []string{"debug", "sync", "poll", "poll-state-metric", "max-reconcile-rate"} {
		all[name] = "PROVIDER_" + spell(name)
	}
	for _, name := range []string{
		"leader-election", "pod-namespace", "enable-management-policies", "enable-secret-cache", "changelogs-socket-path", "webhook-port",
		"metrics-bind-address", "health-probe-bind-address", "terraform-version", "terraform-provider-source", "terraform-provider-version",
	} {
		all[name] = spell(name)
	}
	return all
}

// readVariables comes before the command line, which wins.
func readVariables(f *flag.FlagSet) (err error) {
	for name, variable := range variables() {
		own := f.Lookup(name)
		own.Usage += " ($" + variable + ")"
		if value := os.Getenv(variable); value != "" && own.Value.Set(value) != nil {
			err = errors.Errorf("%s is %q: set it as you would --%s, which is %s by default", variable, value, name, own.DefValue)
		}
	}
	return err
}

// addNegations gives each switch the form --no-NAME, which is the only way to turn one off in upjet's template.
func addNegations(f *flag.FlagSet) {
	f.VisitAll(func(own *flag.Flag) {
		value, mayBeSwitch := own.Value.(interface{ IsBoolFlag() bool })
		if !mayBeSwitch || !value.IsBoolFlag() || len(own.Name) == 1 || f.Lookup("no-"+own.Name) != nil {
			return
		}
		f.BoolFunc("no-"+own.Name, "the same as --"+own.Name+"=false", func(text string) error {
			off, err := strconv.ParseBool(text)
			if err != nil {
				return err
			}
			return own.Value.Set(strconv.FormatBool(!off))
		})
	})
}
