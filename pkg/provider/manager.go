package provider

import (
	"cmp"
	"context"
	"io"
	"log/slog"
	"time"

	xpcontroller "github.com/crossplane/crossplane-runtime/v2/pkg/controller"
	"github.com/crossplane/crossplane-runtime/v2/pkg/feature"
	"github.com/crossplane/crossplane-runtime/v2/pkg/gate"
	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	"github.com/crossplane/crossplane-runtime/v2/pkg/ratelimiter"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/customresourcesgate"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/statemetrics"
	"github.com/crossplane/upjet/v2/pkg/controller"
	"github.com/crossplane/upjet/v2/pkg/terraform"
	"github.com/go-logr/logr"
	"github.com/pkg/errors"
	corev1 "k8s.io/api/core/v1"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/typedref/typedref/internal/connector/guard"
	"github.com/typedref/typedref/internal/connector/settings"
	"github.com/typedref/typedref/internal/live/access"
	"github.com/typedref/typedref/pkg/direct"
)

func (p Provider) run(ctx context.Context, o options, stderr io.Writer) error {
	level := slog.LevelInfo
	if o.debug {
		level-- // logr's V(1), which is crossplane-runtime's Debug.
	}
	asDebug := func(_ []string, a slog.Attr) slog.Attr {
		if l, ok := a.Value.Any().(slog.Level); ok && l < slog.LevelInfo {
			a.Value = slog.AnyValue(slog.LevelDebug)
		}
		return a
	}
	ctrl.SetLogger(logr.FromSlogHandler(slog.NewTextHandler(stderr, &slog.HandlerOptions{Level: level, ReplaceAttr: asDebug})))
	changes, err := p.changeLog(o)
	if err != nil {
		return err
	}
	mgr, err := p.newManager(ctx, o, guard.Options{NoSecretCache: !o.secretCache, Changes: changes})
	if err != nil {
		return err
	}
	mgr = direct.WithOptions(mgr, o.plugin)
	options := p.controllerOptions(o)
	if changes != nil {
		options.Features.Enable(feature.EnableAlphaChangeLogs)
		options.ChangeLogOptions = &xpcontroller.ChangeLogOptions{ChangeLogger: changes}
	}
	// Crossplane grants this to a provider whose package has the capability SafeStart.
	err = access.New(mgr.GetClient()).Allowed(ctx, extv1.SchemeGroupVersion.WithKind("CustomResourceDefinition"))
	gated := err == nil
	if !gated && !errors.As(err, &access.ClosedError{}) {
		return err
	}
	if gated {
		options.Gate = &discoveryGate{Gate: new(gate.Gate[schema.GroupVersionKind]), mapper: mgr.GetRESTMapper()}
		if err := customresourcesgate.Setup(mgr, options.Options); err != nil {
			return err
		}
	} else {
		options.Logger.Info("The provider may not list and watch CRDs, so it starts every controller now, and needs every CRD")
	}
	for _, s := range p.scopes() {
		setup, ofScope := s.Setup, options
		ofScope.Provider = s.Config
		if gated {
			setup, ofScope.Gate = s.SetupGated, p.lean(options.Gate, mgr.GetScheme(), s.Config)
		}
		if err := cmp.Or(setup(mgr, ofScope), settings.SetUpUsage(mgr, ofScope)); err != nil {
			return err
		}
	}
	if p.BeforeStart != nil {
		if err := p.BeforeStart(mgr); err != nil {
			return err
		}
	}
	if err := p.serveConversions(mgr, o.webhook); err != nil {
		return err
	}
	return mgr.Start(ctx)
}

func (p Provider) newManager(ctx context.Context, o options, guards guard.Options) (ctrl.Manager, error) {
	scheme, kinds := runtime.NewScheme(), runtime.NewSchemeBuilder(corev1.AddToScheme, extv1.AddToScheme)
	for _, s := range p.scopes() {
		kinds.Register(s.AddToScheme)
	}
	if err := kinds.AddToScheme(scheme); err != nil {
		return nil, err
	}
	cfg, err := ctrl.GetConfig()
	if err != nil {
		return nil, errors.Wrap(err, "cannot find a cluster; set KUBECONFIG")
	}
	server, err := o.webhook.server(ctx, cfg)
	if err != nil {
		return nil, err
	}
	mgr, err := ctrl.NewManager(cfg, ctrl.Options{
		Scheme: scheme, WebhookServer: server,
		Cache: cache.Options{SyncPeriod: &o.sync, ByObject: map[client.Object]cache.ByObject{
			&extv1.CustomResourceDefinition{}: {Transform: customresourcesgate.TransformStripCRDSchema},
			&corev1.Secret{}:                  {Transform: access.StripMetadata},
		}},
		// Only Secrets' names are watched, and a controller's guard holds those that it reads.
		Client: client.Options{Cache: &client.CacheOptions{DisableFor: []client.Object{&corev1.Secret{}}}},
		NewClient: func(cfg *rest.Config, options client.Options) (client.Client, error) {
			c, err := client.New(cfg, options)
			return guards.In(c), err
		},
		// Writes that are under way are finished, for as long as the pod is given.
		GracefulShutdownTimeout: new(time.Duration(-1)),
		Metrics:                 metricsserver.Options{BindAddress: o.metricsAddress}, HealthProbeBindAddress: o.healthAddress,
		LeaderElection: o.leaderElection, LeaderElectionID: "crossplane-leader-election-" + p.Name, LeaderElectionNamespace: o.namespace,
		// Longer than the default, since a restart interrupts Terraform.
		LeaseDuration: new(60 * time.Second), RenewDeadline: new(50 * time.Second), LeaderElectionReleaseOnCancel: true,
	})
	if err != nil {
		return nil, errors.Wrap(err, "cannot start")
	}
	return mgr, cmp.Or(mgr.AddHealthzCheck("ping", healthz.Ping), mgr.AddReadyzCheck("ping", healthz.Ping))
}

func (p Provider) controllerOptions(o options) controller.Options {
	logger, features := logging.NewLogrLogger(ctrl.Log.WithName(p.Name)), &feature.Flags{}
	if o.managementPolicies {
		features.Enable(feature.EnableBetaManagementPolicies)
	}
	recorder, states := managed.NewMRMetricRecorder(), statemetrics.NewMRStateMetrics()
	metrics.Registry.MustRegister(recorder, states)
	return controller.Options{
		Options: xpcontroller.Options{
			Logger: logger, Features: features, PollInterval: o.poll,
			GlobalRateLimiter: ratelimiter.NewGlobal(o.maxReconcileRate), MaxConcurrentReconciles: o.maxReconcileRate,
			MetricOptions: &xpcontroller.MetricOptions{PollStateMetricInterval: o.pollStateMetric, MRMetrics: recorder, MRStateMetrics: states},
		},
		PollJitter:     o.poll / 20,
		WorkspaceStore: terraform.NewWorkspaceStore(logger, terraform.WithFeatures(features)),
		SetupFn:        p.setup(o.terraformVersion),
	}
}
