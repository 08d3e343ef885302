// Package secrets reads the Secrets that one reconcile needs: those that the spec names,
// and those that the provider's settings come from.
//
// No message here shows any part of a secret, not even a key of a map.
package secrets

import (
	"cmp"
	"context"
	"encoding/json"
	"reflect"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/upjet/v2/pkg/resource"
	"github.com/pkg/errors"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/typedref/typedref/internal/connector/applied"
	"github.com/typedref/typedref/internal/connector/carried"
	"github.com/typedref/typedref/internal/connector/guard"
	"github.com/typedref/typedref/internal/connector/numbers"
	"github.com/typedref/typedref/internal/connector/redact"
	"github.com/typedref/typedref/internal/live/record"
	"github.com/typedref/typedref/internal/live/secret"
	"github.com/typedref/typedref/internal/number"
	"github.com/typedref/typedref/internal/schema/tfvalue"
)

// A Spec is what one reconcile knows of the Secrets that the spec names.
type Spec struct {
	Resource resource.Terraformed
	// MayWrite is set when the policies allow a creation or an update.
	MayWrite bool
	Carried  *carried.Fields
	Reads    *secret.Reads
	Guard    *guard.Guard
	// Hidden is given each value.
	Hidden *redact.Set
	// State is the route's, and Floats may be nil.
	State  func() (map[string]any, error)
	Floats numbers.Floats
	// LastSent is nil when there is no telling what was.
	LastSent func() applied.Secrets

	reading
	compared *comparison
}

// A reading is the result of one Read.
type reading struct {
	uses []Use
	// sources has a digest of the Secrets' versions for each attribute of forProvider.
	sources map[string]string
	// kept are the attributes whose Secrets are missing and not needed, with the state's values.
	kept []Use
	// These say which is missing after all, should it come to a write.
	neededToCreate, neededToUpdate error
}

// Read reads and checks what some SecretRefs name. upjet would send "" for one that is missing.
func (s *Spec) Read(ctx context.Context, uses []Use) error {
	s.reading = reading{uses: uses, sources: map[string]string{}}
	for i, use := range uses {
		overrides := func(other Use) bool { return !other.isInitial() && slices.Equal(other.at, use.at) }
		if use.isInitial() && slices.ContainsFunc(uses, overrides) {
			continue
		}

		value, err := s.read(ctx, use)
		if err == nil {
			uses[i].Value = value
			continue
		}
		err = errors.Wrap(err, use.Field)
		isNeeded := !errors.As(err, &secret.MissingError{}) || (!use.isInitial() && s.MayWrite)
		if isNeeded && !meta.WasDeleted(s.Resource) {
			return err
		}
		s.keep(use, err)
	}
	return nil
}

// Uses returns those that have been read.
func (s *Spec) Uses() []Use {
	return s.uses
}

// NeededToCreate says which Secret a creation would lack, or is nil.
func (s *Spec) NeededToCreate() error {
	return s.neededToCreate
}

// NeededToUpdate says which Secret an update would lack, or is nil.
func (s *Spec) NeededToUpdate() error {
	return s.neededToUpdate
}

func (s *Spec) read(ctx context.Context, use Use) (any, error) {
	if use.compose != nil {
		return s.readComposed(ctx, use)
	}
	stored, err := s.Guard.Watch(client.ObjectKeyFromObject(s.Resource), use.Ref.Secret(), func() (*corev1.Secret, error) {
		return s.Reads.Secret(ctx, use.Ref.Secret())
	})
	if at := use.at.String(); err == nil && !use.isInitial() {
		s.sources[at] = record.Digest(s.sources[at], string(stored.UID), stored.ResourceVersion, use.Ref.Key)
	}

	v, err := use.Ref.Read(ctx, s.Reads, use.asJSON)
	if err != nil {
		return nil, err
	}
	s.Hidden.Add(redact.TextsOf(v)...)
	if use.upjets {
		return v, nil
	}
	v, err = s.check(v, use)
	if err != nil {
		return nil, errors.Errorf("%s %v", use.Ref, err)
	}
	return v, nil
}

func (s *Spec) readComposed(ctx context.Context, use Use) (any, error) {
	s.sources[use.at.String()] = use.asks
	v, err := use.compose(func(ref secret.Ref) (string, error) {
		v, err := s.read(ctx, Use{Field: use.Field, Ref: ref, at: use.at, upjets: true})
		text, _ := v.(string)
		return text, err
	})
	s.Hidden.Add(redact.TextsOf(v)...)
	return v, err
}

// check returns the value as Terraform is to get it. Its errors go on from the key's name.
func (s *Spec) check(v any, use Use) (any, error) {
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
	if m := tfvalue.Check(v, use.schema); m != nil {
		if len(m.Path) > 0 {
			return nil, errors.Errorf("has a part that is not %s: %s", m.Want, m.Fix)
		}
		return nil, errors.Errorf("does not hold %s: %s", m.Want, m.Fix)
	}

	alone := map[string]any{}
	use.at.Set(alone, v)
	if !held || (s.Floats != nil && s.Floats.Check(alone) != nil) {
		return nil, errors.New("holds a number that would be rounded on its way to Terraform: use one with fewer digits")
	}
	return v, nil
}

// keep leaves an attribute as Terraform's state has it, since its Secret is missing.
func (s *Spec) keep(use Use, missing error) {
	use.Value = s.inState(use)
	s.kept = append(s.kept, use)
	if s.MayWrite {
		s.neededToCreate = cmp.Or(s.neededToCreate, missing)
	}
	if use.Value == nil && use.schema != nil && use.schema.Required {
		const why = "Terraform needs the value for an update, and has not known it since the provider started"
		s.neededToUpdate = cmp.Or(s.neededToUpdate, errors.Wrap(missing, why))
	}
}

func (s *Spec) inState(use Use) any {
	state, _ := s.State() // upjet reports one that is broken.
	v := s.Carried.FromState(use.at.Get(state), use.schema)
	if v == "" || tfvalue.IsEmpty(v) {
		return nil
	}
	return tfvalue.Native(v)
}

// KeptMoved reports whether a read of the vendor has brought other values than were kept.
func (s *Spec) KeptMoved() bool {
	return slices.ContainsFunc(s.kept, func(use Use) bool { return !reflect.DeepEqual(use.Value, s.inState(use)) })
}

// Holds reports whether one of the Secrets has given just that value.
func (s *Spec) Holds(v any) bool {
	return slices.ContainsFunc(s.uses, func(use Use) bool { return reflect.DeepEqual(use.Value, v) })
}

// Send goes where upjet has just put the secrets that it knows of: into the
// parameters, and into a state that it rebuilds.
func (s *Spec) Send(m map[string]any) {
	for _, use := range s.uses {
		if use.Value != nil && !use.element {
			use.at.Set(m, s.Carried.Sendable(use.Value, use.schema))
		}
	}
	for _, use := range s.kept {
		// Without upjet's "", the CLI would not even read the resource.
		if use.Value != nil || use.schema == nil || !use.schema.Required {
			use.at.Set(m, s.Carried.Sendable(use.Value, use.schema))
		}
	}
}
