package reference

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"

	"github.com/typedref/typedref/internal/schema/fieldspec"
	"github.com/typedref/typedref/internal/schema/refspec"
	"github.com/typedref/typedref/pkg/types"
)

// A source is how one target gives a value.
type source struct {
	// target is nil for a kind that is not a configured resource.
	target *resource
	values []value
	format *string
	// pieces is the format's text around its verbs.
	pieces []string
	// upjets is set when one of upjet's extractors names the attribute.
	upjets bool
	// custom has a Call when a function of the author's reads the value.
	custom refspec.Extractor
}

// A value is one thing that is read from a target.
type value struct {
	// name is externalName, configMapKey, "custom" or an attribute's path.
	name string
	// attribute is zero unless the value is an attribute of a known schema.
	attribute types.Field
	reads     refspec.Reading
}

// list returns the list whose every element is read, or "".
func (v value) list() string {
	return refspec.ListOf(v.name)
}

func readSource(at *site, to *resource, spec refspec.Source) source {
	src := source{target: to, format: spec.Format}
	extractor, err := refspec.ParseExtractor(spec.Extractor)
	switch {
	case err != nil:
		at.fail("%v", err)
		return src
	case spec.ConfigMap && (spec.Attributes != nil || spec.Extractor != ""):
		at.fail("a ConfigMap has no attribute and takes no extractor, since users name its key: remove that")
		return src
	case spec.ConfigMap:
		src.values = []value{{name: configMapKey, reads: refspec.ReadsKey}}
	case spec.Attributes != nil && spec.Extractor != "":
		at.fail("the reference has both an attribute and an extractor: keep one")
		return src
	case spec.Attributes != nil && len(spec.Attributes) == 0:
		at.fail("attributes is empty: name at least one, or remove it to use the external name")
		return src
	case spec.Attributes != nil:
		for _, path := range spec.Attributes {
			src.values = append(src.values, readAttribute(at.fail, to, path, refspec.ReadsStatus))
		}
	case extractor.Reads == refspec.ReadsExternalName:
		src.values = []value{{name: externalName}}
		switch {
		case to == nil || !fieldspec.IsUnnamed(to.Resource):
		case fieldspec.IsDataSource(to.name):
			at.add(Warning, "%s has no id, so it has no external name: set attribute on the reference", to.name)
		case fieldspec.FromNew(to.Resource):
			at.add(Warning, "%s has no id, so its external name is empty or stands for its identity: "+
				"set attribute on the reference, or `externalName: {attribute: …}` on %[1]s", to.name)
		}
	case extractor.Reads == refspec.ReadsCustom:
		src.values, src.custom = []value{{name: "custom", reads: refspec.ReadsCustom}}, extractor
	default:
		src.upjets = true
		src.values = []value{readAttribute(src.reporter(at), to, extractor.Attribute, extractor.Reads)}
	}
	src.checkFormat(at)
	return src
}

// reporter may only warn of upjet's extractors. Upjet generates such a reference
// even when it can never resolve, and its Ref field may be published.
func (s source) reporter(at *site) func(string, ...any) {
	if s.upjets && at.planner.dropped == Warning {
		return func(format string, args ...any) { at.add(Warning, format, args...) }
	}
	return at.fail
}

// checkLists sees that every element of a list has a place to go.
func checkLists(at *site, f types.Field, spec refspec.Spec, s source) {
	first := slices.IndexFunc(s.values, func(v value) bool { return v.list() != "" })
	if first < 0 || f.Go.Elem == "" {
		return
	}
	v := s.values[first]
	if i := slices.IndexFunc(s.values, func(o value) bool { return o.list() != "" && o.list() != v.list() }); i >= 0 {
		at.fail("the attributes %q and %q go through different lists, whose elements do not pair: "+
			"read every element of one, and choose one of the other by index", v.name, s.values[i].name)
	}
	if f.Go.Shape == types.Map || (f.Go.Shape == types.Scalar && spec.Join == nil) {
		what, fix := "the field", "choose one by index, as in "+strings.ReplaceAll(v.name, "*", "0")
		if f.Go.Shape == types.Map {
			what = "each key of a map"
		} else if f.Go.Elem == types.String {
			fix += ", or add join"
		}
		s.reporter(at)("the attribute %q gives every element of a list, and %s takes one value: %s", v.name, what, fix)
	}
}

