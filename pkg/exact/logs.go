package exact

import (
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
)

// WithoutDiffs returns a logger for upjet's in-process clients. At debug level, the SDKv2
// one prints each diff with its old and new values, sensitive or not, and the Framework
// one prints errors of the vendor's, which may repeat a secret.
func WithoutDiffs(l logging.Logger) logging.Logger {
	return withoutDiffs{l}
}

type withoutDiffs struct {
	logging.Logger
}

func (l withoutDiffs) Debug(msg string, keysAndValues ...any) {
	i := slices.IndexFunc(keysAndValues, func(key any) bool { return key == "instanceDiff" || key == "skippedDiags" })
	if i >= 0 && i+1 < len(keysAndValues) {
		keysAndValues = slices.Clone(keysAndValues)
		keysAndValues[i+1] = "(hidden, since it may show a secret)"
	}
	l.Logger.Debug(msg, keysAndValues...)
}

func (l withoutDiffs) WithValues(keysAndValues ...any) logging.Logger {
	return withoutDiffs{l.Logger.WithValues(keysAndValues...)}
}

// filter is for Terraform's output. A diagnostic quotes its line of main.tf.json, and that
// one line is the whole file, with every secret of the resource and of the provider.
func (c *connection) filter(output string) string {
	var kept strings.Builder
	for line := range strings.Lines(output) {
		if strings.Contains(line, "required_providers") {
			line = "(a line that quotes the configuration is hidden)\n"
		}
		kept.WriteString(line)
	}
	c.hideState()
	return c.hidden.Text(kept.String())
}
