package upjetgen

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/crossplane/upjet/v2/pkg/config"
	tjtypes "github.com/crossplane/upjet/v2/pkg/types"
	"github.com/crossplane/upjet/v2/pkg/types/name"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/typedref/typedref/internal/schema/tfschema"
	"github.com/typedref/typedref/pkg/types"
)

const (
	ruleMarker = "// +kubebuilder:validation:XValidation:rule=%q,message=%q"
	// unmanaged starts each of upjet's rules.
	unmanaged = "!('*' in self.managementPolicies || 'Create' in self.managementPolicies || 'Update' in self.managementPolicies) || "
	// The API server allows a CRD's rules an estimated cost of 100 million. One that
	// starts with unmanaged costs a little over 3 million, and one on a repeated
	// block up to twice that.
	ruleBudget, repeatedCost = 31, 2
)

var upjetsRule = regexp.MustCompile(`rule="(.*)",message="(spec\.forProvider\.(.*) is a required parameter)"$`)

// A rule is one that applies while the object may be created or updated.
type rule struct {
	test, message string
	// field is the last name of the one that it requires.
	field string
}

// rules returns the markers of the spec: upjet's, as far as an API server takes
// them, and any for required references.
func (g *Generator) rules(all structs, gen tjtypes.Generated, r *config.Resource, bindings []binding) (markers string, warnings []string) {
	var rules []rule
	for line := range strings.SplitSeq(gen.ValidationRules, "\n") {
		m := upjetsRule.FindStringSubmatch(line)
		// A rule cannot name a field that has no type.
		isUntyped := func(f *fieldDecl) bool { return f.jsonName() == m[3] && f.inner == "JSON" }
		if m != nil && !slices.ContainsFunc(all[gen.ForProviderType.Obj().Name()].fields, isUntyped) {
			rules = append(rules, rule{strings.TrimPrefix(m[1], unmanaged), m[2], m[3]})
		}
	}
	budget := ruleBudget
	for _, b := range bindings {
		if !g.RequireReferences || !g.needsValue(b) {
			continue
		}
		switch required := newRequirement(all, gen, r, b); {
		case required.holder == nil:
		case !required.repeated:
			rules = append(rules, required.ofSpec())
		case g.declares(r): // A rule on the block could not see spec.references.
		case budget > repeatedCost:
			budget -= repeatedCost
			required.holder.comment += fmt.Sprintf(ruleMarker+"\n", required.anyOf("self"), required.message())
		default:
			warnings = append(warnings, fmt.Sprintf("%s is not checked at admission, since the CRD has as many rules as Kubernetes allows: "+
				"omit or fold a block that has such a reference", b.Path))
		}
	}
	if g.declares(r) {
		budget--
		for i := range rules {
			rules[i] = rules[i].orReferenced()
		}
	}
	if len(rules) > budget {
		rules = append(rules[:budget-1:budget-1], merged(rules[budget-1:]))
	}
	for _, r := range rules {
		markers += "\n" + fmt.Sprintf(ruleMarker, unmanaged+r.test, r.message)
	}
	return markers, warnings
}

// merged costs little more than one rule.
func merged(rules []rule) rule {
	tests, fields := make([]string, len(rules)), make([]string, len(rules))
	for i, r := range rules {
		tests[i] = "(" + r.test + ")"
		fields[i], _, _ = strings.Cut(r.message, " ")
	}
	return rule{
		test: "(" + strings.Join(tests, " && ") + ")", message: "one of these required parameters is missing: " + strings.Join(fields, ", "),
	}
}

// needsValue asks the author's schema, since the builder makes such a field optional.
func (g *Generator) needsValue(b binding) bool {
	r := g.resource(b.Resource)
	field := tfschema.Find(r.TerraformResource, tfschema.Referable, b.Path)
	return (!field.Optional && !field.Computed) || slices.Contains(r.RequiredFields(), b.Path)
}

// A requirement is that one struct has a value, a reference or a selector.
type requirement struct {
	holder *structDecl
	// choices are the JSON names of those.
	choices []string
	// blocks are the JSON names on the way, and lists says which are lists of one.
	blocks []string
	lists  []bool
	// repeated is set when a block on the way can have several elements. A rule
	// that looped over those would cost too much, so it goes on the block.
	repeated bool
	inInit   bool
}

func newRequirement(all structs, gen tjtypes.Generated, r *config.Resource, b binding) (q requirement) {
	snakes, names := strings.Split(b.aliased, "."), GoNames(b.aliased)
	last := len(names) - 1
	q.holder = all[gen.ForProviderType.Obj().Name()]
	for i, block := range names[:last] {
		f := q.holder.field(block)
		if f == nil {
			return requirement{}
		}
		s := tfschema.Find(r.TerraformResource, tfschema.Generated, strings.Join(snakes[:i+1], "."))
		isList := strings.HasPrefix(f.goType, "[]")
		q.repeated = q.repeated || s.Type == schema.TypeMap || (isList && s.MaxItems != 1)
		q.holder, q.blocks, q.lists = all[f.inner], append(q.blocks, f.jsonName()), append(q.lists, isList)
	}
	value := q.holder.field(names[last])
	if value == nil {
		return requirement{}
	}
	field := name.NewFromSnake(snakes[last])
	q.choices = []string{
		value.jsonName(),
		name.ReferenceFieldName(field, b.Go.Shape != types.Scalar || b.Options.Join != nil, b.Reference.RefFieldName).LowerCamelComputed,
	}
	if b.Go.Shape != types.Map {
		q.choices = append(q.choices, name.SelectorFieldName(field, b.Reference.SelectorFieldName).LowerCamelComputed)
	}
	q.inInit = all.holder(gen.InitProviderType.Obj().Name(), names[:last]).field(names[last]) != nil
	return q
}

func (q requirement) anyOf(object string) string {
	tests := make([]string, len(q.choices))
	for i, c := range q.choices {
		tests[i] = fmt.Sprintf("has(%s.%s)", object, inCEL(c))
	}
	return strings.Join(tests, " || ")
}

// below returns the expression of the holder, and the tests that it is there.
func (q requirement) below(object string) (holder string, present []string) {
	for i, block := range q.blocks {
		object += "." + inCEL(block)
		present = append(present, "has("+object+")")
		if q.lists[i] {
			present, object = append(present, "size("+object+") > 0"), object+"[0]"
		}
	}
	return object, present
}

func (q requirement) ofSpec() rule {
	holder, present := q.below("self.forProvider")
	test := q.anyOf(holder)
	if len(present) > 0 {
		test = "!(" + strings.Join(present, " && ") + ") || " + test
	}
	if q.inInit {
		holder, present = q.below("self.initProvider")
		terms := slices.Concat([]string{"has(self.initProvider)"}, present, []string{"(" + q.anyOf(holder) + ")"})
		test += " || (" + strings.Join(terms, " && ") + ")"
	}
	return rule{test, q.message(), q.choices[0]}
}

func (q requirement) message() string {
	last := len(q.choices) - 1
	return fmt.Sprintf("spec.forProvider.%s is a required parameter: set %s or %s",
		strings.Join(append(slices.Clip(q.blocks), q.choices[0]), "."), strings.Join(q.choices[:last], ", "), q.choices[last])
}

// inCEL spells a property as a rule must.
func inCEL(property string) string {
	reserved := strings.Fields(
		"true false null in as break const continue else for function if import let loop package namespace return var void while")
	if slices.Contains(reserved, property) {
		return "__" + property + "__"
	}
	return property
}
