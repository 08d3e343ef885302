package direct

import (
	"github.com/pkg/errors"
	"github.com/prometheus/client_golang/prometheus"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/typedref/typedref/internal/plugin"
)

// measureCalls returns what counts and times a plugin's calls, in the manager's /metrics.
func measureCalls() (func(plugin.Call), error) {
	times := prometheus.NewHistogramVec(prometheus.HistogramOpts{
		Name:    "typedref_plugin_call_duration_seconds",
		Help:    "How long the Terraform plugin takes over a call.",
		Buckets: []float64{0.005, 0.025, 0.1, 0.5, 1, 5, 15, 60, 300, 1800},
	}, []string{"call", "type", "result"})

	// A main without WithOptions opens the plugin for each scope.
	err := metrics.Registry.Register(times)
	if earlier := (prometheus.AlreadyRegisteredError{}); errors.As(err, &earlier) {
		times, err = earlier.ExistingCollector.(*prometheus.HistogramVec), nil
	}

	return func(c plugin.Call) {
		result := "success"
		if c.Err != nil {
			result = "error"
		}
		times.WithLabelValues(c.Name, c.Type, result).Observe(c.Took.Seconds())
	}, err
}
