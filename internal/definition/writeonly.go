package definition

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/typedref/typedref/internal/schema/tfschema"
)

// WriteOnly returns a resource's write-only arguments, without those that lie inside another.
func WriteOnly(tf *schema.Resource) (found []tfschema.Node) {
	_ = tfschema.Walk(tf, tfschema.Generated, func(n tfschema.Node) bool { // The Plan reports one that is too deep.
		if n.Schema == nil || !n.Schema.WriteOnly {
			return true
		}
		found = append(found, n)
		return false
	})
	return found
}

// hideWriteOnly has those arguments come from Secrets. It takes their versions out of the schema, since the
// provider counts them, and returns their paths. One stays if the author keeps its argument plain.
func hideWriteOnly(tf *schema.Resource, fields map[string]Field) (versions map[string]string) {
	versions = map[string]string{}
	var usersOwn []string
	for _, n := range WriteOnly(tf) {
		n.Schema.Sensitive = true
		switch version := versionOf(tf, n); {
		case !fields[n.Path].IsSensitive(true):
			usersOwn = append(usersOwn, version)
		case version != "":
			versions[n.Path] = version
		}
	}

	maps.DeleteFunc(versions, func(_, version string) bool { return slices.Contains(usersOwn, version) })
	for _, version := range versions {
		n := tfschema.At(version)
		delete(blockAround(tf, n), n.Name)
	}
	return versions
}

// versionOf returns the path of the argument that has a write-only one sent, or "". Only names tell: it is
// password_wo_version, or one that several share, or that of a block which has only such arguments.
func versionOf(tf *schema.Resource, n tfschema.Node) string {
	block, prefix := blockAround(tf, n), strings.TrimSuffix(n.Path, n.Name)
	var shared []string
	for _, name := range slices.Sorted(maps.Keys(block)) {
		switch of := versioned(name, block[name]); {
		case of == n.Name:
			return prefix + name
		case strings.HasSuffix(of, "_wo") && block[of] == nil:
			shared = append(shared, prefix+name)
		}
	}
	if len(shared) == 1 {
		return shared[0]
	}

	isStored := func(field *schema.Schema) bool { return !field.WriteOnly }
	if n.Parent() == "" || slices.ContainsFunc(slices.Collect(maps.Values(block)), isStored) {
		return ""
	}
	return versionOf(tf, tfschema.At(n.Parent()))
}

// versioned returns the name that a field is named as the version of, or "".
func versioned(name string, field *schema.Schema) string {
	counts := field.Type == schema.TypeString || tfschema.IsNumber(field.Type)
	if !counts || field.WriteOnly || (field.Computed && !field.Optional) {
		return ""
	}
	for _, suffix := range []string{"_version", "_revision"} {
		if of, found := strings.CutSuffix(name, suffix); found {
			return of
		}
	}
	return ""
}

// blockAround returns a field and those beside it.
func blockAround(tf *schema.Resource, n tfschema.Node) map[string]*schema.Schema {
	if n.Parent() != "" {
		tf = tfschema.Block(tfschema.Find(tf, tfschema.Generated, n.Parent()))
	}
	if tf == nil {
		return nil
	}
	return tf.Schema
}
