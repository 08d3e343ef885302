package definition

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/typedref/typedref/internal/schema/fieldspec"
	"github.com/typedref/typedref/internal/schema/tfschema"
	"github.com/typedref/typedref/internal/text/spell"
)

// HasSettableID reports whether a configuration may give the id, and the external name does not.
// One that is also computed does not count: SDKv2 declares such an id for every resource, and refuses a value for it.
func HasSettableID(r *config.Resource) bool {
	id := r.TerraformResource.Schema["id"]
	if id == nil || id.Computed || slices.Contains(r.ExternalName.OmittedFields, "id") {
		return false
	}
	return id.Type == schema.TypeString || tfschema.IsNumber(id.Type)
}

// addTraits comes after the author's configurators, which may replace a resource's conversions.
func (b *builder) addTraits(r *config.Resource) {
	c, own := b.Config, b.Config.Resources[r.Name]
	t := fieldspec.Traits{
		IDIsArgument:   c.IDArguments && HasSettableID(r),
		BlockLimits:    c.BlockLimits,
		NameAttribute:  own.ExternalName.Attribute,
		Versions:       b.versions[r.Name],
		LateInit:       cmp.Or(own.LateInit, c.LateInit),
		LateInitFields: map[string]bool{},
	}
	if t.IDIsArgument {
		r.TerraformResource.Schema["id"].Sensitive = false // It is the external name.
	}
	if c.Timeouts {
		t.LateInitFields[schema.TimeoutsConfigKey] = false // They are no value of the vendor's.
	}

	fields := byPath(own.Fields)
	for _, path := range slices.Sorted(maps.Keys(fields)) {
		f := fields[path]
		if (f.LateInit == nil && f.ConnectionKey == "") || !b.hasField(r, path) {
			continue
		}
		if f.LateInit != nil {
			b.chooseLateInit(r, &t, path, *f.LateInit)
		}
		if f.ConnectionKey != "" {
			b.addConnectionKey(r, &t, fieldspec.ConnectionKey{Key: f.ConnectionKey, Path: path})
		}
	}
	t.ConnectionKeys = slices.Concat(b.settingKeys(), t.ConnectionKeys) // The later one wins.
	fieldspec.SetTraits(r, t)
}

func (b *builder) hasField(r *config.Resource, path string) bool {
	if tfschema.Find(r.TerraformResource, tfschema.Generated, path) != nil {
		return true
	}
	n := tfschema.At(path)
	beside := slices.Collect(maps.Keys(blockAround(r.TerraformResource, n)))
	b.report(r.Name, path, "there is no such field: %s", spell.Hint(n.Name, beside, "remove it from fields"))
	return false
}

func (b *builder) chooseLateInit(r *config.Resource, t *fieldspec.Traits, path string, on bool) {
	switch top, _, isNested := strings.Cut(path, "."); {
	case !isNested:
		t.LateInitFields[path] = on
	case on:
		b.report(r.Name, path, "late initialization fills whole fields at the top of the spec: set lateInit to true on %s", top)
	default:
		r.LateInitializer.IgnoredFields = append(r.LateInitializer.IgnoredFields, path)
	}
}

func (b *builder) addConnectionKey(r *config.Resource, t *fieldspec.Traits, k fieldspec.ConnectionKey) {
	fail := func(format string, args ...any) { b.report(r.Name, k.Path, format, args...) }
	taken := slices.IndexFunc(t.ConnectionKeys, func(other fieldspec.ConnectionKey) bool { return other.Key == k.Key })
	repeated := repeatedAround(r.TerraformResource, k.Path)
	switch {
	case len(validation.IsConfigMapKey(k.Key)) > 0 || strings.HasPrefix(k.Key, "attribute."):
		fail("connectionKey is %q: use letters, digits, -, _ and dots, and do not start with \"attribute.\"", k.Key)
	case taken >= 0:
		fail("connectionKey %s is also that of %s: choose another", k.Key, t.ConnectionKeys[taken].Path)
	case repeated != "":
		fail("%s can have several elements, and a key holds one value: set connectionKey on %[1]s, which gives all of it as JSON", repeated)
	case tfschema.Find(r.TerraformResource, tfschema.Generated, k.Path).WriteOnly:
		fail("the field is write-only, so it is stored nowhere: remove connectionKey, and have applications read the Secret that it comes from")
	default:
		t.ConnectionKeys = append(t.ConnectionKeys, k)
	}
}

// repeatedAround returns the first block on the way to a field that can have several elements, or "".
func repeatedAround(tf *schema.Resource, path string) string {
	for i, letter := range path {
		if letter != '.' {
			continue
		}
		if block := tfschema.Find(tf, tfschema.Generated, path[:i]); tfschema.IsCollection(block.Type) && block.MaxItems != 1 {
			return path[:i]
		}
	}
	return ""
}

// settingKeys are checked with the provider block, by Settings.
func (b *builder) settingKeys() (keys []fieldspec.ConnectionKey) {
	fields := b.Config.Plugin.FieldsByPath()
	for _, path := range slices.Sorted(maps.Keys(fields)) {
		if key := fields[path].ConnectionKey; key != "" {
			keys = append(keys, fieldspec.ConnectionKey{Key: key, Path: path, IsSetting: true})
		}
	}
	return keys
}
