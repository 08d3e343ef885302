package exact

import (
	"cmp"
	"context"
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	"github.com/crossplane/upjet/v2/pkg/resource"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/pkg/errors"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/typedref/typedref/internal/live/record"
	"github.com/typedref/typedref/internal/live/secret"
	"github.com/typedref/typedref/internal/number"
	"github.com/typedref/typedref/internal/schema/tfvalue"
)

// No message in this file shows any part of a secret, not even a key of a map.

// secrets is what one reconcile knows of the Secrets that the spec names.
type secrets struct {
	reads *secret.Reads
	uses  []secretUse
	// sources has a digest of the Secrets' versions for each attribute of forProvider.
	sources map[string]string
	// kept are the attributes whose Secrets are missing and not needed, with the state's values.
	kept []secretUse
	// These say which is missing after all, should it come to a write.
	neededToCreate, neededToUpdate error
	compared                       *comparison
}

// readSecrets reads and checks what the spec's SecretRefs name. upjet would send "" for
// one that is missing.
func (c *connection) readSecrets(ctx context.Context) error {
	uses, err := c.secretUses()
	if err != nil {
		return c.refuseUnlessDeleting(err)
	}
	c.secrets = secrets{reads: c.secrets.reads, uses: uses, sources: map[string]string{}, compared: c.secrets.compared}
	for i, use := range uses {
		overridden := use.isInitial() && slices.ContainsFunc(uses, func(other secretUse) bool {
			return !other.isInitial() && slices.Equal(other.at, use.at)
		})
		if overridden {
			continue
		}
		uses[i].value, err = c.readSecret(ctx, use)
		if err == nil {
			continue
		}
		err = errors.Wrap(err, use.field)
		isNeeded := !errors.As(err, &secret.MissingError{}) || (!use.isInitial() && c.mayWrite())
		if isNeeded && !c.deleting {
			return err
		}
		c.keep(use, err)
	}
	return nil
}

func (c *connection) readSecret(ctx context.Context, use secretUse) (any, error) {
	stored, err := c.guard.Watch(client.ObjectKeyFromObject(c.resource), use.ref.Secret(), func() (*corev1.Secret, error) {
		return c.secrets.reads.Secret(ctx, use.ref.Secret())
	})
	if at := use.at.String(); err == nil && !use.isInitial() {
		c.secrets.sources[at] = record.Digest(c.secrets.sources[at], string(stored.UID), stored.ResourceVersion, use.ref.Key)
	}

	v, err := use.ref.Read(ctx, c.secrets.reads, use.asJSON)
	if err != nil {
		return nil, err
	}
	c.hidden.Add(secretTexts(v)...)
	if use.upjets {
		return v, nil
	}
	v, err = c.checkSecret(v, use.at, use.schema)
	if err != nil {
		return nil, errors.Errorf("%s %v", use.ref, err)
	}
	return v, nil
}

// keep leaves an attribute as Terraform's state has it, since its Secret is missing.
func (c *connection) keep(use secretUse, missing error) {
	use.value = c.stateValue(use)
	c.secrets.kept = append(c.secrets.kept, use)
	if c.mayWrite() {
		c.secrets.neededToCreate = cmp.Or(c.secrets.neededToCreate, missing)
	}
	if use.value == nil && use.schema != nil && use.schema.Required {
		const why = "Terraform needs the value for an update, and has not known it since the provider started"
		c.secrets.neededToUpdate = cmp.Or(c.secrets.neededToUpdate, errors.Wrap(missing, why))
	}
}

func (c *connection) stateValue(use secretUse) any {
	state, _ := c.route.state() // upjet reports one that is broken.
	v := c.plain(valueAt(state, use.at), use.schema)
	if v == "" || tfvalue.IsEmpty(v) {
		return nil
	}
	return tfvalue.Map(v, func(leaf any) any {
		if n, isNumber := leaf.(json.Number); isNumber {
			return number.Native(n)
		}
		return leaf
	})
}

// keptSecretsMoved reports whether the read has brought other values than were kept.
func (c *connection) keptSecretsMoved() bool {
	return slices.ContainsFunc(c.secrets.kept, func(use secretUse) bool { return !reflect.DeepEqual(use.value, c.stateValue(use)) })
}

