package cli

import (
	"context"
	"os"
	"path/filepath"
	"reflect"
	"strings"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/crossplane/upjet/v2/pkg/resource"
	"github.com/crossplane/upjet/v2/pkg/terraform"
)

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

	if w.job.Deleting {
		// upjet writes no state for such an object, so a new pod would find nothing to destroy.
		tr = tr.DeepCopyObject().(resource.Terraformed)
		tr.SetDeletionTimestamp(nil)
	}
	opened, err := w.store.Workspace(ctx, secrets, tr, ts, cfg)
	if err != nil {
		return nil, err
	}
	terraform.WithFilterFn(w.filter)(opened)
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

	before, _ := w.State() // upjet reports a broken file.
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

// filter is for Terraform's output. A diagnostic quotes its line of main.tf.json, and that
// one line is the whole file, with every secret of the resource and of the provider.
func (w *workspace) filter(output string) string {
	var kept strings.Builder
	for line := range strings.Lines(output) {
		if strings.Contains(line, "required_providers") {
			line = "(a line that quotes the configuration is hidden)\n"
		}
		kept.WriteString(line)
	}
	return w.job.Hide(kept.String())
}
