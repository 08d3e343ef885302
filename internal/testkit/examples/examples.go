// Package examples has a plugin validate the example manifests of a provider from typedref new. They take the
// provider's own way, up to the check before a creation. The plugin is never configured, so it knows no vendor.
package examples

import (
	"context"
	"os"
	"path/filepath"
	"regexp"

	xpresource "github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/crossplane/upjet/v2/pkg/resource"
	"github.com/crossplane/upjet/v2/pkg/terraform"
	"github.com/pkg/errors"
	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"

	"github.com/typedref/typedref/internal/connector/direct"
	"github.com/typedref/typedref/internal/connector/stored"
	"github.com/typedref/typedref/internal/plugin"
	"github.com/typedref/typedref/internal/schema/fieldspec"
	"github.com/typedref/typedref/pkg/exact"
	"github.com/typedref/typedref/pkg/pipeline"
)

// A Result is that of one kind.
type Result struct {
	Resource string
	// Error is empty for an example that is valid. ByPlugin is set when it is the plugin's own verdict.
	Error    string
	ByPlugin bool
}

// Validate takes the provider's folder, and the scheme of its namespaced kinds.
func Validate(ctx context.Context, dir, binary string, scheme *runtime.Scheme) (results []Result, err error) {
	project, err := pipeline.Load(dir, nil)
	if err != nil {
		return nil, err
	}
	opened, err := plugin.Open(ctx, binary)
	if err != nil {
		return nil, err
	}
	opened.ValidatesOnly = true
	v := validator{scheme: scheme, provider: project.Namespaced, plugin: opened, pool: plugin.NewPool(opened, plugin.Limits{})}
	defer v.pool.Drain()

	files, _ := filepath.Glob(filepath.Join(dir, "examples-generated", "namespaced", "*", "*.yaml")) // The pattern is valid.
	for _, file := range files {
		name, err := v.validate(ctx, file)
		if fieldspec.IsDataSource(name) {
			continue
		}
		r := Result{Resource: name, ByPlugin: errors.As(err, &plugin.Diagnostics{})}
		if err != nil {
			r.Error = err.Error()
		}
		results = append(results, r)
	}
	return results, nil
}

type validator struct {
	scheme   *runtime.Scheme
	provider *config.Provider
	plugin   *plugin.Plugin
	pool     *plugin.Pool
}

func (v validator) validate(ctx context.Context, file string) (name string, err error) {
	manifest, err := os.ReadFile(file)
	if err != nil {
		return file, err
	}
	decoded, _, err := serializer.NewCodecFactory(v.scheme, serializer.EnableStrict).UniversalDeserializer().Decode(manifest, nil, nil)
	if err != nil {
		return file, err
	}
	tr := decoded.(resource.Terraformed)
	name = tr.GetTerraformResourceType()
	if fieldspec.IsDataSource(name) {
		return name, nil // Observing it would ask the vendor.
	}

	kube := cluster{scheme: v.scheme, manifest: string(manifest)}
	served := &direct.Plugin{Plugin: v.plugin, Pool: v.pool, Store: stored.Store{Reader: kube}, InitProvider: true}
	noSettings := func(context.Context, client.Client, xpresource.Managed) (terraform.Setup, error) {
		return terraform.Setup{}, nil
	}
	hooks := exact.Hooks{Numbers: true, NumericID: true, DecimalNames: true}
	external, err := hooks.NewConnector(kube, nil, noSettings, served.Serve(v.provider, []string{name}).Resources[name]).Connect(ctx, tr)
	if err == nil {
		_, err = external.Observe(ctx, tr)
	}
	return name, err
}

// A cluster has only the Secret that a manifest names.
type cluster struct {
	client.Client

	scheme   *runtime.Scheme
	manifest string
}

func (c cluster) GroupVersionKindFor(o runtime.Object) (schema.GroupVersionKind, error) {
	return apiutil.GVKForObject(o, c.scheme)
}

var secretKey = regexp.MustCompile(`key: (\w+)`)

func (c cluster) Get(_ context.Context, key client.ObjectKey, into client.Object, _ ...client.GetOption) error {
	secret, isSecret := into.(*corev1.Secret)
	if !isSecret || key.Name != "example" {
		return kerrors.NewNotFound(schema.GroupResource{}, key.Name)
	}
	secret.Data = map[string][]byte{}
	for _, m := range secretKey.FindAllStringSubmatch(c.manifest+" key: any", -1) {
		secret.Data[m[1]] = []byte("Placeholder-1234")
	}
	return nil
}
