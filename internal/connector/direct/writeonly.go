package direct

import (
	"cmp"
	"math/big"
	"slices"

	"github.com/typedref/typedref/internal/object"
	"github.com/typedref/typedref/internal/schema/tfschema"
)

// No state has a write-only argument, so no plan shows that one has changed. A plugin sends it when another
// argument does, its version. The provider counts that up, from the state's, whenever the Secret changes.

// setVersions adds them to a configuration. It returns those that are to stay as they are.
func (r *route) setVersions(configuration map[string]any) (kept []object.Path) {
	if len(r.job.Traits.Versions) == 0 {
		return nil
	}
	state, _ := r.State() // A read reports one that is broken.
	unsent := r.job.Secrets.Unsent()
	isRaised := func(version object.Path) bool {
		return slices.ContainsFunc(unsent, func(at object.Path) bool { return slices.Equal(r.versionOf(at), version) })
	}

	for _, use := range r.job.Secrets.Uses() {
		switch version := r.versionOf(use.At()); {
		case version == nil:
		case use.Value == nil:
			kept = append(kept, version) // The Secret was needed only for the creation.
		case isRaised(version) || version.Get(state) == nil:
			version.Set(configuration, next(version.Get(state)))
		default:
			version.Set(configuration, version.Get(state))
		}
	}
	kept = slices.DeleteFunc(kept, func(version object.Path) bool { return version.Get(configuration) != nil })

	for _, path := range r.job.Traits.Versions {
		version := object.Path{object.Field(path)}
		if f := r.resource.Block.At(version); f != nil && f.Required && configuration[path] == nil {
			configuration[path] = cmp.Or(textOf(state[path]), next(nil))
		}
	}
	return kept
}

// versionOf returns the place of an argument's version, or nil. That is beside it, or beside a block around it.
func (r *route) versionOf(argument object.Path) object.Path {
	path, has := r.job.Traits.Versions[argument.Attribute()]
	if !has {
		return nil
	}
	version, around := tfschema.At(path), argument.Parent()
	for around.Attribute() != version.Parent() {
		around = around.Parent()
	}
	return around.Then(object.Field(version.Name))
}

// next returns text, which Terraform also takes for a number.
func next(version any) string {
	n, isInteger := new(big.Int).SetString(textOf(version), 10)
	if !isInteger {
		return "1"
	}
	return n.Add(n, big.NewInt(1)).String()
}

// forgetVersions is for a state that is made of the spec of an import, whose write-only values the vendor may lack.
func (r *route) forgetVersions(state map[string]any) {
	for _, use := range r.job.Secrets.Uses() {
		if version := r.versionOf(use.At()); version != nil {
			version.Set(state, nil)
		}
	}
}

// unsentWriteOnly returns the attributes with a write-only argument whose Secret has changed.
func (r *route) unsentWriteOnly() (attributes []string) {
	for _, use := range r.job.Secrets.Uses() {
		at := use.At()
		f := r.resource.Block.At(at)
		if f != nil && f.WriteOnly && use.Value != nil && slices.ContainsFunc(r.job.Secrets.Unsent(), at.HasPrefix) {
			attributes = append(attributes, at[0].Name())
		}
	}
	return attributes
}

// withoutVersions has, in place of each version among some attributes, those that it is the version of.
func (r *route) withoutVersions(attributes []string) (named []string) {
	for _, attribute := range attributes {
		isVersion := false
		for argument, version := range r.job.Traits.Versions {
			if version == attribute {
				named, isVersion = append(named, object.ParseQuoted(argument)[0].Name()), true
			}
		}
		if !isVersion {
			named = append(named, attribute)
		}
	}
	slices.Sort(named)
	return slices.Compact(named)
}
