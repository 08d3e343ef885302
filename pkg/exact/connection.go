package exact

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"reflect"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/crossplane/upjet/v2/pkg/resource"
	"github.com/crossplane/upjet/v2/pkg/terraform"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/typedref/typedref/internal/connector/applied"
	"github.com/typedref/typedref/internal/connector/operation"
	"github.com/typedref/typedref/internal/connector/redact"
	"github.com/typedref/typedref/internal/live/secret"
	"github.com/typedref/typedref/internal/object"
	"github.com/typedref/typedref/internal/schema/fieldspec"
)

// A connection is one reconcile of one resource. It wraps upjet's client, and
// upjet calls back into it through config.
type connection struct {
	*connector

	// upjet is the connector that made client.
	upjet  managed.ExternalConnector
	client managed.ExternalClient
	route  route
	// config is a shallow copy. What it shares with the provider's is only read.
	config *config.Resource
	// resource is not to be read during a write, which may outlast the reconcile.
	resource    resource.Terraformed
	observation reflect.Type
	parameters  reflect.Type
	deleting    bool
	fromNew     bool
	// creating is set once a read has found nothing, if that changes what Terraform is to get.
	creating bool
	// specRefused is set when a resource is let through only to be deleted.
	specRefused error

	memory *operation.Memory
	// record is as it will be saved. recorded is set if the object had one.
	record   applied.Record
	recorded bool
	// inherited is set for an object that an earlier release, or plain upjet, has managed until now.
	inherited bool

	carried     carried
	secrets     secrets
	credentials credentials
	hidden      redact.Set
	setup       *terraform.Setup

	// converted is set once the parameters have been, since a state comes after them.
	converted bool
	// sent is the configuration that Terraform gets, and inputs a checksum of it and of the setup.
	sent   map[string]any
	inputs string

	// typesDynamics is set when a dynamic value is sent beside its type.
	typesDynamics bool
	// liveNumber and checkFloats are set when a live schema tells floats apart.
	liveNumber  func(path string) schema.ValueType
	checkFloats func(map[string]any) error
	// rounds is set when upjet decodes the state through float64.
	rounds bool
	// explain, when set, returns a refusal for an error of upjet's, or nil.
	explain func(error) error
	// workspace is set on the CLI path.
	workspace *workspace
	// numericID is set when the hook is on and the resource needs it.
	numericID bool

	reading
	// changing has the attributes that an update would be for.
	changing []string
	// afterwards is what a write has left for the end of the reconcile.
	afterwards func(reconcile context.Context)
}

func newConnection(k *connector, memory *operation.Memory, tr resource.Terraformed) *connection {
	cfg := *k.shared
	c := &connection{
		connector: k, config: &cfg, resource: tr, memory: memory,
		deleting: meta.WasDeleted(tr), fromNew: fieldspec.FromNew(&cfg), carried: carriedBy(tr),
	}
	c.secrets.reads = secret.NewReads(k.kube)
	c.record, c.recorded = applied.Read(tr)
	if c.recorded {
		memory.Record = new(c.record)
	} else if memory.Record != nil {
		c.record, c.recorded = *memory.Record, true
	}
	c.inherited = !c.recorded && wasManaged(tr)
	if v := field(tr, "Status", "AtProvider"); v.IsValid() {
		c.observation = v.Type()
	}
	if v := field(tr, "Spec", "ForProvider"); v.IsValid() {
		c.parameters = v.Type()
	}

	cfg.UseAsync = false
	// The author's conversions get exact numbers, and ours get the CRD's shape.
	cfg.TerraformConversions = slices.Concat(
		[]config.TerraformConversion{
			conversion{config.FromTerraform, c.receive}, conversion{config.FromTerraform, c.receiveJSON},
			conversion{config.ToTerraform, c.readManifest}, conversion{config.ToTerraform, c.hideFolded},
		},
		c.authorsConversions(k.shared.TerraformConversions),
		[]config.TerraformConversion{conversion{config.FromTerraform, c.fit}, conversion{config.ToTerraform, c.sendJSON}},
	)
	cfg.ExternalName.SetIdentifierArgumentFn = c.wrapIdentifier(cfg.ExternalName.SetIdentifierArgumentFn)
	cfg.ExternalName.GetIDFn = c.wrapID(cfg.ExternalName.GetIDFn)
	cfg.ExternalName.GetImportIDFn = c.wrapID(cfg.ExternalName.GetImportIDFn)
	cfg.ExternalName.GetExternalNameFn = c.wrapExternalName(cfg.ExternalName.GetExternalNameFn)
	cfg.Sensitive.AdditionalConnectionDetailsFn = c.wrapDetails(cfg.Sensitive.AdditionalConnectionDetailsFn)
	return c
}

// connect may be called again, after a change to what Terraform is to get.
func (c *connection) connect(ctx context.Context) error {
	c.converted, c.sent = false, nil
	if err := c.refuseUnlessDeleting(c.checkOutbound(ctx)); err != nil {
		return err
	}
	if err := c.checkIdentifiable(); err != nil {
		return err
	}
	if err := c.readSecrets(ctx); err != nil {
		return err
	}

	var err error
	c.client, err = c.upjet.Connect(ctx, c.resource)
	if err != nil {
		return err
	}
	if err := c.route.connected(); err != nil {
		return err
	}

	c.hideState()
	if c.creating {
		return nil // The next reconcile compares the inputs as they were at first.
	}
	// What cannot be encoded only makes a change go unnoticed, and so wait for the back-off.
	encoded, _ := json.Marshal([]any{c.sent, c.deleting, meta.GetExternalName(c.resource), c.credentials.all(), c.settings()})
	sum := sha256.Sum256(encoded)
	c.inputs = string(sum[:])
	return nil
}

// readManifest gives the parameters the meaning that the user wrote.
func (c *connection) readManifest(parameters map[string]any) error {
	if c.converted {
		return nil
	}
	c.converted = true
	object.AddEmpties(parameters, field(c.resource, "Spec", "ForProvider"), object.TerraformTag)
	if c.creating {
		c.addInitialEmpties(parameters)
	}
	c.unescape(parameters)
	return nil
}

// wrapIdentifier uses the last function that upjet calls on the parameters, after it has
// put its secrets there. In process, it then calls it on a state that it rebuilds.
func (c *connection) wrapIdentifier(set config.SetIdentifierArgumentsFn) config.SetIdentifierArgumentsFn {
	return func(m map[string]any, name string) {
		c.sendSecrets(m)
		if set != nil {
			set(m, name)
		}
		if c.sent == nil {
			c.sent = m
			return
		}
		c.forgetUnsent(m)
	}
}

// may reports whether the management policies allow an action.
func (c *connection) may(action xpv2.ManagementAction) bool {
	policies := c.resource.GetManagementPolicies()
	return len(policies) == 0 || slices.Contains(policies, xpv2.ManagementActionAll) || slices.Contains(policies, action)
}

func (c *connection) mayWrite() bool {
	return c.may(xpv2.ManagementActionCreate) || c.may(xpv2.ManagementActionUpdate)
}

// A conversion edits a map in place, on its way in one direction.
type conversion struct {
	mode config.Mode
	edit func(map[string]any) error
}

func (c conversion) Convert(m map[string]any, _ *config.Resource, mode config.Mode) (map[string]any, error) {
	if mode != c.mode {
		return m, nil
	}
	return m, c.edit(m)
}

// beforeSending adds a last step on the way to Terraform.
func (c *connection) beforeSending(edit func(map[string]any) error) {
	c.config.TerraformConversions = append(c.config.TerraformConversions, conversion{config.ToTerraform, edit})
}
