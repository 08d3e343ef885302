package settings

import (
	"context"
	"slices"

	"github.com/pkg/errors"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/typedref/typedref/internal/object"
	"github.com/typedref/typedref/internal/schema/fieldspec"
)

// checkNamespace refuses a namespace that a configuration's selector does not match, or is not known to.
func checkNamespace(ctx context.Context, kube client.Reader, config client.Object, namespace string) error {
	field := object.Root(config).GoField("Spec").GoField(fieldspec.NamespaceSelector)
	if field.IsNil() {
		return nil
	}
	written, isSelector := field.Value().Interface().(*metav1.LabelSelector)
	if !isSelector {
		return nil // It is a setting of the plugin's.
	}

	selector, err := metav1.LabelSelectorAsSelector(written)
	if err != nil {
		return errors.Errorf("spec.namespaceSelector of the %s %q is wrong (%v): have it corrected", clusterConfigKind, config.GetName(), err)
	}
	has, err := labelsOf(ctx, kube, namespace, selector)
	if err != nil {
		return errors.Errorf("the %s %q selects namespaces by their labels, which cannot be read (%v): "+
			"have the provider granted get on namespaces, or the selector use only %s",
			clusterConfigKind, config.GetName(), err, corev1.LabelMetadataName)
	}
	if !selector.Matches(has) {
		return errors.Errorf("the %s %q does not serve the namespace %s: name another in spec.providerConfigRef, "+
			"or have its spec.namespaceSelector match the namespace", clusterConfigKind, config.GetName(), namespace)
	}
	return nil
}

// labelsOf asks only if the selector needs more than the name: Crossplane does not let a provider read namespaces.
func labelsOf(ctx context.Context, kube client.Reader, namespace string, selector labels.Selector) (labels.Set, error) {
	requirements, _ := selector.Requirements()
	if !slices.ContainsFunc(requirements, func(r labels.Requirement) bool { return r.Key() != corev1.LabelMetadataName }) {
		return labels.Set{corev1.LabelMetadataName: namespace}, nil
	}

	// A typed read would start a cache, and wait for ever without the right to watch.
	found := &unstructured.Unstructured{}
	found.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind("Namespace"))
	err := kube.Get(ctx, client.ObjectKey{Name: namespace}, found)
	return found.GetLabels(), err
}
