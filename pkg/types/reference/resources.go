package reference

import (
	"cmp"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"github.com/gobuffalo/flect"
	"golang.org/x/mod/module"
	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/typedref/typedref/internal/repo/layout"
	"github.com/typedref/typedref/internal/schema/fieldspec"
)

var versionName = regexp.MustCompile(`^v[0-9][a-z0-9]{0,61}$`)

// maxCRDName leaves room for ".yaml" in a file name of 255 bytes.
const maxCRDName = 250

// checkResources finds the names that upjet would panic on or lose, that would not
// compile, or that an API server would refuse. Messages about a resource name no
// root group, so that both scopes give the same ones.
func (p *planner) checkResources() {
	if p.provider != nil {
		p.checkProvider()
	}
	folders, groups := map[string]*resource{}, map[string]bool{}
	// The API server wants each singular and plural once in a group.
	names := map[groupKind]*resource{}
	for _, name := range p.names {
		r := p.resources[name]
		at, group := p.at(name, ""), layout.Group(p.provider, r.Resource)
		checkKind(at, r, group)
		checkIdentity(at, r)

		if first := folders[r.group]; first == nil {
			folders[r.group] = r
		} else if !groups[group] {
			at.fail("its group %q and the group %q of %s would share the folder %s: change a shortGroup",
				r.ShortGroup, first.ShortGroup, first.name, r.group)
		}
		groups[group] = true

		singular, plural := groupKind{r.group, strings.ToLower(r.Kind)}, groupKind{r.group, r.plural()}
		switch other := cmp.Or(names[singular], names[plural]); {
		case other == nil:
			names[singular], names[plural] = r, r
		case strings.EqualFold(other.Kind, r.Kind):
			at.fail("its kind %s is also the kind of %s in the group %s: change a kind or a shortGroup", r.Kind, other.name, r.group)
		case other.plural() == plural.kind:
			at.fail("its kind %s and the kind %s of %s have one plural, %s, so one CRD would replace the other: change a kind",
				r.Kind, other.Kind, other.name, plural.kind)
		default:
			at.fail("of its kind %s and the kind %s of %s, one is the plural of the other, so Kubernetes would serve only one: change a kind",
				r.Kind, other.Kind, other.name)
		}
		for _, suffix := range []string{"List", "Spec", "Status", "Parameters", "InitParameters", "Observation"} {
			if other := p.byKind[groupKind{r.group, r.Kind + suffix}]; other != nil && (other.Version == r.Version || suffix == "List") {
				p.at(other.name, "").fail("its kind %s is also a Go type of %s: change a kind or a shortGroup", other.Kind, name)
			}
		}
	}
}

func (r *resource) plural() string {
	return cmp.Or(r.Path, flect.Pluralize(strings.ToLower(r.Kind)))
}

func (p *planner) checkProvider() {
	at, root := p.at("", ""), p.provider.RootGroup
	switch {
	case len(validation.IsDNS1123Subdomain(root)) > 0:
		at.fail("the root group is %q: set it to a lower-case domain name", root)
	case apihelpers.IsProtectedCommunityGroup(root):
		at.fail("the root group is %s, and Kubernetes keeps the groups below k8s.io and kubernetes.io for itself: "+
			"set rootGroup to a domain of your own", root)
	}
	if short := p.provider.ShortName; short != "" && len(validation.IsDNS1035Label(short)) > 0 {
		at.fail("the provider's short name is %q, which Kubernetes refuses as a category: "+
			"set prefix, or ShortName, to lower-case letters, digits and inner hyphens", short)
	}
}

// unusable reports whether Go could not import a package from a folder of this name.
func unusable(dir string) bool {
	return slices.Contains([]string{"internal", "vendor", "testdata"}, dir) || module.CheckImportPath(dir) != nil
}

func checkKind(at *site, r *resource, group string) {
	const longest = validation.DNS1035LabelMaxLength
	switch lower := strings.ToLower(r.Kind); {
	case !goName.MatchString(r.Kind) || !token.IsExported(r.Kind):
		at.fail("its kind is %q: set kind to letters and digits that start with a capital", r.Kind)
	case token.IsKeyword(lower) || slices.Contains([]string{"main", "init", "documentation"}, lower) || (unusable(lower) && lower != "vendor"):
		at.fail("its kind %s would name a Go package %q, a word that Go reserves: choose another kind", r.Kind, lower)
	case slices.Contains([]string{"CRDGroup", "CRDVersion", "CRDGroupVersion", "SchemeBuilder", "AddToScheme"}, r.Kind):
		at.fail("its kind %s is a name that every API package declares: choose another kind", r.Kind)
	case len(r.Kind+"List") > longest:
		at.fail("its kind has %d characters, and Kubernetes allows %d: choose a shorter kind", len(r.Kind), longest-len("List"))
	case len(r.plural()+"."+group) > maxCRDName:
		at.fail("the name of its CRD would be longer than %d characters: choose a shorter kind, shortGroup or rootGroup", maxCRDName)
	case !strings.Contains(group, "."):
		at.fail("its group has no dot, which Kubernetes demands: set shortGroup, or a rootGroup that has one")
	}
}

func checkIdentity(at *site, r *resource) {
	malformed := len(validation.IsDNS1123Subdomain(strings.ToLower(r.ShortGroup))) > 0
	if (r.ShortGroup != "" && malformed) || unusable(r.group) {
		at.fail("its group is %q: set shortGroup to lower-case letters, digits and hyphens, "+
			"other than a word that Go reserves for folders, such as internal, vendor or aux", r.ShortGroup)
	}
	for _, v := range append([]string{r.Version}, r.PreviousVersions...) {
		if !versionName.MatchString(v) {
			at.fail("its version is %q: use one such as v1alpha1", v)
		}
	}
	if r.Path != "" && len(validation.IsDNS1035Label(r.Path)) > 0 {
		at.fail("its plural is %q: use lower-case letters and digits", r.Path)
	}
	if !goable.MatchString(fieldspec.TypeName(r.Name)) {
		at.fail("its name is %q, which is no Terraform name: remove the resource", r.Name)
	}
}
