package lookup

import (
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/pkg/errors"
)

// A secret never passes through a resolver. The value that is resolved is its place, as namespace/name/key,
// with this after it if the key holds JSON.
const holdsJSON = "/json"

// A SecretKey is one of a connection Secret.
type SecretKey struct {
	Name   string
	IsJSON bool
}

// Secret reads where a key of the target's connection Secret is.
func (s Source) Secret(key SecretKey) *Source {
	s.secretKey = key.Name
	if key.IsJSON {
		s.secretKey += holdsJSON
	}
	return &s
}

func (s *Source) placeOfSecret(target resource.Managed) ([]string, error) {
	switch owner := target.(type) {
	case resource.LocalConnectionSecretWriterTo:
		if ref := owner.GetWriteConnectionSecretToReference(); ref != nil {
			return []string{target.GetNamespace() + "/" + ref.Name + "/" + s.secretKey}, nil
		}
	case resource.ConnectionSecretWriterTo:
		if ref := owner.GetWriteConnectionSecretToReference(); ref != nil {
			return []string{ref.Namespace + "/" + ref.Name + "/" + s.secretKey}, nil
		}
	}
	return nil, errors.New("a sensitive attribute is only in a connection Secret, and it has none: give it spec.writeConnectionSecretToRef")
}

// SplitSecret takes such a value.
func SplitSecret(place string) (namespace, name string, key SecretKey) {
	namespace, place, _ = strings.Cut(place, "/")
	name, place, _ = strings.Cut(place, "/")
	key.Name, key.IsJSON = strings.CutSuffix(place, holdsJSON)
	return namespace, name, key
}
