package reference_test

import (
	"testing"

	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	trconfig "github.com/typedref/typedref/pkg/config"
	"github.com/typedref/typedref/pkg/types/reference"
)

func TestABindingHasItsOwnCopyOfItsOptions(t *testing.T) {
	r := config.DefaultResource("p_node",
		&schema.Resource{Schema: map[string]*schema.Schema{"peers": {Type: schema.TypeString, Optional: true}}}, nil, nil)
	r.References["peers"] = trconfig.AnyOf([]config.Reference{trconfig.To("p_node", trconfig.Attribute("id"), trconfig.Format("<%s>"))},
		trconfig.Join(","))
	plan := reference.NewPlan(&config.Provider{RootGroup: "example.com", Resources: map[string]*config.Resource{r.Name: r}})
	if err := plan.Err(); err != nil {
		t.Fatal(err)
	}
	edited := plan.Bindings()[0].Options
	*edited.Join, *edited.AnyOf[0].Format, edited.AnyOf[0].Attributes[0] = "", "", ""

	if o := plan.Bindings()[0].Options; *o.Join+*o.AnyOf[0].Format+o.AnyOf[0].Attributes[0] != ",<%s>id" {
		t.Errorf("the options are %s", o.Encode())
	}
}