func readAttribute(report func(string, ...any), to *resource, path string, reads refspec.Reading) value {
	v := value{name: path, reads: reads}
	if to == nil {
		return v
	}
	f, err := to.schema.Attribute(path)
	switch {
	case err != nil:
		report("cannot read the attribute %q of %s: %v", path, to.name, err)
	case f.Sensitive:
		report("the attribute %q of %s is sensitive, so it is kept in a Secret that references do not read: use another attribute", path, to.name)
	case f.Omitted:
		report("the attribute %q of %s is not in its CRD, since it is omitted or the external name stands for it: "+
			"remove the attribute to use the external name", path, to.name)
	case f.JSON:
		report("the attribute %q of %s is carried as JSON, which references do not read: use another attribute, or stop folding its block",
			path, to.name)
	case (f.Type.IsListType() || f.Type.IsSetType()) && f.Type.ElementType().IsPrimitiveType() && !strings.HasSuffix(path, "]"):
		report("the attribute %q of %s is a %s: write %[1]s[*] for every element, or %[1]s[0] for one", path, to.name, describeType(f.Type))
	case !f.Type.IsPrimitiveType():
		report("the attribute %q of %s is a %s, and a source is one string, number or bool: "+
			"name one, as in tags.team, network.id or ports[*].number", path, to.name, describeType(f.Type))
	case reads == refspec.ReadsSpec && f.Computed:
		report("the attribute %q of %s is computed only, so it is never in the spec: pass true to ExtractParamPath", path, to.name)
	default:
		v.attribute = f
	}
	return v
}

// describeType keeps a block's whole schema out of a message.
func describeType(t cty.Type) string {
	if t.IsObjectType() || (t.IsCollectionType() && t.ElementType().IsObjectType()) {
		return "block"
	}
	if t == cty.DynamicPseudoType {
		return "dynamic value"
	}
	if text := typeexpr.TypeString(t); strings.Contains(text, "object(") {
		return t.FriendlyName()
	}
	return typeexpr.TypeString(t)
}

func (s *source) checkFormat(at *site) {
	if s.format == nil {
		if len(s.values) > 1 {
			at.fail("%d attributes need a format to combine them, such as %q", len(s.values), strings.Repeat(":%s", len(s.values))[1:])
		}
		return
	}
	format, err := refspec.ParseFormat(*s.format, "s")
	s.pieces = format.Pieces
	if err != nil {
		at.fail("%v", err)
	} else if verbs := len(s.pieces) - 1; verbs != len(s.values) {
		at.fail("the format %q needs one %%s for each value that is read: write %d, not %d", *s.format, len(s.values), verbs)
	}
}

// checkConversion rules out what no value of the source could convert to.
func checkConversion(at *site, f types.Field, s source) {
	number := isNumber(f.Go.Elem)
	if !number && f.Go.Elem != types.Bool {
		return
	}
	wanted, impossible := cty.Bool, cty.Number
	// A format's own text must be of the characters that such a value has.
	fits := func(piece string) bool { return strings.Trim(piece, "aeflrstu") == "" }
	if number {
		wanted, impossible = cty.Number, cty.Bool
		fits = func(piece string) bool { return strings.Trim(piece, "0123456789+-.eE") == "" }
	}
	if slices.ContainsFunc(s.pieces, func(piece string) bool { return !fits(piece) }) {
		at.fail("the format %q never gives a %s: change it, or use it on a string field", *s.format, wanted.FriendlyName())
	}
	for _, v := range s.values {
		if v.attribute.Type != cty.NilType && v.attribute.Type.Equals(impossible) {
			at.fail("cannot convert the attribute %q of %s from %s to %s: use an attribute that is a %[4]s or a string",
				v.name, s.target.name, impossible.FriendlyName(), wanted.FriendlyName())
		}
		if number && v.reads == refspec.ReadsExternalName && isNamed(s.target) {
			at.add(Warning, "the field is a number, and the external name of %s is a name: read its numeric ID with an attribute", s.target.name)
		}
	}
}

// isNamed reports whether a resource's external name starts as its metadata.name.
func isNamed(r *resource) bool {
	if r == nil || r.ExternalName.DisableNameInitializer {
		return false
	}
	// The name may stand for a numeric argument.
	return !slices.ContainsFunc(r.ExternalName.OmittedFields, func(path string) bool {
		f, err := r.schema.Lookup(path)
		return err == nil && isNumber(f.Go.Elem)
	})
}
