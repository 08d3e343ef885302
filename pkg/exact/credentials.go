package exact

import (
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"

	xpresource "github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/crossplane/upjet/v2/pkg/terraform"
	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/typedref/typedref/internal/live/secret"
	"github.com/typedref/typedref/internal/number"
	"github.com/typedref/typedref/internal/schema/fieldspec"
)

// credentials are the values in the Secrets that the provider's SetupFn has read.
type credentials struct {
	// A SetupFn may keep its client, and read again at any time.
	mu    sync.Mutex
	texts []string
}

var assignment = regexp.MustCompile(`(?m)^\s*(?:export\s+)?([\w.-]+)\s*[=:]\s*["']?(.+?)["']?\s*$`)

// add returns the values, and those inside them: a key often holds JSON, or lines of names and values.
func (all *credentials) add(s *corev1.Secret) (texts []string) {
	for _, text := range secret.Texts(s) {
		texts = append(texts, text)
		for _, m := range assignment.FindAllStringSubmatch(text, -1) {
			if fieldspec.NamesCredential(m[1]) {
				texts = append(texts, m[2])
			}
		}
		inside, _ := number.Decode[map[string]any]([]byte(text)) // Most are no JSON.
		texts = append(texts, secretTexts(inside)...)
	}
	all.mu.Lock()
	defer all.mu.Unlock()
	all.texts = slices.Compact(slices.Sorted(slices.Values(slices.Concat(all.texts, texts))))
	return texts
}

func (all *credentials) all() []string {
	all.mu.Lock()
	defer all.mu.Unlock()
	return all.texts
}

func (all *credentials) hold(text string) bool {
	return slices.ContainsFunc(all.all(), func(held string) bool { return strings.Contains(held, text) })
}

// setUp is the provider's SetupFn, with a client that shows what it reads.
func (c *connection) setUp(ctx context.Context, _ client.Client, mg xpresource.Managed) (terraform.Setup, error) {
	if c.setup != nil {
		return *c.setup, nil
	}
	setup, err := c.setupFn(ctx, setupClient{c.kube, c, mg.DeepCopyObject().(client.Object)}, mg)
	if err != nil {
		return setup, err
	}
	c.setup = &setup
	// Credentials can come from the environment or a file too.
	eachText(c.settings(), nil, func(at path, text string) {
		if fieldspec.NamesCredential(attributeOf(at)) {
			c.hidden.Add(text)
		}
	})
	return setup, nil
}

// settings returns the provider's settings as decoded JSON, whatever their Go types.
func (c *connection) settings() map[string]any {
	if c.setup == nil {
		return nil
	}
	encoded, _ := json.Marshal(c.setup.Configuration) // upjet reports what does not encode.
	decoded, _ := number.Decode[map[string]any](encoded)
	return decoded
}

type setupClient struct {
	client.Client
	c    *connection
	user client.Object
}

func (s setupClient) Get(ctx context.Context, key client.ObjectKey, into client.Object, opts ...client.GetOption) error {
	read := func() error { return s.Client.Get(ctx, key, into, opts...) }
	found, isSecret := into.(*corev1.Secret)
	var err error
	if isSecret {
		_, err = s.c.guard.Watch(client.ObjectKeyFromObject(s.user), key, func() (*corev1.Secret, error) { return found, read() })
		s.c.hidden.Add(s.c.credentials.add(found)...)
	} else {
		err = read()
	}
	if err == nil {
		s.c.guard.Hold(ctx, s.user, into)
	}
	return err
}

// Create lets a ProviderConfigUsage go unrecorded in a namespace that is being deleted, which
// takes no new object. The guard keeps the ProviderConfig there.
func (s setupClient) Create(ctx context.Context, o client.Object, opts ...client.CreateOption) error {
	err := s.Client.Create(ctx, o, opts...)
	_, isUsage := o.(xpresource.ProviderConfigUsage)
	if isUsage && kerrors.HasStatusCause(err, corev1.NamespaceTerminatingCause) {
		return nil
	}
	return err
}
