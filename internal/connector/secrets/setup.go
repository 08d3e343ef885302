package secrets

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

	"github.com/typedref/typedref/internal/connector/guard"
	"github.com/typedref/typedref/internal/connector/redact"
	"github.com/typedref/typedref/internal/live/secret"
	"github.com/typedref/typedref/internal/number"
	"github.com/typedref/typedref/internal/object"
	"github.com/typedref/typedref/internal/schema/fieldspec"
)

// A Setup is the provider's SetupFn for one reconcile. It sees which Secrets that reads.
type Setup struct {
	setupFn terraform.SetupFn
	kube    client.Client
	guard   *guard.Guard
	hidden  *redact.Set
	result  *terraform.Setup

	// A SetupFn may keep its client, and read again at any time.
	mu          sync.Mutex
	credentials []string
	config      xpresource.ProviderConfig
}

// NewSetup returns one that gives each credential to hidden.
func NewSetup(setupFn terraform.SetupFn, kube client.Client, g *guard.Guard, hidden *redact.Set) *Setup {
	return &Setup{setupFn: setupFn, kube: kube, guard: g, hidden: hidden}
}

// Get is a terraform.SetupFn, which calls the provider's until that has succeeded.
func (s *Setup) Get(ctx context.Context, _ client.Client, mg xpresource.Managed) (terraform.Setup, error) {
	if s.result != nil {
		return *s.result, nil
	}
	result, err := s.setupFn(ctx, setupClient{s.kube, s, mg.DeepCopyObject().(client.Object)}, mg)
	if err != nil {
		return result, err
	}

	s.result = &result
	// Credentials can come from the environment or a file too.
	for at, text := range object.Texts(s.Settings()) {
		if fieldspec.NamesCredential(at.Attribute()) {
			s.hidden.Add(text)
		}
	}
	return result, nil
}

// Result is what Get has returned.
func (s *Setup) Result() terraform.Setup {
	if s.result == nil {
		return terraform.Setup{}
	}
	return *s.result
}

// Settings returns the provider's as decoded JSON, whatever their Go types.
func (s *Setup) Settings() map[string]any {
	encoded, _ := json.Marshal(s.Result().Configuration) // upjet reports what does not encode.
	decoded, _ := number.Decode[map[string]any](encoded)
	return decoded
}

// Credentials returns the values in the Secrets that have been read.
func (s *Setup) Credentials() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.credentials
}

// ProviderConfig returns a copy of the last that has been read, or nil.
func (s *Setup) ProviderConfig() xpresource.ProviderConfig {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.config
}

func (s *Setup) noteConfig(read xpresource.ProviderConfig) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.config = read.DeepCopyObject().(xpresource.ProviderConfig)
}

// IsFromSecret reports whether one of those has a text in it.
func (s *Setup) IsFromSecret(text string) bool {
	return slices.ContainsFunc(s.Credentials(), func(held string) bool { return strings.Contains(held, text) })
}

var assignment = regexp.MustCompile(`(?m)^\s*(?:export\s+)?([\w.-]+)\s*[=:]\s*["']?(.+?)["']?\s*$`)

// note takes the values, and those inside them: a key often holds JSON, or lines of names and values.
func (s *Setup) note(read *corev1.Secret) {
	var texts []string
	for _, text := range secret.Texts(read) {
		texts = append(texts, text)
		for _, m := range assignment.FindAllStringSubmatch(text, -1) {
			if fieldspec.NamesCredential(m[1]) {
				texts = append(texts, m[2])
			}
		}
		inside, _ := number.Decode[map[string]any]([]byte(text)) // Most are no JSON.
		texts = append(texts, redact.TextsOf(inside)...)
	}
	s.hidden.Add(texts...)

	s.mu.Lock()
	defer s.mu.Unlock()
	s.credentials = slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.credentials, texts))))
}

type setupClient struct {
	client.Client
	setup *Setup
	user  client.Object
}

func (c setupClient) Get(ctx context.Context, key client.ObjectKey, into client.Object, opts ...client.GetOption) (err error) {
	read := func() error { return c.Client.Get(ctx, key, into, opts...) }
	if found, isSecret := into.(*corev1.Secret); isSecret {
		_, err = c.setup.guard.Watch(client.ObjectKeyFromObject(c.user), key, func() (*corev1.Secret, error) { return found, read() })
		c.setup.note(found)
	} else {
		err = read()
	}
	if err != nil {
		return err
	}

	if config, isConfig := into.(xpresource.ProviderConfig); isConfig {
		c.setup.noteConfig(config)
	}
	c.setup.guard.Hold(ctx, c.user, into)
	return nil
}

// Create lets a ProviderConfigUsage go unrecorded in a namespace that is being deleted, which
// takes no new object. The guard keeps the ProviderConfig there.
func (c setupClient) Create(ctx context.Context, o client.Object, opts ...client.CreateOption) error {
	err := c.Client.Create(ctx, o, opts...)
	_, isUsage := o.(xpresource.ProviderConfigUsage)
	if isUsage && kerrors.HasStatusCause(err, corev1.NamespaceTerminatingCause) {
		return nil
	}
	return err
}
