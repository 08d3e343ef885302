package webhook

import (
	"encoding/json"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	apix "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/typedref/typedref/internal/number"
	"github.com/typedref/typedref/internal/schema/fieldspec"
	"github.com/typedref/typedref/internal/webhook/convert"
	"github.com/typedref/typedref/internal/webhook/kept"
)

// A paired is the current version of a kind whose conversion is generated.
type paired interface {
	TypedrefConversions() map[string][]fieldspec.Pair
}

// answerGenerated returns nil for a review that is upjet's to answer.
func answerGenerated(scheme *runtime.Scheme, request []byte) []byte {
	var review apix.ConversionReview
	if json.Unmarshal(request, &review) != nil || review.Request == nil || len(review.Request.Objects) == 0 {
		return nil
	}
	in := review.Request
	var first metav1.TypeMeta
	_ = json.Unmarshal(in.Objects[0].Raw, &first) // Without a kind, none is found.
	kind, versions := generatedKind(scheme, first.GroupVersionKind().GroupKind())

	desired := schema.FromAPIVersionAndKind(in.DesiredAPIVersion, first.Kind)
	out := &apix.ConversionResponse{UID: in.UID, Result: metav1.Status{Status: metav1.StatusSuccess}}
	for _, source := range in.Objects {
		o, err := decode(source.Raw)
		if err != nil || !versions[desired] || !versions[o.GroupVersionKind()] {
			return nil
		}
		converted := encode(kind.Convert(o, in.DesiredAPIVersion))

		// The API server does not validate what a conversion makes, and users can edit the annotation.
		if typed, _ := scheme.New(desired); json.Unmarshal(converted, typed) != nil {
			o, _ = decode(source.Raw)
			meta.RemoveAnnotations(o, kept.Annotation)
			converted = encode(kind.Convert(o, in.DesiredAPIVersion))
		}
		out.ConvertedObjects = append(out.ConvertedObjects, runtime.RawExtension{Raw: converted})
	}
	response, _ := json.Marshal(apix.ConversionReview{TypeMeta: review.TypeMeta, Response: out}) // It has just been encoded.
	return response
}

// generatedKind also returns the versions that it converts between, which are none for a kind that upjet converts.
func generatedKind(scheme *runtime.Scheme, gk schema.GroupKind) (convert.Kind, map[schema.GroupVersionKind]bool) {
	for _, gv := range scheme.VersionsForGroupKind(gk) {
		o, _ := scheme.New(gv.WithKind(gk.Kind)) // The scheme has just listed it.
		current, isCurrent := o.(paired)
		if !isCurrent {
			continue
		}
		pairs, versions := current.TypedrefConversions(), map[schema.GroupVersionKind]bool{gv.WithKind(gk.Kind): true}
		for version := range pairs {
			versions[gk.WithVersion(version)] = scheme.Recognizes(gk.WithVersion(version))
		}
		return convert.NewKind(gv.Version, pairs), versions
	}
	return convert.Kind{}, nil
}

func decode(raw []byte) (*unstructured.Unstructured, error) {
	fields, err := number.Decode[map[string]any](raw)
	return &unstructured.Unstructured{Object: fields}, err
}

func encode(o *unstructured.Unstructured) []byte {
	text, _ := json.Marshal(o.Object) // It was decoded from JSON.
	return text
}
