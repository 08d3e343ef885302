package exact

import (
	"context"
	"encoding/json"
	"maps"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"github.com/crossplane/upjet/v2/pkg/controller"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/typedref/typedref/internal/schema/tfschema"
	"github.com/typedref/typedref/internal/schema/tfvalue"
)

type framework struct {
	inProcess
	c       *connection
	tracker *controller.AsyncTracker
	t       tftypes.Type
}

func (r framework) state() (map[string]any, error) {
	raw := r.tracker.GetFrameworkTFState()
	if raw == nil {
		return nil, nil
	}
	v, err := raw.Unmarshal(r.t)
	if err != nil {
		return nil, err
	}
	attributes, _ := decodeValue(v).(map[string]any)
	return attributes, nil
}

// decodeValue returns a value as decoded JSON. upjet's own function refuses a number past int64.
func decodeValue(v tftypes.Value) any {
	var (
		text     string
		flag     bool
		number   big.Float
		elements []tftypes.Value
		byName   map[string]tftypes.Value
	)
	switch {
	case !v.IsKnown() || v.IsNull():
		return nil
	case v.As(&text) == nil:
		return text
	case v.As(&flag) == nil:
		return flag
	case v.As(&number) == nil:
		return json.Number(number.Text('f', -1))
	case v.As(&elements) == nil:
		list := make([]any, len(elements))
		for i, e := range elements {
			list[i] = decodeValue(e)
		}
		return list
	}
	_ = v.As(&byName) // Nothing else is left.
	decoded := make(map[string]any, len(byName))
	for name, e := range byName {
		decoded[name] = decodeValue(e)
	}
	return decoded
}

// changes compares for itself, since upjet keeps the plan private. The Framework
// suppresses no difference in a plan, so that comes to the same.
func (r framework) changes(context.Context) (names []string, err error) {
	state, err := r.state()
	for _, name := range slices.Sorted(maps.Keys(state)) {
		s := tfschema.Find(r.c.config.TerraformResource, tfschema.Referable, name)
		if name != "id" && len(tfvalue.Differences(nil, tfvalue.Untyped(r.c.sent[name], s), state[name], s)) > 0 {
			names = append(names, name)
		}
	}
	return names, err
}

var replacedAttribute = regexp.MustCompile(`[:,] AttributeName\("([^"]*)"\)`)

func (framework) forcing(_ context.Context, err error) (names []string) {
	if !strings.Contains(err.Error(), "require resource replacement") {
		return nil
	}
	for _, m := range replacedAttribute.FindAllStringSubmatch(err.Error(), -1) {
		names = append(names, m[1])
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (r framework) problems(ctx context.Context, configuration map[string]any) (problems []string, _ error) {
	delete(configuration, "id")
	encoded, err := json.Marshal(configuration)
	if err != nil {
		return nil, err
	}
	request := &tfprotov6.ValidateResourceConfigRequest{TypeName: r.c.config.Name, Config: &tfprotov6.DynamicValue{JSON: encoded}}
	response, err := providerserver.NewProtocol6(r.c.setup.FrameworkProvider)().ValidateResourceConfig(ctx, request)
	if err != nil {
		return nil, err
	}
	for _, d := range response.Diagnostics {
		if d.Severity == tfprotov6.DiagnosticSeverityError {
			problems = append(problems, d.Summary)
		}
	}
	return problems, nil
}
