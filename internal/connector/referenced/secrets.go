package referenced

import (
	"cmp"
	"encoding/json"
	"fmt"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/connector/carried"
	"github.com/typedref/typedref/internal/connector/secrets"
	"github.com/typedref/typedref/internal/live/lookup"
	"github.com/typedref/typedref/internal/live/record"
	"github.com/typedref/typedref/internal/live/secret"
	"github.com/typedref/typedref/internal/number"
	"github.com/typedref/typedref/internal/object"
	"github.com/typedref/typedref/internal/schema/tfschema"
)

// useOf takes the references to one sensitive field: one, or one for each of some places inside it.
// own is the object's namespace, and the only one that it may read.
func useOf(all []resolved, own string, fields *carried.Fields) secrets.Use {
	compose := func(read func(secret.Ref) (string, error)) (any, error) {
		holder := map[string]any{}
		for _, r := range all {
			values, err := r.withSecrets(own, read)
			if err != nil {
				return nil, err
			}
			value, err := r.typed(r.Compose(values), false)
			if err != nil {
				return nil, err
			}
			if value != nil {
				object.Path{object.Field("value")}.Then(r.Inside...).Set(holder, value)
			}
		}
		return holder["value"], nil
	}

	var asks []string
	for _, r := range all {
		asks = append(asks, r.digest())
	}
	return secrets.Composed(all[0].At, record.Digest(asks...), withLists(all[0].own, fields), all[0].field, compose)
}

// withSecrets returns each item's values, with a secret in place of where it is.
func (r resolved) withSecrets(own string, read func(secret.Ref) (string, error)) (all [][]string, err error) {
	for i, item := range r.Items {
		values := append([]string{}, r.values[i]...)
		for j := 0; item.IsSecret && j < len(values); j++ {
			namespace, name, key := lookup.SplitSecret(values[j])
			values[j], err = read(secret.Ref{Namespace: cmp.Or(own, namespace), Name: name, Key: key.Name})
			if err == nil && key.IsJSON {
				values[j], err = scalarOf(values[j])
			}
			if err != nil {
				return nil, err
			}
		}
		all = append(all, values)
	}
	return all, nil
}

// scalarOf returns the text of a value that is given as JSON.
func scalarOf(text string) (string, error) {
	v, _ := number.Decode[any]([]byte(text)) // What is no JSON is no scalar either.
	switch v.(type) {
	case string, bool, json.Number:
		return fmt.Sprint(v), nil
	}
	return "", errors.New("its sensitive attribute is not a string, a number or a bool: name one that is")
}

// withLists gives a path the index of each list of one that the CRD has as an object.
func withLists(at object.Path, fields *carried.Fields) (whole object.Path) {
	for i, step := range at {
		whole = whole.Then(step)
		if i+1 == len(at) || at[i+1].InList() || step.InList() {
			continue
		}
		s := fields.Schema(whole.Attribute())
		if s != nil && tfschema.IsCollection(s.Type) && s.Type != schema.TypeMap {
			whole = whole.Then(object.Index(0))
		}
	}
	return whole
}
