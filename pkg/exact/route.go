package exact

import "context"

// A route is one way to Terraform: the CLI, or a provider that is linked in. Attributes
// are named as Terraform names them, at the top of the resource.
type route interface {
	// knownAbsent reports, without asking the vendor, that an earlier read found nothing.
	knownAbsent() bool
	// connected is called after upjet has connected.
	connected() error
	// state returns Terraform's own attributes, with exact numbers, or nil when it has none.
	state() (map[string]any, error)
	// planned reports whether the last Observe compared the state with the configuration.
	planned() bool
	// changes returns the attributes that the last Observe found to differ.
	changes(ctx context.Context) ([]string, error)
	// forcing returns the attributes that need a replacement, when that is what err refuses.
	forcing(ctx context.Context, err error) []string
	// problems has the plugin validate a configuration, and returns a summary of each error.
	problems(ctx context.Context, configuration map[string]any) ([]string, error)
}

// inProcess has what the routes without the CLI have in common.
type inProcess struct{}

func (inProcess) knownAbsent() bool { return false }
func (inProcess) connected() error  { return nil }
func (inProcess) planned() bool     { return true }
