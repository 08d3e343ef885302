package overtime

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/pkg/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/typedref/typedref/e2e/mock"
	"github.com/typedref/typedref/e2e/rig"
)

const (
	odd  = "9007199254740993" // 2^53+1
	even = "9007199254740992" // what a float64 makes of it

	resolved = "typedref.github.io/resolved"
	follow   = "typedref.github.io/follow"
	refresh  = "typedref.github.io/refresh"
)

// A build is the provider, generated with some options.
type build struct {
	binary, crds string
}

func generate(t testing.TB, name, options string) build {
	t.Helper()
	return generateWith(t, rig.Path(), name, options)
}

// generateWith takes a checkout of typedref.
func generateWith(t testing.TB, checkout, name, options string) build {
	t.Helper()
	dir := rig.CopyModule(t, filepath.Join(checkout, "examples", "provider-inprocess"), "overtime-"+name)
	rig.Go(t, dir, "mod", "edit", "-replace=github.com/typedref/typedref="+checkout)
	rig.Must(t, os.RemoveAll(filepath.Join(dir, "config")))
	rig.Must(t, os.CopyFS(dir, os.DirFS("testdata")))
	replace := func(file, old, new string) { rig.Replace(t, filepath.Join(dir, file), old, new) }
	if checkout != rig.Path() {
		replace("config/provider.go", ", trconfig.WaitReady()", "")
		replace("config/provider.go", "addSources(", "_ = (")
		rig.Must(t, os.Remove(filepath.Join(dir, "config", "sources.go")))
	}
	replace("cmd/generator/main.go", `"config/schema.json"`, `"config"`)
	replace("cmd/generator/main.go", "pipeline.WithCRDs()", "pipeline.WithCRDs(), "+options)
	rig.Generate(t, dir)
	for _, scope := range []string{"cluster", "namespaced"} {
		replace("internal/controller/"+scope+"/zz_setup.go", "pool.Setup,", "")
	}
	return build{rig.Build(t, dir, "./cmd/provider"), filepath.Join(dir, "package", "crds")}
}

// A world is a cluster, the provider and the vendor.
type world struct {
	*rig.Cluster

	provider *rig.Provider
	vendor   *mock.Server
	sites    atomic.Int32
}

// Nothing waits for a poll, so what comes in time has come by a watch or by back-off.
func (w *world) flags() []string {
	return []string{"-endpoint=" + w.vendor.URL, "-poll=1h", "-max-reconcile-rate=200"}
}

func start(t testing.TB, b build) *world {
	t.Helper()
	w := &world{Cluster: rig.Start(t), vendor: mock.Things(t)}
	w.InstallCRDs(t, b.crds)
	w.provider = w.Run(t, b.binary, nil, w.flags()...)
	return w
}

// grant gives a group some rules, as YAML, and returns the ClusterRole, which has the group's name.
func (w *world) grant(t testing.TB, group, rules string) rig.Object {
	t.Helper()
	const manifest = `
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: %[1]s}
rules:%[2]s
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: %[1]s}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: %[1]s}
subjects: [{apiGroup: rbac.authorization.k8s.io, kind: Group, name: %[1]s}]
`
	return w.Create(t, fmt.Sprintf(manifest, group, rules))[0]
}

// A site is one case's corner of a world. In its YAML, $ starts its names.
type site struct {
	*world

	t                             testing.TB
	prefix, apiVersion, namespace string
}

func (w *world) site(t testing.TB, namespaced bool) site {
	s := site{world: w, t: t, prefix: fmt.Sprintf("s%d-", w.sites.Add(1)), apiVersion: "cloud.acme.crossplane.io/v1alpha1"}
	if namespaced {
		s.apiVersion, s.namespace = "cloud.acme.m.crossplane.io/v1alpha1", "default"
	}
	return s
}

// run plays each case at once in both scopes, and so with both sorts of connector.
func (w *world) run(t *testing.T, cases map[string]func(site)) {
	var wg sync.WaitGroup
	for name, play := range cases {
		for scope, namespaced := range map[string]bool{"cluster": false, "namespaced": true} {
			wg.Go(func() { t.Run(name+"/"+scope, func(t *testing.T) { play(w.site(t, namespaced)) }) })
		}
	}
	wg.Wait()
}

func (s site) expand(text string) string {
	return strings.ReplaceAll(text, "$", s.prefix)
}

func (s site) object(kind, name string) rig.Object {
	return s.Object(s.apiVersion, kind, s.namespace, s.prefix+name)
}

