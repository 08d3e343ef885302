package owner

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/pkg/errors"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/typedref/typedref/internal/number"
	"github.com/typedref/typedref/internal/object"
)

// ExactApply is the fix for a number that a tool has rounded.
const ExactApply = "apply it with --server-side --force-conflicts"

const exactManifest = "put the exact number in a manifest, and " + ExactApply

// CheckRounded refuses a literal that a tool has rounded, or may have. Both a
// client-side apply and an edit work out their patch in float64, and so round
// every large number in a list that they touch. resolved says which fields hold
// their references' values.
func (o *Object) CheckRounded(resolved func(path object.Path) bool) error {
	if !o.mayBeRounded() {
		return nil
	}
	o.decode()
	for below, v := range object.Values(o.doc["spec"]) {
		// Only a large integer that a float64 could have printed.
		stored, _ := v.(json.Number)
		if !number.RoundsTo(stored.String(), stored.String()) {
			continue
		}
		path := object.Path{object.Field("spec")}.Then(below...)
		if err := o.checkNumber(path, stored.String(), resolved); err != nil {
			return err
		}
	}
	return nil
}

func (o *Object) checkNumber(path object.Path, stored string, resolved func(object.Path) bool) error {
	err := o.checkApplied(path, stored)
	if err != nil || resolved(path) {
		return err
	}
	switch o.ownerOf(path) {
	case Editor:
		return o.checkEdited(path, stored)
	case Updater:
		return o.checkUpdated(path, stored)
	default:
		return nil
	}
}

// mayBeRounded spares most objects the decoding.
func (o *Object) mayBeRounded() bool {
	updatesSpec := func(e metav1.ManagedFieldsEntry) bool {
		return e.Operation == metav1.ManagedFieldsOperationUpdate && e.FieldsV1 != nil &&
			bytes.Contains(e.FieldsV1.Raw, []byte(`"f:spec":`)) && !IsResolver(e) && !IsProvider(o.of, e)
	}
	if !slices.ContainsFunc(o.of.GetManagedFields(), updatesSpec) {
		return number.MayHoldLarge(o.of.GetAnnotations()[corev1.LastAppliedConfigAnnotation])
	}
	encoded, _ := json.Marshal(o.of) // What cannot be read shows nothing.
	return number.MayHoldLarge(encoded)
}

// checkApplied goes by a client-side apply's manifest, unless a user has set the field since.
func (o *Object) checkApplied(path object.Path, stored string) error {
	applied, _ := path.Get(o.manifest).(json.Number)
	if applied.String() == stored || !number.RoundsTo(applied.String(), stored) {
		return nil
	}
	isApplier := func(m manager) bool {
		owns, _ := m.fields.owns(path, o.doc)
		return owns && m.appliesClientSide()
	}

	var culprit string
	switch {
	case slices.ContainsFunc(o.managers, isApplier):
		culprit = "a client-side apply"
	case o.ownerOf(path) == Provider:
		culprit = "a provider whose field is a float64"
	default:
		return nil
	}
	return errors.Errorf("%s: the manifest has %s but the object has %s, since %s rounds integers above 2^53; %s",
		path.Quoted(), applied, stored, culprit, ExactApply)
}

// checkEdited trusts only a number that the vendor vouches for.
func (o *Object) checkEdited(path object.Path, stored string) error {
	// The vendor knows what the number was before the edit, though not its index.
	before := slices.DeleteFunc(o.Vendor(path.UntilList().Quoted()), func(v string) bool { return !number.RoundsTo(v, stored) })
	others := slices.DeleteFunc(slices.Clone(before), func(v string) bool { return v == stored })
	switch {
	case len(others) > 0:
		return errors.Errorf("%s: the object has %s where the vendor has %s, since kubectl edit rounds integers above 2^53; %s",
			path.Quoted(), stored, others[0], exactManifest)
	case len(before) == 0:
		return errors.Errorf("%s: %s may not be what you typed, since kubectl edit rounds integers above 2^53; %s",
			path.Quoted(), stored, exactManifest)
	}
	return nil
}

// checkUpdated is for a tool that may well be exact. It refuses only a number that
// has taken the place of one that rounds to it.
func (o *Object) checkUpdated(path object.Path, stored string) error {
	inStatus := path.InStatus()
	if inStatus == nil {
		return nil
	}
	vendor, spec := leaves(inStatus.GetAll(o.doc)), leaves(path.GetAll(o.doc))
	if count(spec, stored) <= count(vendor, stored) {
		return nil
	}

	lost := slices.IndexFunc(vendor, func(v string) bool { return number.RoundsTo(v, stored) && count(spec, v) < count(vendor, v) })
	if lost < 0 {
		return nil
	}
	return errors.Errorf("%s: the object has %s where the vendor has %s, so a tool may have rounded it; %s",
		path.Quoted(), stored, vendor[lost], exactManifest)
}

func count(texts []string, text string) (n int) {
	for _, t := range texts {
		if t == text {
			n++
		}
	}
	return n
}
