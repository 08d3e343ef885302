package discovery

import (
	"encoding/json"
	"math/big"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/pkg/errors"
	"github.com/zclconf/go-cty/cty"

	"github.com/typedref/typedref/internal/discover"
)

func (l *lister) identitySchema() discover.IdentitySchema {
	out := discover.IdentitySchema{}
	for _, a := range l.identity.IdentityAttributes {
		t := cty.DynamicPseudoType
		switch {
		case a.Type.Is(tftypes.String):
			t = cty.String
		case a.Type.Is(tftypes.Number):
			t = cty.Number
		case a.Type.Is(tftypes.Bool):
			t = cty.Bool
		}
		out[a.Name] = discover.IdentityAttribute{Type: t, Required: a.RequiredForImport}
	}
	return out
}

// object returns an event in the form in which `terraform query -json` prints it.
func (l *lister) object(event tfprotov6.ListResourceResult) (o discover.Object, err error) {
	o.DisplayName = event.DisplayName
	o.Identity, err = decode(event.Identity.IdentityData, l.identity.ValueType())
	if err != nil {
		return o, errors.Wrapf(err, "%s: cannot read a result's identity", l.name)
	}
	o.State, err = decode(event.Resource, l.state)
	return o, errors.Wrapf(err, "%s: cannot read a result's state", l.name)
}

func decode(encoded *tfprotov6.DynamicValue, t tftypes.Type) (map[string]any, error) {
	if encoded == nil {
		return nil, nil
	}
	v, err := encoded.Unmarshal(t)
	if err != nil {
		return nil, err
	}
	out, err := toJSON(v)
	object, _ := out.(map[string]any)
	return object, err
}

func toJSON(v tftypes.Value) (any, error) {
	if !v.IsKnown() || v.IsNull() {
		return nil, nil
	}
	switch t := v.Type(); {
	case t.Is(tftypes.String):
		var s string
		err := v.As(&s)
		return s, err
	case t.Is(tftypes.Bool):
		var b bool
		err := v.As(&b)
		return b, err
	case t.Is(tftypes.Number):
		n := new(big.Float)
		if err := v.As(n); err != nil {
			return nil, err
		}
		// The shortest digits at a float64's precision are not all of an integer's.
		if n.IsInt() {
			return json.Number(n.Text('f', 0)), nil
		}
		return json.Number(n.Text('g', -1)), nil
	case t.Is(tftypes.Object{}), t.Is(tftypes.Map{}):
		var members map[string]tftypes.Value
		err := v.As(&members)
		out := make(map[string]any, len(members))
		for key, member := range members {
			out[key], err = toJSON(member)
			if err != nil {
				break
			}
		}
		return out, err
	}
	var elements []tftypes.Value
	err := v.As(&elements)
	out := make([]any, len(elements))
	for i, e := range elements {
		out[i], err = toJSON(e)
		if err != nil {
			break
		}
	}
	return out, err
}