// checkSecret returns the value as Terraform is to get it. Its errors go on from the key's name.
func (c *connection) checkSecret(v any, at fieldpath.Segments, s *schema.Schema) (any, error) {
	held := true
	v = tfvalue.Map(v, func(v any) any {
		n, isNumber := v.(json.Number)
		if !isNumber {
			return v
		}
		if _, notInt64 := number.Int64(n.String()); notInt64 == nil {
			return number.Native(n)
		}
		f, err := number.Reprinted(n.String(), 64)
		held = held && err == nil
		return f
	})
	if m := tfvalue.Check(v, s); m != nil {
		if len(m.Path) > 0 {
			return nil, errors.Errorf("has a part that is not %s: %s", m.Want, m.Fix)
		}
		return nil, errors.Errorf("does not hold %s: %s", m.Want, m.Fix)
	}
	alone := map[string]any{}
	if put(alone, at, v); !held || (c.checkFloats != nil && c.checkFloats(alone) != nil) {
		return nil, errors.New("holds a number that would be rounded on its way to Terraform: use one with fewer digits")
	}
	return v, nil
}

// sendSecrets goes where upjet has just put the secrets that it knows of: into the
// parameters, and into a state that it rebuilds.
func (c *connection) sendSecrets(m map[string]any) {
	for _, use := range c.secrets.uses {
		if use.value != nil && !use.element {
			put(m, use.at, c.sendable(use.value, use.schema))
		}
	}
	for _, use := range c.secrets.kept {
		// Without upjet's "", the CLI would not even read the resource.
		if use.value != nil || use.schema == nil || !use.schema.Required {
			put(m, use.at, c.sendable(use.value, use.schema))
		}
	}
}

// secretTexts returns the strings and numbers of a value.
func secretTexts(v any) (texts []string) {
	visit(v, "", func(_ string, leaf any) {
		text, isText := leaf.(string)
		if !isText {
			text, _ = number.Text(leaf)
		}
		texts = append(texts, text)
	})
	return texts
}

// hideState hides the secrets that the vendor gave, and those that were sent before.
func (c *connection) hideState() {
	paths := c.sensitivePaths()
	if len(paths) == 0 {
		return
	}
	state, _ := c.route.state() // upjet reports one that is broken.
	for _, attribute := range paths {
		for p := range tfvalue.Places(state, c.config.TerraformResource, attribute) {
			c.hidden.Add(secretTexts(c.plain(p.Value(), p.Schema))...)
		}
	}
}

// publish returns the secrets of a state under the keys that upjet gives its own.
func (c *connection) publish(state map[string]any) (map[string][]byte, error) {
	texts, paths := map[string]any{}, map[string]string{}
	for _, sf := range c.carried.secrets {
		for p := range tfvalue.Places(state, c.config.TerraformResource, sf.path) {
			v := tfvalue.Shown(c.plain(p.Value(), p.Schema), p.Schema)
			if v == nil {
				continue
			}
			if !sf.byKeys {
				text, _ := json.Marshal(v) // It was decoded from JSON.
				v = string(text)
			}
			put(texts, p.Path, v)
			paths[p.Path.String()] = ""
		}
	}
	return resource.GetSensitiveAttributes(texts, paths)
}

// typeState mends a state file that upjet has rebuilt. That has the secrets as the
// connection Secret's text or as they were sent, and no dynamic value has its type.
func (c *connection) typeState(attrs map[string]any) {
	for _, sf := range c.carried.secrets {
		for p := range tfvalue.Places(attrs, c.config.TerraformResource, sf.path) {
			v := p.Value()
			sent := slices.ContainsFunc(c.secrets.uses, func(s secretUse) bool { return reflect.DeepEqual(s.value, v) })
			if text, isText := v.(string); isText && !sent {
				v, _ = number.Decode[any]([]byte(text)) // The next refresh reads what is lost.
			}
			p.Object[p.Name] = tfvalue.Typed(v, p.Schema)
		}
	}
	c.eachJSON(attrs, func(p tfvalue.Place) { p.Object[p.Name] = tfvalue.Typed(p.Value(), p.Schema) })
}

// shown returns a path and its value for a message, unless they may be a secret's.
func (c *connection) shown(path, value string) (string, string) {
	top := func(path string) string { return path[:strings.IndexAny(path+".", ".[")] }
	if slices.ContainsFunc(c.sensitivePaths(), func(sensitive string) bool { return top(sensitive) == top(path) }) {
		return top(path), "(sensitive)"
	}
	return path, value
}
