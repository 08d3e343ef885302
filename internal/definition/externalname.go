package definition

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/pkg/errors"
	"go.yaml.in/yaml/v3"

	"github.com/typedref/typedref/internal/number"
	"github.com/typedref/typedref/internal/schema/tfschema"
	"github.com/typedref/typedref/internal/text/spell"
)

// ExternalName says where a resource's identity comes from. In YAML it is one
// word, provider or name, or a mapping.
type ExternalName struct {
	// Parameter is the argument that the external name stands for.
	Parameter string `yaml:"parameter"`
	// Template makes Terraform's ID of the external name and other arguments.
	Template string `yaml:"template"`
	// Attribute is the one that the vendor's own name for the object is read from.
	Attribute string `yaml:"attribute"`
	// Word is set instead for the form that is one word.
	Word string `yaml:"-"`
}

// UnmarshalYAML takes either form.
func (e *ExternalName) UnmarshalYAML(n *yaml.Node) error {
	type plain ExternalName
	if n.Kind == yaml.ScalarNode {
		return n.Decode(&e.Word)
	}
	return n.Decode((*plain)(e))
}

// FromProvider reports whether the vendor chooses the name, which is the default.
func (e ExternalName) FromProvider() bool {
	return e == ExternalName{} || e.Word == "provider"
}

func (e ExternalName) build(tf *schema.Resource) (config.ExternalName, error) {
	switch {
	case e.FromProvider():
		return config.IdentifierFromProvider, nil
	case e.Word == "name":
		return withoutID(config.NameAsIdentifier, "name", tf), checkParameter("name", tf)
	case e.Word != "":
		return config.ExternalName{}, errors.Errorf(
			"externalName is %q: use provider, name, {parameter: …}, {attribute: …} or {template: …}", e.Word)
	case e.Attribute != "" && e.Parameter != "":
		return config.ExternalName{}, errors.New("externalName has both attribute and parameter: keep one")
	case e.Attribute != "":
		if err := checkSource(e.Attribute, "attribute", "attribute", slices.Sorted(maps.Keys(tf.Schema)), tf); err != nil {
			return config.ExternalName{}, err
		}
	case e.Parameter != "":
		if err := checkParameter(e.Parameter, tf); err != nil {
			return config.ExternalName{}, err
		}
	}

	name, err := e.base(tf)
	switch {
	case e.Attribute != "":
		name.GetExternalNameFn, name.DisableNameInitializer = reading(e.Attribute), true
	case e.Parameter == "" && tf.Schema["id"] == nil:
		name.GetExternalNameFn, name.DisableNameInitializer = config.IDAsExternalName, true // As by default.
	}
	return withoutID(name, e.Parameter, tf), err
}

// base returns upjet's own for a mapping.
func (e ExternalName) base(tf *schema.Resource) (_ config.ExternalName, err error) {
	switch {
	case e.Template == "" && e.Parameter == "":
		return config.IdentifierFromProvider, nil
	case e.Template == "":
		return config.ParameterAsIdentifier(e.Parameter), nil
	}
	defer func() {
		if p := recover(); p != nil {
			err = errors.Errorf("the template of externalName is wrong (%v): correct it", p)
		}
	}()
	return config.TemplatedStringAsIdentifier(e.Parameter, e.Template), e.checkTemplate(tf)
}

// withoutID reads the name from its argument where there is no id to read, as in
// many Plugin Framework resources.
func withoutID(name config.ExternalName, parameter string, tf *schema.Resource) config.ExternalName {
	if tf.Schema["id"] == nil && parameter != "" {
		name.GetExternalNameFn = reading(parameter)
	}
	return name
}

func reading(attribute string) config.GetExternalNameFn {
	return func(state map[string]any) (string, error) {
		if text, ok := number.Text(state[attribute]); ok {
			return text, nil
		}
		if text, _ := state[attribute].(string); text != "" {
			return text, nil
		}
		return "", errors.Errorf("the state has no %s", attribute)
	}
}

func arguments(tf *schema.Resource) (names []string) {
	for name, s := range tf.Schema {
		if s.Optional || !s.Computed {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func checkParameter(name string, tf *schema.Resource) error {
	return checkSource(name, "parameter", "argument", arguments(tf), tf)
}

// checkSource takes the key that names a field, what such a field is called, and the fields that it may name.
func checkSource(name, key, noun string, all []string, tf *schema.Resource) error {
	switch s := tf.Schema[name]; {
	case !slices.Contains(all, name):
		return errors.Errorf("externalName needs the %s %q, which the resource lacks: %s",
			noun, name, spell.Hint(name, all, "name one that it has with {"+key+": …}"))
	case s.Sensitive || s.WriteOnly:
		return errors.Errorf("externalName would show the sensitive %s in an annotation: use another %s", name, noun)
	case s.Type != schema.TypeString && !tfschema.IsNumber(s.Type):
		return errors.Errorf("externalName needs a string or a number, and %s is neither: use another %s", name, noun)
	}
	return nil
}

var (
	action   = regexp.MustCompile(`{{.*?}}`)
	variable = regexp.MustCompile(`[\s({|]\.(\w+)(?:\.(\w+))?`)
)

// checkTemplate finds the names that would print as "<no value>".
func (e ExternalName) checkTemplate(tf *schema.Resource) error {
	for _, m := range variable.FindAllStringSubmatch(strings.Join(action.FindAllString(e.Template, -1), " "), -1) {
		switch root, name, all := m[1], m[2], arguments(tf); {
		case root == "parameters" && !slices.Contains(all, name):
			return errors.Errorf("the template of externalName reads the argument %q, which the resource lacks: %s",
				name, spell.Hint(name, all, "use one that it has"))
		case root == "parameters" && tf.Schema[name].Sensitive:
			return errors.Errorf("the template of externalName would show the sensitive %s in status: use another argument", name)
		case !slices.Contains([]string{"external_name", "parameters", "setup"}, root):
			return errors.Errorf("the template of externalName reads .%s: use .external_name, .parameters.x or .setup.configuration.x", root)
		}
	}
	if e.Parameter != "" && !strings.Contains(e.Template, ".external_name") {
		return errors.Errorf("the template of externalName never reads .external_name, so the whole ID would become %s: "+
			"put {{ .external_name }} where that belongs", e.Parameter)
	}
	return nil
}
