package direct

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/crossplane/upjet/v2/pkg/resource"
	"github.com/crossplane/upjet/v2/pkg/terraform"
	"github.com/pkg/errors"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/typedref/typedref/internal/connector/template"
	"github.com/typedref/typedref/internal/object"
	"github.com/typedref/typedref/internal/plugin"
)

// terraformVersion is the one that upjet's providers run under, for a SetupFn that names none.
const terraformVersion = "1.5.7"

// A request is all that the spec asks of the plugin.
type request struct {
	object   client.ObjectKey
	provider plugin.Configuration

	parameters map[string]any
	// initial has the places that only initProvider fills.
	initial  []object.Path
	timeouts map[string]time.Duration
	// name is the external name, and id and importID are Terraform's.
	name, id, importID string
}

func (r *caller) newRequest(ctx context.Context) (request, error) {
	j, tr := r.job, r.job.Resource
	setup, err := j.Setup.Get(ctx, j.Kube, tr)
	if err != nil {
		return request{}, errors.Wrap(err, "cannot get the provider's settings")
	}
	req := request{object: client.ObjectKeyFromObject(tr), provider: r.configuration(setup), name: meta.GetExternalName(tr)}

	req.parameters, req.initial, err = r.parameters(ctx)
	if err != nil {
		return request{}, err
	}
	j.Config.ExternalName.SetIdentifierArgumentFn(req.parameters, req.name)
	return req, nil
}

// identify adds Terraform's IDs to the request.
func (r *route) identify(ctx context.Context) (err error) {
	req, names, setup := &r.request, r.job.Config.ExternalName, r.job.Setup.Result()
	req.id, err = names.GetIDFn(ctx, req.name, req.parameters, setup.Map())
	req.importID = req.id
	if err == nil && names.GetImportIDFn != nil {
		req.importID, err = names.GetImportIDFn(ctx, req.name, req.parameters, setup.Map())
	}
	return errors.Wrap(err, "cannot get id")
}

// configuration counts the Secrets that were read too, since a SetupFn may put them into a file that a setting names.
func (r *caller) configuration(setup terraform.Setup) plugin.Configuration {
	owner := r.job.Setup.Credentials()
	if config := r.job.Setup.ProviderConfig(); config != nil {
		owner = append([]string{string(config.GetUID())}, owner...)
	}
	if r.memory.Suspect {
		// A process of its own, so that it does not interrupt the others' writes again.
		owner = append([]string{string(r.uid)}, owner...)
	}
	settings, _ := template.MapText(r.job.Setup.Settings(), r.job.Escapes.SettingMeaning).(map[string]any)
	return plugin.Configuration{
		Owner: strings.Join(owner, "\x00"), Settings: settings, TerraformVersion: cmp.Or(setup.Version, terraformVersion),
	}
}

func (r *caller) parameters(ctx context.Context) (parameters map[string]any, initial []object.Path, err error) {
	j, tr := r.job, r.job.Resource
	parameters, err = tr.GetParameters()
	if err == nil && r.plugin.InitProvider {
		initial, err = r.mergeInitial(parameters)
	}
	if err != nil {
		return nil, nil, errors.Wrap(err, "cannot get parameters")
	}

	parameters, err = j.Config.ApplyTFConversions(parameters, config.ToTerraform)
	if err != nil {
		return nil, nil, errors.Wrap(err, "cannot apply terraform parameter conversions")
	}
	err = resource.GetSensitiveParameters(ctx, secretClient{j.Kube}, tr, parameters, tr.GetConnectionDetailsMapping())
	return parameters, initial, errors.Wrap(err, "cannot get sensitive parameters")
}

// A secretClient is upjet's view of a client. upjet's own cannot be made outside its package.
type secretClient struct {
	kube client.Reader
}

func (c secretClient) GetSecretData(ctx context.Context, ref *xpv2.SecretReference) (map[string][]byte, error) {
	secret := &corev1.Secret{}
	err := c.kube.Get(ctx, client.ObjectKey{Namespace: ref.Namespace, Name: ref.Name}, secret)
	return secret.Data, err
}

func (c secretClient) GetSecretValue(ctx context.Context, selector xpv2.SecretKeySelector) ([]byte, error) {
	data, err := c.GetSecretData(ctx, &selector.SecretReference)
	return data[selector.Key], err
}
