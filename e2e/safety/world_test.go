package safety

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/e2e/mock"
	"github.com/typedref/typedref/e2e/rig"
)

// A build is the provider, as one checkout of typedref generates and runs it.
type build struct {
	binary, crds string
	env          []string
	// direct is set when both scopes talk to the plugin's binary.
	direct bool
}

func generate(t *testing.T, checkout, name string) build {
	dir, env := prepare(t, checkout, name)
	return compile(t, dir, env)
}

func generateDirect(t *testing.T) build {
	dir, _ := prepare(t, rig.Path(), "safety-direct")
	rig.Replace(t, filepath.Join(dir, "config", "provider.go"), "linked = true", "linked = false")
	b := compile(t, dir, rig.WithPlugin(rig.GoDirect(t, dir)))
	b.direct = true
	return b
}

func prepare(t *testing.T, checkout, name string) (dir string, env []string) {
	dir = rig.CopyModule(t, filepath.Join(checkout, "examples", "provider-inprocess"), name)
	rig.Go(t, dir, "mod", "edit", "-replace=github.com/typedref/typedref="+checkout)
	for _, own := range []string{"config", "cmd/api", "internal/acme", "internal/clients", "internal/tfsdk", "internal/tfframework"} {
		rig.Must(t, os.RemoveAll(filepath.Join(dir, own)))
	}
	rig.Must(t, os.CopyFS(dir, os.DirFS("testdata")))
	env = rig.AcmeTerraform(t, dir)
	rig.DumpAcmeSchema(t, dir, env)
	return dir, env
}

func compile(t *testing.T, dir string, env []string) build {
	rig.Generate(t, dir)
	return build{binary: rig.Build(t, dir, "./cmd/provider"), crds: filepath.Join(dir, "package", "crds"), env: env}
}

// A world is a cluster, a vendor and a provider that never polls.
type world struct {
	*rig.Cluster

	vendor   *mock.Server
	provider *rig.Provider
	direct   bool
}

func start(t *testing.T, b build) *world {
	w := &world{Cluster: rig.Start(t), vendor: mock.Accounts(t)}
	w.InstallCRDs(t, b.crds)
	w.secret(t, "default", "credentials", "hush-key")
	w.run(t, b)
	return w
}

func (w *world) run(t *testing.T, b build) {
	w.direct = b.direct
	w.provider = w.Run(t, b.binary, b.env, "-endpoint="+w.vendor.URL, "-poll=24h", "-v=1", "-max-reconcile-rate=100")
}

// secret creates or changes a Secret whose key is "value". Every value that must stay hidden has "hush".
func (w *world) secret(t *testing.T, namespace, name, value string) rig.Object {
	t.Helper()
	const manifest = "apiVersion: v1\nkind: Secret\nmetadata: {name: %s, namespace: %s}\nstringData: {value: %q}"
	rig.Must(t, w.ServerSideApply(t, fmt.Sprintf(manifest, name, namespace, value), true))
	return w.Object("v1", "Secret", namespace, name)
}

// A path is a kind in one scope, and so one way to Terraform.
type path struct {
	kind    string
	cluster bool
}

func (p path) String() string {
	return strings.ToLower(p.kind) + map[bool]string{true: "-cluster", false: "-namespaced"}[p.cluster]
}

// paths write in the background, as upjet's kinds do by default.
func paths() []path {
	return []path{{"Login", true}, {"Seat", true}, {"Login", false}, {"Seat", false}}
}

// allPaths adds those that write within the reconcile.
func allPaths() []path {
	return append(paths(), path{"Synclogin", true}, path{"Synclogin", false}, path{"Syncseat", false})
}

// each runs a subtest for every path at once, and waits for them.
func (w *world) each(t *testing.T, title string, on []path, run func(site)) {
	var all sync.WaitGroup
	for _, p := range on {
		all.Go(func() {
			t.Run(title+"/"+p.String(), func(t *testing.T) { run(site{world: w, path: p, t: t, namespace: "default"}) })
		})
	}
	all.Wait()
}

