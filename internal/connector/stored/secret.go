package stored

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/pkg/errors"
	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	applycorev1 "k8s.io/client-go/applyconfigurations/core/v1"
	applymetav1 "k8s.io/client-go/applyconfigurations/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const secretType corev1.SecretType = "typedref.github.io/state"

const (
	dataKey    = "state.json.gz"
	fieldOwner = "typedref"
)

// A Store is where a provider keeps its states.
type Store struct {
	Kube client.Client
	// Reader asks the API server itself.
	Reader client.Reader
	// Namespace is for those of cluster-scoped objects.
	Namespace string
}

// A Secret is the place of one object's state.
type Secret struct {
	Key client.ObjectKey

	store Store
	owner *applymetav1.OwnerReferenceApplyConfiguration
}

// Of goes by an object's kind and name, and not by its UID, so that a backup's object finds the backup's Secret.
func (s Store) Of(kind schema.GroupVersionKind, o metav1.Object) Secret {
	sum := sha256.Sum256([]byte(kind.GroupKind().String() + "/" + o.GetName()))
	shown := strings.TrimRight(fmt.Sprintf("%.200s", strings.ToLower(kind.Kind)+"-"+o.GetName()), ".-")
	return Secret{
		Key:   client.ObjectKey{Namespace: cmp.Or(o.GetNamespace(), s.Namespace), Name: fmt.Sprintf("state-%s-%x", shown, sum[:8])},
		store: s,
		owner: applymetav1.OwnerReference().
			WithAPIVersion(kind.GroupVersion().String()).WithKind(kind.Kind).WithName(o.GetName()).WithUID(o.GetUID()),
	}
}

// Load returns nil when there is none.
func (s Secret) Load(ctx context.Context) (*State, error) {
	found := &corev1.Secret{}
	if err := s.store.Reader.Get(ctx, s.Key, found); err != nil {
		return nil, errors.Wrapf(client.IgnoreNotFound(err), "cannot read Terraform's state from the Secret %s", s.Key)
	}
	state, err := decode(found.Data[dataKey])
	if err != nil {
		return nil, errors.Errorf("the Secret %s, which keeps Terraform's state, is damaged (%v): restore it, "+
			"or delete it to have the state made again from the object", s.Key, err)
	}
	return state, nil
}

// Save does without a Secret in a namespace that is being deleted, which takes no new one.
func (s Secret) Save(ctx context.Context, state State) error {
	secret := applycorev1.Secret(s.Key.Name, s.Key.Namespace).
		WithOwnerReferences(s.owner).WithType(secretType).WithData(map[string][]byte{dataKey: state.encode()})
	err := s.store.Kube.Apply(ctx, secret, client.FieldOwner(fieldOwner), client.ForceOwnership)
	if kerrors.HasStatusCause(err, corev1.NamespaceTerminatingCause) {
		return nil
	}
	return errors.Wrapf(err, "cannot keep Terraform's state in the Secret %s: let the provider create and patch Secrets there", s.Key)
}

// Remove comes before the garbage collector, so that a namesake of the object does not find the state.
func (s Secret) Remove(ctx context.Context) error {
	err := s.store.Kube.Delete(ctx, &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: s.Key.Namespace, Name: s.Key.Name}})
	return errors.Wrapf(client.IgnoreNotFound(err), "Cannot delete the Secret %s", s.Key)
}
