package lifecycle

import (
	"cmp"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"regexp"
	"strings"
	"testing"

	"github.com/pkg/errors"
	"k8s.io/client-go/util/cert"
	"k8s.io/client-go/util/keyutil"

	"github.com/typedref/typedref/e2e/rig"
)

// expand returns a copy of a part of a fixture, with values in place of its variables.
func expand[T any](o *object, part T) (expanded T, failure error) {
	text, _ := json.Marshal(part) // It came from JSON.
	text = regexp.MustCompile(`\$\{[\w.-]+\}`).ReplaceAllFunc(text, func(variable []byte) []byte {
		value, err := o.variable(strings.Trim(string(variable), "${}"))
		failure = cmp.Or(failure, err)
		quoted, _ := json.Marshal(value) // Text always encodes.
		return quoted[1 : len(quoted)-1]
	})
	err := json.Unmarshal(text, &expanded)
	return expanded, cmp.Or(failure, err)
}

func (o *object) variable(name string) (string, error) {
	if name == "name" {
		return o.name, nil
	}
	if value, ok := o.world.variables[name]; ok {
		return value, nil
	}

	owner, field, _ := strings.Cut(name, ".")
	source := o
	if owner != "self" {
		made := o.world.given[owner]
		if made == nil {
			return "", errors.Errorf("there is no variable %s", name)
		}
		var err error
		source, err = made()
		if err != nil {
			return "", errors.Wrapf(err, "the given %s", owner)
		}
	}

	seen, err := source.read()
	value, ok := seen.AtProvider[field].(string)
	if err == nil && !ok {
		err = errors.Errorf("%s has no text in status.atProvider.%s", source.name, field)
	}
	return value, err
}

// newPEMs returns a private key, with its public key, its self-signed CA certificate, and a request for a certificate.
func newPEMs(t *testing.T) map[string]string {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	rig.Must(t, err)
	private, err := keyutil.MarshalPrivateKeyToPEM(key)
	rig.Must(t, err)
	public, err := x509.MarshalPKIXPublicKey(key.Public())
	rig.Must(t, err)
	ca, err := cert.NewSelfSignedCACert(cert.Config{CommonName: "ca.test"}, key)
	rig.Must(t, err)
	request, err := cert.MakeCSR(key, &pkix.Name{CommonName: "site.test"}, nil, nil)
	rig.Must(t, err)

	certificate := pem.EncodeToMemory(&pem.Block{Type: cert.CertificateBlockType, Bytes: ca.Raw})
	return map[string]string{
		"privateKey": string(private),
		// Vault drops its last line break.
		"publicKey":         strings.TrimSpace(string(pem.EncodeToMemory(&pem.Block{Type: keyutil.PublicKeyBlockType, Bytes: public}))),
		"certificate":       string(certificate),
		"certificateBase64": base64.StdEncoding.EncodeToString(certificate),
		"request":           string(request),
	}
}