func (s site) manifest(kind, name, metadata, forProvider string) string {
	return s.expand(fmt.Sprintf("---\napiVersion: %s\nkind: %s\nmetadata: {name: $%s, namespace: %q, %s}\nspec: {forProvider: {%s}}\n",
		s.apiVersion, kind, name, s.namespace, metadata, forProvider))
}

// pools creates a Pool of each name=ID[,team]. Its team is red unless it says.
func (s site) pools(all ...string) {
	s.t.Helper()
	for _, text := range all {
		name, rest, _ := strings.Cut(text, "=")
		id, team, _ := strings.Cut(rest+",red", ",")
		team, _, _ = strings.Cut(team, ",")
		s.Create(s.t, s.manifest("Pool", name, fmt.Sprintf("labels: {team: $%s}, annotations: {crossplane.io/external-name: %q}", team, id), ""))
	}
}

func (s site) recreate(pool string) {
	s.t.Helper()
	name, _, _ := strings.Cut(pool, "=")
	s.object("Pool", name).Delete(s.t)
	s.pools(pool)
}

func (s site) thingManifest(name, forProvider string) string {
	return s.manifest("Thing", name, "", "name: $"+name+", "+forProvider)
}

// apply is a server-side apply of a Thing, which fails on a conflict.
func (s site) apply(name, forProvider string) rig.Object {
	s.t.Helper()
	rig.Eventually(s.t, func() error {
		// One that lands between the resolver's two patches conflicts once.
		return s.ServerSideApply(s.t, s.thingManifest(name, forProvider), false)
	})
	return s.object("Thing", name)
}

// annotate removes an annotation whose value is empty.
func (s site) annotate(o rig.Object, key, value string) {
	s.t.Helper()
	quoted := "null"
	if value != "" {
		quoted = fmt.Sprintf("%q", value)
	}
	o.Patch(s.t, fmt.Sprintf(`{"metadata":{"annotations":{%q:%s}}}`, key, quoted))
}

// poke stands for the next poll.
func (s site) poke(o rig.Object) {
	s.t.Helper()
	s.annotate(o, "poked", rand.Text())
}

func (s site) id(o rig.Object) (id string) {
	s.t.Helper()
	o.Wait(s.t, func(u *unstructured.Unstructured) error {
		id = u.GetAnnotations()["crossplane.io/external-name"]
		if id == "" {
			return errors.New("it has no external name")
		}
		return nil
	})
	return id
}

// sent waits until the vendor has each path=JSON, and the object's status shows
// that it has been observed since.
func (s site) sent(o rig.Object, all ...string) {
	s.t.Helper()
	id := s.id(o)
	o.Wait(s.t, func(u *unstructured.Unstructured) error {
		for _, text := range all {
			path, want, _ := strings.Cut(text, "=")
			if got := s.vendor.Field("thing", id, path); got != want {
				return errors.Errorf("the vendor's %s is %s, want %s; the object has %s and %s",
					path, got, want, rig.Field(u, "spec.forProvider"), u.GetAnnotations()[resolved])
			}
		}
		return rig.Ready(u)
	})
}

// says waits for the condition References, at the object's generation.
func (s site) says(o rig.Object, status string, parts ...string) {
	s.t.Helper()
	for i := range parts {
		parts[i] = s.expand(parts[i])
	}
	o.WaitCondition(s.t, "References", status, parts...)
}

// neverSent checks every write of an object so far.
func (s site) neverSent(o rig.Object, pattern string) {
	s.t.Helper()
	for _, w := range s.vendor.Writes(`"name":"` + o.Name + `"`) {
		if w.Method != "DELETE" && regexp.MustCompile(pattern).MatchString(w.Body) {
			s.t.Errorf("the vendor was sent %s", w.Body)
		}
	}
}

// settles checks that some reconciles leave an object's spec and annotations alone.
func (s site) settles(o rig.Object) {
	s.t.Helper()
	s.provider.Reconcile(s.t, o)
	before := o.Get(s.t)
	for range 3 {
		s.provider.Reconcile(s.t, o)
	}
	after := o.Get(s.t)
	if after.GetGeneration() != before.GetGeneration() ||
		after.GetAnnotations()[resolved] != before.GetAnnotations()[resolved] {
		s.t.Errorf("%s went from generation %d to %d, and has the record %s", o,
			before.GetGeneration(), after.GetGeneration(), after.GetAnnotations()[resolved])
	}
}
