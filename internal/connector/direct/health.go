package direct

import (
	"context"
	"time"

	xpresource "github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/pkg/errors"
	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/typedref/typedref/internal/connector/stored"
	"github.com/typedref/typedref/internal/plugin"
)

// conditionType is a ProviderConfig's, from the first failure of its process on.
const conditionType xpv2.ConditionType = "Plugin"

const (
	reasonRunning    xpv2.ConditionReason = "Running"
	reasonNotStarted xpv2.ConditionReason = "NotStarted"
	reasonRejected   xpv2.ConditionReason = "ConfigurationRejected"
	reasonCrashed    xpv2.ConditionReason = "Crashed"
	reasonHung       xpv2.ConditionReason = "Hung"
)

const reportPatience = 10 * time.Second

// health tells a ProviderConfig how its process is.
type health struct {
	store stored.Store
	// config is a copy, and nil if the SetupFn has read none.
	config xpresource.ProviderConfig
	hide   func(string) string
}

// report takes the result of a use of the process.
func (h *health) report(ctx context.Context, result error) error {
	if h.config == nil {
		return nil
	}
	now := xpv2.Condition{Type: conditionType, Status: corev1.ConditionTrue, Reason: reasonRunning, LastTransitionTime: metav1.Now()}
	if fault := (plugin.Fault{}); errors.As(result, &fault) {
		now.Status, now.Reason, now.Message = corev1.ConditionFalse, reasonOf(fault.Kind), h.hide(fault.Text)
	} else if h.config.GetCondition(conditionType).Status != corev1.ConditionFalse {
		return nil
	}

	// A hang has used up the caller's time.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), reportPatience)
	defer cancel()
	err := retry.RetryOnConflict(retry.DefaultRetry, func() error { return h.set(ctx, now) })
	return errors.Wrap(client.IgnoreNotFound(err), "Cannot set the ProviderConfig's condition")
}

func (h *health) set(ctx context.Context, c xpv2.Condition) error {
	if h.config.GetCondition(conditionType).Equal(c) {
		return nil
	}
	edited := h.config.DeepCopyObject().(xpresource.ProviderConfig)
	edited.SetConditions(c)
	err := h.store.Kube.Status().Patch(ctx, edited, client.MergeFromWithOptions(h.config, client.MergeFromWithOptimisticLock{}))
	switch {
	case err == nil:
		h.config = edited
	case kerrors.IsConflict(err):
		if err := h.store.Reader.Get(ctx, client.ObjectKeyFromObject(h.config), h.config); err != nil {
			return err
		}
	}
	return err
}

func reasonOf(kind plugin.FaultKind) xpv2.ConditionReason {
	return map[plugin.FaultKind]xpv2.ConditionReason{
		plugin.NotStarted: reasonNotStarted, plugin.Rejected: reasonRejected, plugin.Crashed: reasonCrashed, plugin.Hung: reasonHung,
	}[kind]
}
