// Package secret reads what a SecretRef names. No error shows any of it.
package secret

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/pkg/errors"
	"golang.org/x/text/unicode/norm"
	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/typedref/typedref/internal/number"
)

// A Ref names one key of a Secret, or with no Key, all of them.
type Ref struct {
	Namespace, Name, Key string
}

// Named reads any of Crossplane's types of SecretRef, which have their JSON names in
// common. own is the namespace of the object that has it, and the only one it may read.
func Named(selector any, own string) (ref Ref) {
	if text, err := json.Marshal(selector); err == nil {
		_ = json.Unmarshal(text, &ref) // What is no selector names nothing.
	}
	if own != "" {
		ref.Namespace = own
	}
	return ref
}

func (r Ref) String() string {
	return fmt.Sprintf("the key %q of the Secret %s/%s", r.Key, r.Namespace, r.Name)
}

// Secret is the name of the whole Secret.
func (r Ref) Secret() client.ObjectKey {
	return client.ObjectKey{Namespace: r.Namespace, Name: r.Name}
}

// A MissingError is for a Secret or a key that is not there.
type MissingError struct {
	error
}

// Read returns the key's text, or the JSON that it holds, with each number a
// json.Number. For a whole Secret, it returns a map of texts.
func (r Ref) Read(ctx context.Context, kube client.Reader, asJSON bool) (any, error) {
	stored := &corev1.Secret{}
	err := kube.Get(ctx, r.Secret(), stored)
	switch {
	case kerrors.IsNotFound(err) && r.Key != "":
		return nil, MissingError{errors.Errorf("cannot read the Secret %s; create it with the key %q, or name another", r.Secret(), r.Key)}
	case kerrors.IsNotFound(err):
		return nil, MissingError{errors.Errorf("cannot read the Secret %s; create it, or name another", r.Secret())}
	case err != nil:
		return nil, errors.Wrapf(err, "cannot read the Secret %s", r.Secret())
	}
	if r.Key == "" && !asJSON {
		return r.readKeys(stored)
	}

	text, err := r.readKey(stored)
	switch {
	case err != nil || !asJSON:
		return text, err
	case !json.Valid([]byte(text)):
		return nil, errors.Errorf(`%s does not hold JSON: write the value as in 12, true, "text", [1, 2] or {"name": "text"}`, r)
	}
	return number.Decode[any]([]byte(text))
}

func (r Ref) readKeys(stored *corev1.Secret) (_ map[string]any, err error) {
	keys := map[string]any{}
	for _, r.Key = range slices.Sorted(maps.Keys(stored.Data)) {
		keys[r.Key], err = r.readKey(stored)
		if err != nil {
			return nil, err
		}
	}
	return keys, nil
}

// readKey refuses what Terraform would change: its strings are Unicode, in the composed form.
func (r Ref) readKey(stored *corev1.Secret) (string, error) {
	text, ok := stored.Data[r.Key]
	switch {
	case !ok:
		return "", MissingError{errors.Errorf("the Secret %s has no key %q: add it, or name another", r.Secret(), r.Key)}
	case !utf8.Valid(text):
		return "", errors.Errorf("%s is not UTF-8, and Terraform would change it: store it as text, such as base64", r)
	case !norm.NFC.IsNormal(text):
		return "", errors.Errorf("%s has characters that Terraform would compose: store it in the Unicode form NFC, or use another value", r)
	}
	return string(text), nil
}
