package upjetgen

import (
	"fmt"
	gotypes "go/types"
	"strings"

	"github.com/crossplane/upjet/v2/pkg/config"
	tjtypes "github.com/crossplane/upjet/v2/pkg/types"
	"github.com/crossplane/upjet/v2/pkg/types/name"

	"github.com/typedref/typedref/internal/schema/fieldspec"
	"github.com/typedref/typedref/internal/schema/tfschema"
)

// GoNames returns the Go names of the fields along a path that has its aliases.
func GoNames(path string) (names []string) {
	for snake := range strings.SplitSeq(path, ".") {
		names = append(names, name.NewFromSnake(snake).Camel)
	}
	return names
}

// editFields finishes what the Plan has settled, where the schema could not say it.
func (g *Generator) editFields(all structs, gen tjtypes.Generated, r *config.Resource, changes fieldspec.Changes) {
	for path, change := range changes {
		aliased := changes.Aliased(path)
		_, chosen := r.ServerSideApplyMergeStrategies[aliased]
		names := GoNames(aliased)
		for _, root := range []string{gen.ForProviderType.Obj().Name(), gen.InitProviderType.Obj().Name(), gen.AtProviderType.Obj().Name()} {
			f := all.holder(root, names[:len(names)-1]).field(names[len(names)-1])
			if f == nil {
				continue
			}
			if change.Alias != "" {
				f.tag = strings.Replace(f.tag, `tf:"`+change.Alias, `tf:"`+path[strings.LastIndex(path, ".")+1:], 1)
			}
			if change.Form == fieldspec.Int64 && g.AtomicSets && !chosen && !change.StaysSet {
				f.comment = strings.Replace(f.comment, setMarker, atomicMarker, 1)
			}
		}
	}
}

// editTraits does so for what typedref.yaml asks of a whole resource.
func editTraits(all structs, gen tjtypes.Generated, r *config.Resource) {
	traits := fieldspec.TraitsOf(r)
	if traits.IDIsArgument {
		all[gen.AtProviderType.Obj().Name()].field("ID").goType = "*string" // The generated GetID needs that.
	}
	if traits.BlockLimits {
		markLimits(all, gen, r)
	}
}

// markLimits leaves status alone, which must take whatever the vendor has. initProvider gets
// no least number, since it may give only some of the elements that forProvider has.
func markLimits(all structs, gen tjtypes.Generated, r *config.Resource) {
	_ = tfschema.Walk(r.TerraformResource, tfschema.Generated, func(n tfschema.Node) bool { // The Plan has checked the depth.
		if n.IsElement || tfschema.Block(n.Schema) == nil {
			return false
		}
		mark := func(root *gotypes.Named, marker string, limit int) {
			if limit == 0 {
				return
			}
			names := GoNames(n.Path)
			f := all.holder(root.Obj().Name(), names[:len(names)-1]).field(names[len(names)-1])
			if f != nil && strings.HasPrefix(f.goType, "[]") {
				f.addMarker(fmt.Sprintf("// +kubebuilder:validation:%s=%d", marker, limit))
			}
		}
		mark(gen.ForProviderType, "MinItems", n.Schema.MinItems)
		mark(gen.ForProviderType, "MaxItems", n.Schema.MaxItems)
		mark(gen.InitProviderType, "MaxItems", n.Schema.MaxItems)
		return true
	})
}

// carried returns what the connector must know of a resource's fields. With the
// hook off, it is nothing, and the Plan has only what upjet generates too.
func (g *Generator) carried(resource string, r *config.Resource) map[string]fieldspec.Carriage {
	carried, changes := map[string]fieldspec.Carriage{}, g.changes[resource]
	if !g.TypedValues {
		return nil
	}
	for path, change := range changes {
		secretRef := func() string { return GoNames(changes.Aliased(path))[strings.Count(path, ".")] + "SecretRef" }
		switch change.Form {
		case fieldspec.Float64:
			carried[path] = fieldspec.CarryFloat
		case fieldspec.JSON, fieldspec.Dynamic:
			carried[path] = fieldspec.CarryJSON
		case fieldspec.Secret:
			carried[path] = fieldspec.CarrySecret.From(secretRef())
		case fieldspec.SecretKeys:
			carried[path] = fieldspec.CarrySecretKeys.From(secretRef())
		case fieldspec.Published:
			carried[path] = fieldspec.CarrySecret
		default:
		}
	}
	if g.ManifestReferences {
		addListsAroundSecrets(carried, r.TerraformResource)
	}
	return carried
}

// upjetsSecrets returns the builder's map of sensitive fields, with Terraform's own
// names, and without those that the connector carries.
func upjetsSecrets(built *config.Resource, changes fieldspec.Changes, carried map[string]fieldspec.Carriage) map[string]string {
	if len(changes) == 0 {
		return built.Sensitive.GetFieldPaths()
	}
	original := map[string]string{}
	for path, change := range changes {
		if change.Alias != "" {
			original[changes.Aliased(path)] = path[strings.LastIndex(path, ".")+1:]
		}
	}
	kept := map[string]string{}
	for tf, crd := range built.Sensitive.GetFieldPaths() {
		steps, aliased := strings.Split(tf, "."), strings.Split(tfschema.Normalize(tf), ".")
		for i := range min(len(steps), len(aliased)) {
			if own, ok := original[strings.Join(aliased[:i+1], ".")]; ok {
				steps[i] = own + strings.TrimPrefix(steps[i], aliased[i])
			}
		}
		tf = strings.Join(steps, ".")
		if carried[tfschema.Normalize(tf)] == "" {
			kept[tf] = crd
		}
	}
	return kept
}
