package provider

import (
	"flag"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/pkg/direct"
)

type options struct {
	debug, leaderElection, managementPolicies, printPlugin     bool
	sync, poll, pollStateMetric                                time.Duration
	plugin                                                     direct.Options
	webhook                                                    webhookOptions
	maxReconcileRate                                           int
	metricsAddress, healthAddress, namespace, terraformVersion string
}

// parse prints its own errors.
func (p Provider) parse(args []string, stderr io.Writer) (o options, err error) {
	f := flag.NewFlagSet(p.Name, flag.ContinueOnError)
	f.SetOutput(stderr)
	f.BoolVar(&o.debug, "debug", false, "log each reconcile")
	f.BoolVar(&o.debug, "d", false, "the same as --debug")
	f.DurationVar(&o.sync, "sync", time.Hour, "how often to read every object from the cache again")
	f.DurationVar(&o.poll, "poll", 10*time.Minute, "how often to check each resource for drift")
	f.DurationVar(&o.pollStateMetric, "poll-state-metric", 5*time.Second, "how often to count resources by their state")
	f.IntVar(&o.maxReconcileRate, "max-reconcile-rate", 10, "reconciles a second, and at once for each kind")
	f.StringVar(&o.plugin.Path, "plugin", "", "the Terraform plugin's binary, or a folder that has it ($"+direct.PathVariable+")")
	f.IntVar(&o.plugin.Processes, "plugin-processes", direct.DefaultProcesses, "how many processes of the plugin may run at once")
	f.DurationVar(&o.plugin.Idle, "plugin-idle", direct.DefaultIdle, "how long one of those runs on without a call")
	f.BoolVar(&o.printPlugin, "print-plugin", false, "print a Terraform configuration that installs the plugin, and exit")
	f.BoolVar(&o.leaderElection, "l", false, "the same as --leader-election")

	f.BoolVar(&o.leaderElection, "leader-election", false, "let only one replica work at a time")
	f.StringVar(&o.namespace, "pod-namespace", "", "the namespace of the leader's lease and of cluster-scoped objects' states")
	f.BoolVar(&o.managementPolicies, "enable-management-policies", true, "honour managementPolicies and initProvider")
	f.StringVar(&o.metricsAddress, "metrics-bind-address", ":8080", "where to serve /metrics, or 0 for nowhere")
	f.StringVar(&o.healthAddress, "health-probe-bind-address", ":8081", "where to serve /healthz and /readyz, or 0 for nowhere")
	f.StringVar(&o.terraformVersion, "terraform-version", "1.5.7", "the version of Terraform that its state and the plugin are told")
	o.webhook.addFlags(f)
	withVariable := []string{
		"webhook-port",
		"leader-election", "pod-namespace", "enable-management-policies",
		"metrics-bind-address", "health-probe-bind-address", "terraform-version",
	}
	for _, name := range withVariable {
		variable := strings.ToUpper(strings.ReplaceAll(name, "-", "_"))
		f.Lookup(name).Usage += " ($" + variable + ")"
		if value := os.Getenv(variable); value != "" && f.Set(name, value) != nil {
			err = errors.Errorf("%s is %q: set it to a value that --%s takes", variable, value, name)
		}
	}
	if p.Flags != nil {
		p.Flags(f)
	}
	if err := f.Parse(args); err != nil {
		return o, err
	}
	switch {
	case f.NArg() > 0:
		err = errors.Errorf("unexpected argument %q: give a flag its value as --flag=value", f.Arg(0))
	case o.maxReconcileRate < 1 || min(o.sync, o.poll, o.pollStateMetric) <= 0:
		err = errors.New("--max-reconcile-rate, --sync, --poll and --poll-state-metric must be above 0")
	case o.plugin.Processes < 1 || o.plugin.Idle <= 0:
		err = errors.New("--plugin-processes and --plugin-idle must be above 0")
	}
	o.plugin.Namespace = o.namespace
	if err != nil {
		fmt.Fprintln(stderr, err)
	}
	return o, err
}
