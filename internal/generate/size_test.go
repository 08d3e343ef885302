package generate

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/typedref/typedref/internal/definition"
	"github.com/typedref/typedref/internal/repo/cache"
)

func TestHugeResourceIsNamedBeforeTheWait(t *testing.T) {
	t.Setenv(cache.Env, "off")
	block := func(fields int, of *schema.Schema) *schema.Schema {
		inner := &schema.Resource{Schema: map[string]*schema.Schema{}}
		for i := range fields {
			inner.Schema[fmt.Sprint("field", i)] = of
		}
		return &schema.Schema{Type: schema.TypeList, Optional: true, Elem: inner}
	}
	d := newDemo(2)
	d.scopes = []string{definition.ScopeCluster, definition.ScopeNamespaced}
	c := d.config(t.TempDir())
	c.Cluster.Resources[demoName(1)].TerraformResource.Schema["definition"] = block(200,
		block(99, &schema.Schema{Type: schema.TypeString, Optional: true}))

	// Cancelled, so that there is no wait: the warning must not need it.
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var out strings.Builder
	c.Warnings = cancelling{&out, cancel}
	c.Progress = func(string, int, int) { t.Error("work was done before the warning") }
	if _, err := Run(ctx, c); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	for _, want := range []string{"\n", demoName(1), "too large to install", "set the type of definition to json"} {
		if strings.Count(out.String(), want) != 1 {
			t.Errorf("want %q once in:\n%s", want, &out)
		}
	}
}

type cancelling struct {
	io.Writer
	cancel func()
}

func (c cancelling) Write(text []byte) (int, error) {
	defer c.cancel()
	return c.Writer.Write(text)
}