// A site is one test on one path. Its names are short: each stands for one of the path's own.
type site struct {
	*world
	path

	t         *testing.T
	namespace string
}

func (s site) name(short string) string {
	return short + "-" + s.String()
}

func (s site) object(short string) rig.Object {
	if s.cluster {
		return s.Object("cloud.acme.crossplane.io/v1alpha1", s.kind, "", s.name(short))
	}
	return s.Object("cloud.acme.m.crossplane.io/v1alpha1", s.kind, s.namespace, s.name(short))
}

func (s site) setSecret(short, value string) rig.Object {
	s.t.Helper()
	return s.secret(s.t, s.namespace, s.name(short), value)
}

// ref returns a SecretRef to what setSecret stores.
func (s site) ref(short string) string {
	if s.cluster {
		return fmt.Sprintf("{namespace: %s, name: %s, key: value}", s.namespace, s.name(short))
	}
	return fmt.Sprintf("{name: %s, key: value}", s.name(short))
}

// apply gives the vendor's account the object's name.
func (s site) apply(short, forProvider string) rig.Object {
	s.t.Helper()
	return s.applyWith(short, "", "", forProvider)
}

// applyWith takes more of metadata and of spec.
func (s site) applyWith(short, metadata, spec, forProvider string) rig.Object {
	s.t.Helper()
	o := s.object(short)
	const manifest = "apiVersion: %s\nkind: %s\nmetadata: {namespace: %q, name: %s, %s}\nspec: {forProvider: {name: %[4]s, %[6]s}, %[7]s}"
	rig.Must(s.t, s.ServerSideApply(s.t, fmt.Sprintf(manifest, o.APIVersion, o.Kind, o.Namespace, o.Name, metadata, forProvider, spec), true))
	return o
}

func (s site) annotate(o rig.Object, key, valueJSON string) {
	s.t.Helper()
	o.Patch(s.t, fmt.Sprintf(`{"metadata": {"annotations": {%q: %s}}}`, key, valueJSON))
}

// arrives waits until the vendor has one account of the object's, with fields given as path=JSON, and the object is ready.
func (s site) arrives(o rig.Object, fields ...string) {
	s.t.Helper()
	s.vendorHas(o, fields...)
	o.WaitReady(s.t)
}

func (s site) vendorHas(o rig.Object, fields ...string) (id string) {
	s.t.Helper()
	rig.Eventually(s.t, func() error {
		ids := s.vendor.Named("account", o.Name)
		if len(ids) != 1 {
			return errors.Errorf("%s: the vendor has the accounts %q; %s", o, ids, o.Field(s.t, "status.conditions"))
		}
		id = ids[0]
		for _, field := range fields {
			at, want, _ := strings.Cut(field, "=")
			if got := s.vendor.Field("account", id, at); got != want {
				return errors.Errorf("%s: the vendor's %s is %s, want %s; %s", o, at, got, want, o.Field(s.t, "status.conditions"))
			}
		}
		return nil
	})
	return id
}

// isDeleted waits for an object to go, and wants no account left of it.
func (s site) isDeleted(o rig.Object) {
	s.t.Helper()
	o.WaitGone(s.t)
	if left := s.vendor.Named("account", o.Name); len(left) > 0 {
		s.t.Errorf("%s is gone, and the vendor still has %q", o, left)
	}
}

func (s site) delete(o rig.Object) {
	s.t.Helper()
	o.StartDeleting(s.t)
	s.isDeleted(o)
}

// wantWrites counts those for an object's account.
func (s site) wantWrites(o rig.Object, want int) {
	s.t.Helper()
	if writes := s.writes(o); len(writes) != want {
		s.t.Errorf("%s: want %d writes, got %v", o, want, writes)
	}
}

func (s site) writes(o rig.Object) []mock.Write {
	return s.vendor.Writes(fmt.Sprintf(`"name":%q`, o.Name))
}
