package resolve_test

import (
	"context"
	"strings"
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"github.com/typedref/typedref/internal/schema/refspec"
	"github.com/typedref/typedref/pkg/resolve"
	"github.com/typedref/typedref/pkg/types"
)

// quickClient has one target under every name, and does not serialise it.
func quickClient(target *Thing) client.Client {
	return interceptor.NewClient(newClient().(client.WithWatch), interceptor.Funcs{
		Get: func(_ context.Context, _ client.WithWatch, _ client.ObjectKey, o client.Object, _ ...client.GetOption) error {
			*o.(*Thing) = *target
			return nil
		},
	})
}

// thingSchema is the Terraform schema of a Thing.
func thingSchema() *types.Schema {
	optional := func(t schema.ValueType) *schema.Schema { return &schema.Schema{Type: t, Optional: true} }
	block := &schema.Resource{Schema: map[string]*schema.Schema{"port": optional(schema.TypeFloat)}}
	return types.Of(nil, &config.Resource{TerraformResource: &schema.Resource{Schema: map[string]*schema.Schema{
		"name": optional(schema.TypeString), "repo_id": optional(schema.TypeInt), "tags": optional(schema.TypeMap),
		"listed": {Type: schema.TypeList, Optional: true, Elem: block},
		"single": {Type: schema.TypeList, Optional: true, Elem: block, MaxItems: 1},
	}}})
}

// The Plan and the resolver each read a path. What the first accepts, the
// second must find, or wait for.
func FuzzAttributePath(f *testing.F) {
	for _, seed := range []string{
		"name", "tags.team", "tags[a.b]", "tags.0", "listed[1].port", "listed.0.port", "listed.port", "single.port", "single[0].port", "", "[",
		"listed[*].port", "listed.*.port", "single[*].port", "listed[*][*].port", "tags[*]",
		"listed[-1].port", "listed.+1.port", "single[1].port", "listed.0.0.port", "listed[99999999999].port",
	} {
		f.Add(seed)
	}
	planned := thingSchema()
	c := quickClient(fromJSON[Thing](
		`{"status":{"atProvider":{"name":"n","repoId":1,"tags":{"team":"ops"},"listed":[{"port":80},{"port":81}],"single":{"port":82}}}}`))
	f.Fuzz(func(t *testing.T, path string) {
		var values []*string
		refs := []xpv2.Reference{{Name: "a"}}
		err := pass(c, &Thing{}, func(r *resolve.Pass) {
			resolve.List(r, "x", &values, &refs, (*xpv2.Selector)(nil), toThing().Attributes(path))
		})
		// Every generated kind has an id, and a Thing has none.
		if a, refused := planned.Attribute(path); refused != nil || !a.Type.IsPrimitiveType() || a.Path == "id" {
			return
		}
		if err != nil && !strings.Contains(err.Error(), "is not ready") {
			t.Errorf("the Plan accepts %q, but %v", path, err)
		}
		if len(values) > 1 && refspec.ListOf(path) == "" {
			t.Errorf("the Plan takes %q for one value, and it gives %s", path, toJSON(values))
		}
	})
}

// Whatever the annotation holds, one pass settles it, the literals stay, and
// an error's fix works.
func FuzzResolvedAnnotation(f *testing.F) {
	c := quickClient(things("a=7")[0])
	type fields struct {
		IDs    []*int64
		Owners map[string]*int64
	}
	reconcile := func(mg *Thing, spec *fields) (sent fields, err error) {
		refs, keyed := []xpv2.Reference{{Name: "a"}}, map[string]*xpv2.Reference{"k": {Name: "a"}}
		if err := pass(c, mg, func(r *resolve.Pass) {
			resolve.Append(r, "ids", &spec.IDs, &refs, (*xpv2.Selector)(nil), toThing())
			resolve.Map(r, "owners", &spec.Owners, &keyed, toThing())
		}); err != nil {
			return fields{}, err
		}
		sent = *clone(spec)
		for r := resolve.Merge(mg); r.Next(&err); {
			resolve.Append(&r, "ids", &sent.IDs, &refs, (*xpv2.Selector)(nil), toThing())
		}
		return sent, err
	}
	const manifest, resolved = `{"IDs":[1],"Owners":{"mine":1}}`, `{"IDs":[1,7],"Owners":{"k":7,"mine":1}}`
	good := &Thing{}
	if _, err := reconcile(good, fromJSON[fields](manifest)); err != nil {
		f.Fatal(err)
	}
	text := good.Annotations[annotation]
	for _, seed := range []string{
		text, text[:len(text)-1], strings.Replace(text, `"7"`, `"8"`, 1), `{"ids":{"from":"partial","values":["abc"]}}`,
		"", "null", "[]", `{"ids":{"from":"partial"},"gone[0]":{"keys":["k"]}}`,
	} {
		f.Add(seed)
	}

	f.Fuzz(func(t *testing.T, text string) {
		mg, spec := &Thing{}, fromJSON[fields](manifest)
		mg.Annotations = map[string]string{annotation: text}
		sent, err := reconcile(mg, spec)
		if strings.HasPrefix(text, `{"version":2,`) {
			wantEqual(t, toJSON(sent), resolved) // Only version 1 is taken at its word.
		}
		if err != nil {
			wantError(t, err, annotation, "remove it")
			delete(mg.Annotations, annotation)
			sent, err = reconcile(mg, spec)
			wantNoError(t, err)
			wantEqual(t, toJSON(sent), resolved)
		}
		if len(sent.IDs) == 0 || *sent.IDs[0] != 1 || toJSON(sent.Owners["k"]) != "7" {
			t.Errorf("Terraform gets %s", toJSON(sent))
		}
		settled := mg.Annotations[annotation]
		again, err := reconcile(mg, spec)
		wantNoError(t, err)
		wantEqual(t, toJSON(again)+mg.Annotations[annotation], toJSON(sent)+settled)
	})
}
