package exact

import (
	"context"
	"os"
	"path/filepath"
	"reflect"
	"strings"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/crossplane/upjet/v2/pkg/controller"
	"github.com/crossplane/upjet/v2/pkg/resource"
	"github.com/crossplane/upjet/v2/pkg/terraform"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// useCLI fits the connection to the Terraform CLI, and returns the store for
// upjet to use.
func (c *connection) useCLI(store controller.Store) controller.Store {
	c.afterID(c.dropRefused)
	if c.hooks.NumericID && hasNumericID(c.config.TerraformResource) {
		c.useNumericID(func() string { return "" })
	}
	c.workspace = &workspace{
		c:     c,
		store: store,
		dir:   filepath.Join(os.TempDir(), string(c.resource.GetUID())),
		label: labelOf(c.resource.GetName()),
	}
	c.route, c.rounds = c.workspace, true
	return c.workspace
}

func hasNumericID(r *schema.Resource) bool {
	if r == nil || r.Schema["id"] == nil {
		return false
	}
	t := r.Schema["id"].Type
	return t == schema.TypeInt || t == schema.TypeFloat
}

// labelOf returns the resource's name in Terraform, which must be an identifier.
func labelOf(name string) string {
	if hclsyntax.ValidIdentifier(name) {
		return name
	}
	return "_" + strings.ReplaceAll(name, ".", "_")
}

// A workspace is upjet's Terraform directory for one resource.
type workspace struct {
	c          *connection
	store      controller.Store
	dir, label string
	main       mainFile
	// holdsLarge is set once a large integer has been seen in the state.
	holdsLarge bool

	// env is that of the last command. It names the plugin's process, if that is shared.
	env []string
	// plan is the last that was saved.
	plan []byte
	// wrote is set once an apply or a destroy has run, and interrupted if it got no answer.
	wrote, interrupted bool
}

// Workspace implements controller.Store.
func (w *workspace) Workspace(
	ctx context.Context, secrets resource.SecretClient, tr resource.Terraformed, ts terraform.Setup, cfg *config.Resource,
) (*terraform.Workspace, error) {
	// upjet rejects the numeric id that Terraform has written.
	if err := w.prepare(nil); err != nil {
		return nil, err
	}
	if err := w.initialize(ctx, tr, ts, cfg); err != nil {
		return nil, err
	}

	if w.c.deleting {
		// upjet writes no state for such an object, so a new pod would find nothing to destroy.
		tr = tr.DeepCopyObject().(resource.Terraformed)
		tr.SetDeletionTimestamp(nil)
	}
	opened, err := w.store.Workspace(ctx, secrets, tr, ts, cfg)
	if err != nil {
		return nil, err
	}
	terraform.WithFilterFn(w.c.filter)(opened)
	terraform.WithExecutor(newExecutor(w))(opened)
	return opened, nil
}

// initialize has upjet open the workspace for a blank object. It runs terraform init
// when it must, on a file that we cannot edit first, and logs what that quotes of it.
func (w *workspace) initialize(ctx context.Context, tr resource.Terraformed, ts terraform.Setup, cfg *config.Resource) error {
	blank := reflect.New(reflect.TypeOf(tr).Elem()).Interface().(resource.Terraformed)
	blank.SetUID(tr.GetUID())
	blank.SetName(w.label)
	ts.Configuration = terraform.ProviderConfiguration{}

	before, _ := w.state() // upjet reports a broken file.
	bare := &config.Resource{TerraformResource: cfg.TerraformResource, ExternalName: config.IdentifierFromProvider}
	_, err := w.store.Workspace(ctx, noSecrets{}, blank, ts, bare)
	if before == nil {
		_ = os.Remove(filepath.Join(w.dir, stateFile)) // It is the blank's.
	}
	return err
}

type noSecrets struct{}

func (noSecrets) GetSecretData(context.Context, *xpv2.SecretReference) (map[string][]byte, error) {
	return nil, nil
}

func (noSecrets) GetSecretValue(context.Context, xpv2.SecretKeySelector) ([]byte, error) {
	return nil, nil
}

func (w *workspace) connected() error {
	w.plan = nil
	if err := w.readMain(); err != nil {
		return err
	}
	return w.prepare(w.c.forgetUnsent)
}
