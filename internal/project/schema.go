package project

import (
	"bytes"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	terraform "github.com/hashicorp/terraform-json"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/definition"
	"github.com/typedref/typedref/internal/schema/schemafile"
	"github.com/typedref/typedref/internal/schema/tfschema"
	"github.com/typedref/typedref/internal/text/spell"
	"github.com/typedref/typedref/internal/text/textio"
)

const (
	maxSchemaBytes = 256 << 20
	makeSchema     = schemafile.MakeSchema
)

var schemaStart = regexp.MustCompile(`\{\s*"format_version"`)

// Schema is one provider of a schema file. Its parts stay JSON until they are
// needed, so a resource that is not configured costs little and cannot fail.
type Schema struct {
	// Address is the provider's key in the file.
	Address string `json:"-"`
	// Settings is the provider block.
	Settings    json.RawMessage            `json:"provider"`
	Resources   map[string]json.RawMessage `json:"resource_schemas"`
	DataSources map[string]json.RawMessage `json:"data_source_schemas"`
	Identities  map[string]json.RawMessage `json:"resource_identity_schemas"`
	Lists       map[string]json.RawMessage `json:"list_resource_schemas"`
}

// All returns the resources and the data sources.
func (s Schema) All() map[string]json.RawMessage {
	return definition.Together(s.Resources, s.DataSources)
}

// A Pick chooses one provider of a schema file.
type Pick struct {
	// Provider is an address or the end of one, and may be empty when the file has one.
	Provider string
	// Where is how the user sets it, for messages.
	Where string
}

// ReadSchema reads the output of `terraform providers schema -json`.
func ReadSchema(path string, provider Pick) (Schema, error) {
	text, err := textio.ReadFile(path, maxSchemaBytes)
	if err != nil {
		return Schema{}, errors.Wrap(err, "cannot read the schema")
	}
	s, err := ParseSchema(text, provider)
	return s, errors.Wrap(err, path)
}

// ParseSchema is ReadSchema for text.
func ParseSchema(text []byte, provider Pick) (Schema, error) {
	if tooDeep(text) {
		return Schema{}, errors.Errorf("nested deeper than the limit of %d levels", tfschema.MaxDepth)
	}
	var file struct {
		FormatVersion string            `json:"format_version"`
		Providers     map[string]Schema `json:"provider_schemas"`
	}
	if err := json.Unmarshal(text, &file); err != nil {
		if syntax := (*json.SyntaxError)(nil); errors.As(err, &syntax) {
			line := 1 + bytes.Count(text[:syntax.Offset], []byte("\n"))
			if start := schemaStart.FindIndex(text); start != nil && json.NewDecoder(bytes.NewReader(text[start[0]:])).Decode(&struct{}{}) == nil {
				return Schema{}, errors.Errorf("line %d: other text surrounds the JSON: "+
					"remove it, or run Terraform without the wrapper that prints it", line)
			}
			return Schema{}, errors.Errorf("line %d: %v: %s", line, err, makeSchema)
		}
		return Schema{}, errors.New("the JSON is not a provider schema: " + makeSchema)
	}
	if len(file.Providers) == 0 {
		return Schema{}, errors.New("it holds no provider: " + makeSchema + ", after `terraform init`")
	}
	if err := (&terraform.ProviderSchemas{FormatVersion: file.FormatVersion}).Validate(); err != nil {
		return Schema{}, errors.Wrap(err, "cannot use its format_version")
	}
	address, err := pickProvider(slices.Sorted(maps.Keys(file.Providers)), provider)
	s := file.Providers[address]
	s.Address = address
	return s, err
}

func pickProvider(addresses []string, pick Pick) (string, error) {
	want := pick.Provider
	if slices.Contains(addresses, want) {
		return want, nil
	}
	matches := slices.DeleteFunc(slices.Clone(addresses), func(a string) bool {
		return want != "" && !strings.HasSuffix("/"+strings.ToLower(a), "/"+strings.ToLower(want))
	})
	switch len(matches) {
	case 1:
		return matches[0], nil
	case 0:
		return "", errors.Errorf("it has no provider %q: %s", want,
			spell.Hint(want, addresses, "set "+pick.Where+" to one of "+strings.Join(addresses, ", ")))
	}
	return "", errors.Errorf("it holds several providers: set %s to one of %s", pick.Where, strings.Join(matches, ", "))
}

// tooDeep runs before decoding, whose cost is quadratic in the depth.
func tooDeep(text []byte) bool {
	depth, quoted := 0, false
	for i := 0; i < len(text) && depth <= tfschema.MaxDepth; i++ {
		switch c := text[i]; {
		case c == '"':
			quoted = !quoted
		case quoted && c == '\\':
			i++
		case quoted:
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			depth--
		}
	}
	return depth > tfschema.MaxDepth
}
