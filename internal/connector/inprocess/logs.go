package inprocess

import (
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
)

// A QuietLogger leaves out what upjet's clients log of a secret at debug level.
type QuietLogger struct {
	logging.Logger
}

// Debug implements logging.Logger.
func (l QuietLogger) Debug(msg string, keysAndValues ...any) {
	i := slices.IndexFunc(keysAndValues, func(key any) bool { return key == "instanceDiff" || key == "skippedDiags" })
	if i >= 0 && i+1 < len(keysAndValues) {
		keysAndValues = slices.Clone(keysAndValues)
		keysAndValues[i+1] = "(hidden, since it may show a secret)"
	}
	l.Logger.Debug(msg, keysAndValues...)
}

// WithValues implements logging.Logger.
func (l QuietLogger) WithValues(keysAndValues ...any) logging.Logger {
	return QuietLogger{l.Logger.WithValues(keysAndValues...)}
}
