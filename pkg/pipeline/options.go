package pipeline

import (
	"io"
	"os"
	"path/filepath"

	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/typedref/typedref/internal/generate"
	"github.com/typedref/typedref/pkg/types/reference"
)

// An Option changes what is generated.
type Option struct {
	apply func(*settings)
}

type settings struct {
	generate.Config
	output io.Writer
}

func newSettings(cluster, namespaced *config.Provider, rootDir string, opts []Option) settings {
	s := settings{Config: generate.Config{Cluster: cluster, Namespaced: namespaced, Root: rootDir}, output: os.Stdout}
	s.PlanOptions = []reference.Option{reference.WithSource(os.DirFS(filepath.Clean(rootDir)))}
	s.AddEnvironment()
	for _, o := range opts {
		if o.apply != nil {
			o.apply(&s)
		}
	}
	return s
}

// WithCRDs also writes deepcopy functions and package/crds, so that
// controller-gen need not run.
func WithCRDs() Option {
	return Option{func(s *settings) { s.CRDs = true }}
}

// KeepFloat64 keeps the Go type that upjet gives every field, and so the CRDs
// that the provider has published.
func KeepFloat64() Option {
	return Option{func(s *settings) { s.PlanOptions = append(s.PlanOptions, reference.KeepFloat64()) }}
}

// Integers makes every integer an int64, with or without a reference, in the spec
// and the status. It asks the sources, and then the live schemas that the provider
// runs on, so a provider that runs in process may need none.
func Integers(sources ...reference.IntegerSource) Option {
	return Option{func(s *settings) { s.PlanOptions = append(s.PlanOptions, reference.Integers(sources...)) }}
}

// FromSDK lets Integers ask an SDKv2 provider, which is not configured or called.
func FromSDK(p *schema.Provider) reference.IntegerSource {
	return reference.IntegerSource{SDK: p}
}

// FromFramework lets Integers ask a Plugin Framework provider, which is not configured.
func FromFramework(p provider.Provider) reference.IntegerSource {
	return reference.IntegerSource{Framework: p}
}

// FromIDNames lets Integers take the numbers named id, *_id and *_ids, where no
// live schema says what they are.
func FromIDNames() reference.IntegerSource {
	return reference.IntegerSource{IDNames: true}
}

// RequireReferences has the API server refuse an object whose required field has
// neither a value, nor a reference, nor a selector.
func RequireReferences() Option {
	return Option{func(s *settings) { s.RequireReferences = true }}
}

// ManifestReferences gives each kind the field spec.references, by which users fill any field from other objects.
func ManifestReferences() Option {
	return Option{func(s *settings) { s.ManifestReferences = true }}
}

// WarnOnDropped makes warnings of the references that plain upjet accepts and
// that never work there. It suits providers that inject references from docs.
func WarnOnDropped() Option {
	return Option{func(s *settings) { s.PlanOptions = append(s.PlanOptions, reference.WarnOnDropped()) }}
}

// Follow makes a resolved value move with its reference and its target, unless
// an object's annotation typedref.github.io/follow says "false".
func Follow() Option {
	return Option{func(s *settings) { s.Follow = true }}
}

// OrderDeletion keeps an object from being deleted at the vendor while another
// refers to it.
func OrderDeletion() Option {
	return Option{func(s *settings) { s.OrderDeletion = true }}
}

// Direct has the provider talk to its Terraform plugin itself wherever it would run the CLI.
// It reads the schema from config/schema.json. Package direct has the run-time options.
func Direct() Option {
	return Option{func(s *settings) { s.Direct = true }}
}

// WithOutput prints retyped fields and warnings to w, not to standard output.
func WithOutput(w io.Writer) Option {
	return Option{func(s *settings) { s.output = w }}
}

// A Hook is an addition to upjet's generated code that keeps values right in
// the running provider. All are on by default.
type Hook string

// The hooks, which docs/maintaining/own-code.md describes.
const (
	// PersistReferences saves resolved values without rounding or unsetting any.
	PersistReferences Hook = "persist-references"
	// ReportReferences says, in the condition References, when a value and its
	// reference disagree. It is off when PersistReferences is.
	ReportReferences Hook = "report-references"
	// WakeOnTarget reconciles an object as soon as a target that it waits for or
	// follows changes. It is off when PersistReferences is.
	WakeOnTarget Hook = "wake-on-target"
	// ExactNumbers carries large integers to Terraform and back, or refuses them.
	ExactNumbers Hook = "exact-numbers"
	// TypedValues carries JSON fields, and the Secrets that upjet cannot, and keeps
	// secrets out of upjet's logs. It is off when ExactNumbers is.
	TypedValues Hook = "typed-values"
	// ConvertVersions generates the conversion between the API versions of each resource that has no
	// Conversions of its own. It is off when ExactNumbers is.
	ConvertVersions Hook = "convert-versions"
	// Guard keeps text as it is and secrets hidden, wakes an object when its Secret
	// changes, and lets no restart double or orphan it. docs/maintaining/running.md describes it.
	Guard Hook = "guard"
	// NumericID supports resources whose id is a number.
	NumericID Hook = "numeric-id"
	// DecimalNames prints numbers in templated IDs as plain decimals.
	DecimalNames Hook = "decimal-names"
	// AtomicSets makes sets of integer references atomic lists in the CRD.
	AtomicSets Hook = "atomic-sets"
)

// WithoutHooks turns hooks off.
func WithoutHooks(off ...Hook) Option {
	return Option{func(s *settings) {
		for _, h := range off {
			s.HooksOff = append(s.HooksOff, string(h))
		}
	}}
}
