package provider

import (
	"flag"
	"fmt"
	"io"
	"time"

	"github.com/crossplane/upjet/v2/pkg/terraform"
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

	secretCache, changeLogs bool
	changeLogsSocket        string
	requirement             terraform.ProviderRequirement
}

// parse prints its own errors.
func (p Provider) parse(args []string, stderr io.Writer) (o options, err error) {
	f := flag.NewFlagSet(p.Name, flag.ContinueOnError)
	f.SetOutput(stderr)
	f.BoolVar(&o.debug, "debug", false, "log each reconcile")
	f.DurationVar(&o.sync, "sync", time.Hour, "how often to read every object from the cache again")
	f.DurationVar(&o.poll, "poll", 10*time.Minute, "how often to check each resource for drift")
	f.DurationVar(&o.pollStateMetric, "poll-state-metric", 5*time.Second, "how often to count resources by their state")
	f.IntVar(&o.maxReconcileRate, "max-reconcile-rate", 10, "reconciles a second, and at once for each kind")
	f.StringVar(&o.plugin.Path, "plugin", "", "the Terraform plugin's binary, or a folder that has it ($"+direct.PathVariable+")")
	f.IntVar(&o.plugin.Processes, "plugin-processes", direct.DefaultProcesses, "how many processes of the plugin may run at once")
	f.DurationVar(&o.plugin.Idle, "plugin-idle", direct.DefaultIdle, "how long one of those runs on without a call")
	f.BoolVar(&o.printPlugin, "print-plugin", false, "print a Terraform configuration that installs the plugin, and exit")

	f.BoolVar(&o.leaderElection, "leader-election", false, "let only one replica work at a time")
	f.StringVar(&o.namespace, "pod-namespace", "", "the namespace of the leader's lease and of cluster-scoped objects' states")
	f.BoolVar(&o.managementPolicies, "enable-management-policies", true, "honour managementPolicies and initProvider")
	f.StringVar(&o.metricsAddress, "metrics-bind-address", ":8080", "where to serve /metrics, or 0 for nowhere")
	f.StringVar(&o.healthAddress, "health-probe-bind-address", ":8081", "where to serve /healthz and /readyz, or 0 for nowhere")
	f.StringVar(&o.terraformVersion, "terraform-version", "1.5.7", "the version of Terraform that its state and the plugin are told")
	o.requirement = p.Plugin
	f.StringVar(&o.requirement.Source, "terraform-provider-source", p.Plugin.Source, "the plugin that the Terraform CLI is to run")
	f.StringVar(&o.requirement.Version, "terraform-provider-version", p.Plugin.Version, "the version of that plugin")
	f.BoolVar(&o.secretCache, "enable-secret-cache", true, "hold the Secrets that have been read, until they change")
	f.BoolVar(&o.changeLogs, "enable-changelogs", false, "send each write to the vendor to Crossplane's change log sidecar")
	f.StringVar(&o.changeLogsSocket, "changelogs-socket-path", "/var/run/changelogs/changelogs.sock", "where that sidecar listens")
	o.webhook.addFlags(f)
	for alias, name := range map[string]string{
		"d": "debug", "l": "leader-election", "s": "sync",
		"health-probe-bind-addr": "health-probe-bind-address", "terraform-native-provider-path": "plugin",
	} {
		f.Var(f.Lookup(name).Value, alias, "the same as --"+name)
	}

	err = readVariables(f)
	if p.Flags != nil {
		p.Flags(f)
	}
	addNegations(f)
	if err := f.Parse(args); err != nil {
		return o, err
	}
	switch {
	case err != nil: // A variable's.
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
