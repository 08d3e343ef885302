package upjetgen

import (
	"bytes"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/crossplane/upjet/v2/pkg/config"
	tjtypes "github.com/crossplane/upjet/v2/pkg/types"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/schema/fieldspec"
	"github.com/typedref/typedref/internal/schema/refspec"
	"github.com/typedref/typedref/internal/schema/tfschema"
)

const referencesField = `
	// References fill fields of forProvider from other objects, and leave the spec as it is.
	// +kubebuilder:validation:Optional
	// +kubebuilder:validation:MaxItems=64
	// +listType=map
	// +listMapKey=field
	References []%sReference ` + "`json:\"references,omitempty\"`"

// declares reports whether a kind gets spec.references. A conversion to a version that lacks the field would drop it.
func (g *Generator) declares(r *config.Resource) bool {
	lacks := func(version string) bool {
		return !bytes.Contains(g.Kept[g.typesFile(r, version)], []byte(strconv.Quote(refspec.SpecPackage)))
	}
	return g.ManifestReferences && !slices.ContainsFunc(g.FrozenVersions(g.Scope, r), lacks)
}

var forProviderField = regexp.MustCompile("(?m)^\\s*ForProvider\\s+\\w+\\s+`json:\"forProvider\"`.*$")

// withReferences adds that field to a rendered file.
func withReferences(src []byte, qualifier string) ([]byte, error) {
	at := forProviderField.FindIndex(src)
	if at == nil {
		return nil, errors.New("manifest references need the types template to declare the spec's ForProvider on a line of its own")
	}
	return slices.Concat(src[:at[1]], fmt.Appendf(nil, referencesField, qualifier), src[at[1]:]), nil
}

// allowReferences lets a manifest leave out what the CRD's schema itself would require. The plugin still does.
func allowReferences(all structs, gen tjtypes.Generated) {
	for _, root := range []string{gen.ForProviderType.Obj().Name(), gen.InitProviderType.Obj().Name()} {
		for _, s := range all.reachable(root) {
			for _, f := range s.fields {
				f.comment = strings.Replace(f.comment, "// +kubebuilder:validation:Required\n", optionalLine, 1)
				if f.isRequiredSecret() {
					omitWhenUnset(f)
				}
			}
		}
	}
}

// addListsAroundSecrets is for spec.references, which finds a sensitive attribute with no schema at hand.
func addListsAroundSecrets(carried map[string]fieldspec.Carriage, block *schema.Resource) {
	for _, attribute := range slices.Collect(maps.Keys(carried)) {
		if !carried[attribute].IsSecret() {
			continue
		}
		for around := tfschema.At(attribute).Parent(); around != ""; around = tfschema.At(around).Parent() {
			s := tfschema.Find(block, tfschema.Referable, around)
			if s != nil && (s.Type == schema.TypeList || s.Type == schema.TypeSet) {
				carried[around] = fieldspec.CarryList
			}
		}
	}
}

// orReferenced lets a rule pass when spec.references has a field of that name on its way.
func (r rule) orReferenced() rule {
	pattern := `(^|[.])` + regexp.QuoteMeta(strings.TrimSuffix(r.field, "SecretRef")) + `(SecretRef)?($|[^A-Za-z0-9])`
	r.test += " || (has(self.references) && self.references.exists(r, r.field.matches(r'" + pattern + "')))"
	return r
}
