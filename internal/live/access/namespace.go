package access

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// IsTerminating reports whether a namespace is being deleted. It asks by a dry run,
// since Crossplane does not let a provider read namespaces.
func IsTerminating(ctx context.Context, c client.Writer, namespace string) (bool, error) {
	probe := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, GenerateName: "typedref-"}}
	err := c.Create(ctx, probe, client.DryRunAll)
	if kerrors.IsForbidden(err) || kerrors.IsInvalid(err) || kerrors.IsBadRequest(err) {
		return kerrors.HasStatusCause(err, corev1.NamespaceTerminatingCause), nil
	}
	return false, err
}
