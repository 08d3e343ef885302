package owner

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/typedref/typedref/internal/object"
)

const (
	id, inBlock = "spec.forProvider.id", "spec.forProvider.rule[0].id"

	ownsID   = `"f:spec":{"f:forProvider":{"f:id":{}}}`
	ownsList = `"f:spec":{"f:forProvider":{"f:rule":{}}}`
	// These mark the provider, and a client-side apply.
	ownsFinalizer = `"f:metadata":{"f:finalizers":{"v:\"finalizer.managedresource.crossplane.io\"":{}}},`
	ownsManifest  = `"f:metadata":{"f:annotations":{"f:` + corev1.LastAppliedConfigAnnotation + `":{}}},`
)

type managers = []metav1.ManagedFieldsEntry

func entry(name string, operation metav1.ManagedFieldsOperationType, fields string) metav1.ManagedFieldsEntry {
	return metav1.ManagedFieldsEntry{Manager: name, Operation: operation, FieldsV1: &metav1.FieldsV1{Raw: []byte("{" + fields + "}")}}
}

func updated(name, fields string) metav1.ManagedFieldsEntry {
	return entry(name, metav1.ManagedFieldsOperationUpdate, fields)
}

func applied(fields string) metav1.ManagedFieldsEntry {
	return entry("flux", metav1.ManagedFieldsOperationApply, fields)
}

// stored takes the JSON of forProvider, of atProvider and of a client-side apply's forProvider.
func stored(t *testing.T, spec, status, manifest string, by managers) *Object {
	t.Helper()
	u := &unstructured.Unstructured{}
	text := fmt.Sprintf(`{"apiVersion":"t/v1","kind":"T","spec":{"forProvider":{%s}},"status":{"atProvider":{%s}}}`, spec, status)
	if err := u.UnmarshalJSON([]byte(text)); err != nil {
		t.Fatal(err)
	}
	if manifest != "" {
		u.SetAnnotations(map[string]string{corev1.LastAppliedConfigAnnotation: `{"spec":{"forProvider":{` + manifest + `}}}`})
	}
	u.SetManagedFields(by)
	return Of(u)
}

func TestWhoSetAField(t *testing.T) {
	for name, c := range map[string]struct {
		at, manifest string
		by           managers
		want         Owner
	}{
		"no manager":                  {id, "", nil, Nobody},
		"our resolver":                {id, "", managers{updated(Manager, ownsID)}, Resolver},
		"Crossplane's resolver":       {id, "", managers{entry(stockManager, metav1.ManagedFieldsOperationApply, ownsID)}, Resolver},
		"late initialization":         {id, "", managers{updated("provider", ownsFinalizer+ownsID)}, Provider},
		"a patch":                     {id, "", managers{updated("kubectl-patch", ownsID)}, Updater},
		"kubectl edit":                {id, "", managers{updated(editorManager, ownsID)}, Editor},
		"an apply beside a resolver":  {id, "", managers{updated(Manager, ownsID), applied(ownsID)}, Declared},
		"a client-side manifest":      {id, `"id":7`, managers{updated(Manager, ownsID)}, Declared},
		"a manifest of another value": {id, `"id":8`, managers{updated(Manager, ownsID)}, Resolver},
		"another field's manager":     {id, "", managers{applied(ownsList)}, Nobody},
		"an applied list":             {inBlock, "", managers{applied(ownsList)}, Applier},
		"a list that we wrote":        {inBlock, "", managers{updated(Manager, ownsList)}, Nobody},
		"a list merged by key": {
			inBlock, "", managers{updated(Manager, `"f:spec":{"f:forProvider":{"f:rule":{"k:{\"name\":\"a\"}":{"f:id":{}}}}}`)}, Resolver,
		},
	} {
		if got := stored(t, `"id":7,"rule":[{"name":"a","id":7}]`, "", c.manifest, c.by).Owner(c.at); got != c.want {
			t.Errorf("%s: got owner %d, want %d", name, got, c.want)
		}
	}
}

func TestResolverAloneEndsWhenAManifestHasTheField(t *testing.T) {
	by := managers{updated(Manager, ownsID)}
	if !stored(t, `"id":7`, "", "", by).ResolverAlone(id) {
		t.Error("a field that only the resolver owns is not its own")
	}
	if stored(t, `"id":7`, "", `"id":8`, by).ResolverAlone(id) {
		t.Error("a field of the manifest is the resolver's")
	}
}

func TestAppliedElementsOfASet(t *testing.T) {
	by := managers{
		applied(`"f:spec":{"f:forProvider":{"f:ids":{"v:\"b\"":{}}}}`),
		updated(Manager, `"f:spec":{"f:forProvider":{"f:ids":{"v:\"a\"":{}}}}`),
	}
	if got := stored(t, `"ids":["a","b"]`, "", "", by).AppliedElements("spec.forProvider.ids"); !slices.Equal(got, []string{"b"}) {
		t.Errorf("got %q", got)
	}
}

func TestTheVendorsValuesAreExact(t *testing.T) {
	o := stored(t, "", `"rule":[{"id":9007199254740993},{"id":8}]`, "", nil)
	if got := o.Vendor(inBlock); !slices.Equal(got, []string{"9007199254740993"}) {
		t.Errorf("in its block: %q", got)
	}
	if got := o.VendorAnywhere(inBlock); !slices.Equal(got, []string{"9007199254740993", "8"}) {
		t.Errorf("in any block: %q", got)
	}
	if got := o.Vendor("spec.initProvider.rule[0].id"); got != nil {
		t.Errorf("for initProvider: %q", got)
	}
}

func TestCheckRounded(t *testing.T) {
	const exact, rounded = `"id":9007199254740993`, `"id":9007199254740992`
	for name, c := range map[string]struct {
		status, manifest string
		by               metav1.ManagedFieldsEntry
		resolved         bool
		want             string
	}{
		"a client-side apply":         {"", exact, updated("kubectl", ownsManifest+ownsID), false, "since a client-side apply rounds"},
		"an edit of a known number":   {exact, "", updated(editorManager, ownsID), false, "where the vendor has 9007199254740993"},
		"an edit of a new number":     {"", "", updated(editorManager, ownsID), false, "may not be what you typed"},
		"a patch of a known number":   {exact, "", updated("tool", ownsID), false, "a tool may have rounded it"},
		"an edit that the vendor has": {rounded, "", updated(editorManager, ownsID), false, ""},
		"a patch of a new number":     {"", "", updated("tool", ownsID), false, ""},
		"a server-side apply":         {exact, "", applied(ownsID), false, ""},
		"a resolved value":            {exact, "", updated(editorManager, ownsID), true, ""},
	} {
		err := stored(t, rounded, c.status, c.manifest, managers{c.by}).CheckRounded(func(object.Path) bool { return c.resolved })
		if (err == nil) != (c.want == "") || !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
	}
}
