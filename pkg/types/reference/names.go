package reference

import (
	"go/token"
	"regexp"
	"slices"
	"strings"

	tjtypes "github.com/crossplane/upjet/v2/pkg/types"
	"github.com/crossplane/upjet/v2/pkg/types/name"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/typedref/typedref/internal/schema/tfschema"
	"github.com/typedref/typedref/pkg/types"
)

var goName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9]*$`)

// checkNames returns the drafts whose Ref and Selector fields can be added to
// their structs.
func (p *planner) checkNames(r *resource, drafts []*draft) []*draft {
	byPath := map[string]*draft{}
	blocks := map[string]fieldNames{}
	return slices.DeleteFunc(drafts, func(d *draft) bool {
		at := p.at(r.name, d.Path)
		if first := byPath[d.Path]; first != nil {
			if first.Reference != d.Reference {
				at.fail("the field has two different references, one under a path with wildcards: keep one")
			}
			return true
		}
		byPath[d.Path] = d

		dot := strings.LastIndex(d.Path, ".")
		block, field := d.Path[:dot+1], name.NewFromSnake(d.Path[dot+1:])
		if s := r.settled[d.Path]; s != nil && s.Alias != "" {
			field = name.NewFromSnake(s.Alias)
		}
		if blocks[block] == nil {
			blocks[block] = siblingNames(r, block, d.field)
		}
		plural := d.field.Go.Shape != types.Scalar || d.Options.Join != nil
		blocks[block].claim(at, "refFieldName", d.Reference.RefFieldName, name.ReferenceFieldName(field, plural, d.Reference.RefFieldName))
		blocks[block].claim(at, "selectorFieldName", d.Reference.SelectorFieldName, name.SelectorFieldName(field, d.Reference.SelectorFieldName))
		if d.field.Go.Shape == types.Map && d.Reference.SelectorFieldName != "" {
			at.add(Warning, "a map takes one reference a key and has no selector: remove selectorFieldName")
		}
		return at.failed
	})
}

func siblingNames(r *resource, block string, f types.Field) fieldNames {
	names := fieldNames{}
	around := tfschema.Node{Path: strings.TrimSuffix(block, "."), Schema: &schema.Schema{Elem: &schema.Resource{Schema: f.Siblings}}}
	for _, m := range r.members(around) {
		if !tjtypes.IsObservation(m.Schema) {
			names.take(m.names(), "the field "+m.Path)
		}
	}
	return names
}

func (names fieldNames) claim(at *site, option, override string, n name.Name) {
	if override != "" && (!goName.MatchString(override) || !token.IsExported(n.Camel)) {
		at.fail("%s is %q: use letters and digits, as in MonitorRef", option, override)
		return
	}
	for _, spelling := range []string{n.Camel, n.LowerCamelComputed} {
		if owner, taken := names[spelling]; taken {
			at.fail("the generated field %s collides with %s: choose another name with %s", spelling, owner, option)
			return
		}
	}
	names.take([]string{n.Camel, n.LowerCamelComputed}, "one of the reference on "+at.path)
}
