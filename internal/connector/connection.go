package connector

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"maps"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/crossplane/upjet/v2/pkg/resource"

	"github.com/typedref/typedref/internal/connector/converge"
	"github.com/typedref/typedref/internal/connector/lateinit"
	"github.com/typedref/typedref/internal/connector/operation"
	"github.com/typedref/typedref/internal/connector/referenced"
	"github.com/typedref/typedref/internal/connector/secrets"
	"github.com/typedref/typedref/internal/live/session"
	"github.com/typedref/typedref/internal/object"
	"github.com/typedref/typedref/internal/schema/fieldspec"
)

// A connection is a job as the reconciler sees it: observe.go, choose.go, and then create.go or write.go.
type connection struct {
	*Job

	// client is the route's.
	client   managed.ExternalClient
	writes   *operation.Runner
	lateInit *lateinit.Turn
	converge converge.Checker
	private  privateState

	// inputs is a checksum of all that a write would be made of, or allowed by.
	inputs string
	// found is set once a read has filled status.
	found bool
	// changing has the attributes that an update would be for.
	changing []string
	// replacing has those that a creation is to replace the object for, and notReplaced says why it is not.
	replacing   []string
	notReplaced string
	// notSent explains each value of an older API version that has no field any more.
	notSent []string
}

func newConnection(k *Connector, j *Job) *connection {
	c := &connection{Job: j, private: privateState{j.Memory, j.hidden}}
	c.writes = &operation.Runner{Kube: k.Kube, Guard: k.Guard, Memory: j.Memory, Background: k.Background, Hide: c.hideError}
	c.converge = converge.Checker{
		Resource: j.Resource,
		Blank:    object.Blank(j.Resource),
		Carried:  j.Carried,
		Hidden:   j.hidden,
		Guard:    k.Guard,
		Memory:   j.Memory,
		State:    j.route.State,
	}
	if planner, isPlanner := j.route.(Planner); isPlanner {
		c.converge.Planned = planner.PlannedState
	}
	c.lateInit = &lateinit.Turn{
		Resource: j.Resource,
		Allowed:  j.MayLateInitialize(),
		Once:     fieldspec.FromNew(j.Config),
		Traits:   j.Traits,
		Record:   &j.ledger.Record,
		Memory:   j.Memory,
		Carried:  j.Carried,
		Plugin:   validator{j, j.Resource},
	}
	return c
}

func (c *connection) hideError(err error) error {
	c.hideState()
	return c.hidden.Error(err)
}

// connect may be called again, after a change to what Terraform is to get.
func (c *connection) connect(ctx context.Context) (err error) {
	c.converted, c.Sent = false, nil
	if err := c.checkSpec(ctx); err != nil {
		return err
	}
	if err := c.readReferenced(); err != nil {
		return err
	}
	if err := c.readSecrets(ctx); err != nil {
		return err
	}
	c.client, err = c.route.Connect(ctx)
	if err != nil {
		return err
	}

	c.hideState()
	c.FillsSpec, c.converge.Unsent = c.lateInit.HasTurn(), c.Secrets.Unsent()
	if c.creating {
		return nil // The next reconcile compares the inputs as they were at first.
	}
	// What cannot be encoded only makes a change go unnoticed, and so wait for the back-off.
	encoded, _ := json.Marshal([]any{
		c.Sent, c.Deleting, meta.GetExternalName(c.Resource), c.Setup.Credentials(), c.Setup.Settings(),
		c.policies, c.Resource.GetAnnotations()[replaceAnnotation],
	})
	sum := sha256.Sum256(encoded)
	c.inputs = string(sum[:])

	if c.Memory.Digested != c.inputs {
		c.Memory.Digests, c.Memory.Digested = converge.Digests(c.Resource, c.referenced.Digests), c.inputs
	}
	c.Digests = c.Memory.Digests
	return nil
}

func (c *connection) checkSpec(ctx context.Context) error {
	if err := c.checkConverted(ctx); err != nil {
		return err
	}
	if c.Numbers {
		if err := c.Refusal.unlessDeleting(c.outbound.Check(ctx, c.Resource)); err != nil {
			return err
		}
	}
	block := c.Config.TerraformResource
	if c.habits.AlwaysHasID || block == nil || block.Schema["id"] != nil {
		return nil
	}
	return c.Refusal.checkWithoutID()
}

func (c *connection) readSecrets(ctx context.Context) error {
	uses, err := secrets.Uses(c.Resource, c.Carried)
	if err != nil {
		return c.Refusal.unlessDeleting(err)
	}
	return c.Secrets.Read(ctx, append(uses, c.referenced.Uses...))
}

func (c *connection) readReferenced() (err error) {
	if len(session.Declared(c.Resource)) == 0 {
		return nil
	}
	c.referenced, err = referenced.Read(c.Kube.Scheme(), c.Resource, c.Carried)
	c.lateInit.Given = slices.Collect(maps.Keys(c.referenced.Digests))
	return c.Refusal.unlessDeleting(err)
}

// A validator is the plugin, as late initialization asks it.
type validator struct {
	job      *Job
	resource resource.Terraformed
}

// Configuration returns the attributes as Terraform would get them from the spec as it is now.
func (v validator) Configuration() (sent, now map[string]any, err error) {
	j := v.job
	now, err = v.resource.GetParameters()
	if err != nil {
		return nil, nil, err
	}
	j.Escapes.unescape(now)
	now, err = j.Config.ApplyTFConversions(now, config.ToTerraform)
	if err != nil {
		return nil, nil, err
	}
	for name, value := range j.Sent {
		if value != nil {
			now[name] = value // It has its secrets.
		}
	}
	return j.Sent, now, nil
}

func (v validator) Problems(ctx context.Context, configuration map[string]any) ([]string, error) {
	return v.job.route.Problems(ctx, configuration)
}
