package connector

import (
	"context"
	"slices"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/crossplane/upjet/v2/pkg/resource"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/typedref/typedref/internal/connector/applied"
	"github.com/typedref/typedref/internal/connector/carried"
	"github.com/typedref/typedref/internal/connector/guard"
	"github.com/typedref/typedref/internal/connector/numbers"
	"github.com/typedref/typedref/internal/connector/operation"
	"github.com/typedref/typedref/internal/connector/redact"
	"github.com/typedref/typedref/internal/connector/referenced"
	"github.com/typedref/typedref/internal/connector/secrets"
	"github.com/typedref/typedref/internal/connector/template"
	"github.com/typedref/typedref/internal/live/secret"
	"github.com/typedref/typedref/internal/object"
	"github.com/typedref/typedref/internal/schema/fieldspec"
)

// A Job is one reconcile of one object, as far as its route needs to know.
type Job struct {
	Options

	// Resource is not to be read during a write, which may outlast the reconcile.
	Resource resource.Terraformed
	Deleting bool
	// Config is a shallow copy. What it shares with the provider's is only read.
	Config *config.Resource
	Traits fieldspec.Traits
	// Unnamed is set for a resource that has no id, and no other source of an external name.
	Unnamed bool
	// Kube reads each Secret once.
	Kube    client.Client
	Setup   *secrets.Setup
	Refusal *Refusal
	Carried *carried.Fields
	Memory  *operation.Memory
	// Guard may be nil.
	Guard *guard.Guard

	// These depend on the route's habits, and so are set once it has been opened.
	Secrets *secrets.Spec
	Escapes Escapes

	// Sent is the configuration that Terraform gets. It is set while the route connects.
	Sent map[string]any
	// Patience may be set by the route then, to how long the user lets a write take.
	Patience time.Duration

	// These are set once it has connected. Digests are the spec's, and FillsSpec says that late initialization has a turn.
	Digests   map[string]uint64
	FillsSpec bool

	policies xpv2.ManagementPolicies
	route    Route
	habits   Habits
	ledger   *ledger
	hidden   *redact.Set
	outbound numbers.Outbound
	inbound  *numbers.Inbound

	// referenced has the values of spec.references.
	referenced referenced.Values
	// keepsName is set during a read that is not to change the external name.
	keepsName bool
	// triedID is the last that the route has asked for.
	triedID string
	// numericID is set when the hook is on and the resource needs it.
	numericID bool
	// converted is set once the parameters have been, since a state comes after them.
	converted bool
	// creating is set once a read has found nothing, if that changes what Terraform is to get.
	creating bool
}

func newJob(ctx context.Context, k *Connector, tr resource.Terraformed, memory *operation.Memory) *Job {
	reads, hidden := secret.NewReads(k.Kube), &redact.Set{}
	j := &Job{
		Options:  k.Options,
		Resource: tr,
		Deleting: meta.WasDeleted(tr),
		Config:   new(*k.Config),
		Traits:   fieldspec.TraitsOf(k.Config),
		Unnamed:  fieldspec.IsUnnamed(k.Config),
		Kube:     upjetsClient{reads},
		Setup:    secrets.NewSetup(k.SetupFn, k.Kube, k.Guard, hidden),
		Refusal:  &Refusal{resource: tr, deleting: meta.WasDeleted(tr)},
		Carried:  carried.Of(tr, k.Config.TerraformResource),
		Memory:   memory,
		Guard:    k.Guard,
		policies: slices.Clone(tr.GetManagementPolicies()),
		ledger:   openLedger(k.Kube, tr, memory),
		hidden:   hidden,
	}
	j.wrapConfig()
	j.route = k.Open(ctx, j)
	j.habits = j.route.Habits()

	j.Carried.Form = j.habits.Form
	j.Escapes = Escapes{
		Apply:    j.habits.Evaluates == template.Everything && !fieldspec.FromNew(j.Config),
		resource: tr,
		setup:    j.Setup,
	}
	j.outbound = numbers.Outbound{Kube: k.Kube, Config: j.Config, Carried: j.Carried, Floats: j.habits.Floats}
	j.inbound = &numbers.Inbound{
		Blank:   object.Blank(tr),
		Carried: j.Carried,
		State:   j.route.State,
		Rounds:  j.habits.Rounds,
		Unquote: j.habits.Unquote,
	}
	j.Secrets = &secrets.Spec{
		Resource: tr,
		MayWrite: j.MayWrite(),
		Carried:  j.Carried,
		Reads:    reads,
		Guard:    k.Guard,
		Hidden:   hidden,
		State:    j.route.State,
		Floats:   j.habits.Floats,
		LastSent: j.lastSecrets,
	}
	return j
}

// Allows reports whether the management policies allow any of some actions.
func (j *Job) Allows(actions ...xpv2.ManagementAction) bool {
	isAllowed := func(action xpv2.ManagementAction) bool { return slices.Contains(j.policies, action) }
	return len(j.policies) == 0 || isAllowed(xpv2.ManagementActionAll) || slices.ContainsFunc(actions, isAllowed)
}

// MayWrite reports whether they allow a creation or an update.
func (j *Job) MayWrite() bool {
	return j.Allows(xpv2.ManagementActionCreate, xpv2.ManagementActionUpdate)
}

// MayLateInitialize is false too for an object that is being deleted.
func (j *Job) MayLateInitialize() bool {
	return !j.Deleting && j.Allows(xpv2.ManagementActionLateInitialize)
}

// DeletionFailed reports whether the vendor has refused one.
func (j *Job) DeletionFailed() bool {
	return j.ledger.DeletionFailed
}

// lastSecrets is nil when there is no telling what was sent, as for an import.
func (j *Job) lastSecrets() applied.Secrets {
	l := j.ledger
	switch {
	case l.memory.Secrets != nil:
		return l.memory.Secrets
	case l.recorded && l.Secrets == nil:
		return applied.Secrets{}
	case !l.recorded && sendsAsWritten(j.Resource) && (inheritance{j}).changedSecret() != "":
		return applied.Secrets{}
	}
	return l.Secrets
}

// Hide returns Terraform's output without any secret.
func (j *Job) Hide(output string) string {
	j.hideState()
	return j.hidden.Text(output)
}

// hideState hides the secrets that the vendor gave, and those that were sent before.
func (j *Job) hideState() {
	if j.Carried.HasSensitive() {
		state, _ := j.route.State() // upjet reports one that is broken.
		j.hidden.Add(j.Carried.SensitiveTexts(state)...)
	}
}

type upjetsClient struct {
	client.Client
}

// Update is called only to save annotations, which Observe does on every route.
func (upjetsClient) Update(context.Context, client.Object, ...client.UpdateOption) error {
	return nil
}
