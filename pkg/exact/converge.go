package exact

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/crossplane/upjet/v2/pkg/resource"
	"github.com/pkg/errors"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/typedref/typedref/internal/connector/operation"
	"github.com/typedref/typedref/internal/connector/template"
	"github.com/typedref/typedref/internal/live/record"
	"github.com/typedref/typedref/internal/schema/tfschema"
	"github.com/typedref/typedref/internal/schema/tfvalue"
)

// convergedCondition is False while the vendor keeps another value than it is given.
const convergedCondition xpv2.ConditionType = "Converged"

// converge holds back an update that has just been made, to no effect.
func (c *connection) converge(ctx context.Context, o managed.ExternalObservation) (managed.ExternalObservation, error) {
	if !c.route.planned() || !c.may(xpv2.ManagementActionUpdate) {
		return o, nil
	}
	if o.ResourceUpToDate {
		c.settle()
		return o, nil
	}

	if record.Read(c.resource).Provisional {
		// The resolver is yet to see what the vendor has.
		o.ResourceUpToDate = true
		c.guard.WakeAfter(client.ObjectKeyFromObject(c.resource), time.Second)
		return o, nil
	}

	changing, err := c.route.changes(ctx)
	if err != nil {
		return o, errors.Wrap(err, "cannot read the plan")
	}
	c.changing = append([]string{}, changing...)
	if !c.memory.Updates.Repeats(c.inputs, c.changing) {
		return o, nil
	}

	c.setConverged(corev1.ConditionFalse, "UpdateHasNoEffect", "an update succeeded, and yet "+c.describe(c.changing)+
		": write the value as the vendor keeps it, or remove the field; until then, the update is repeated once a poll")
	wait, early := c.memory.Updates.Wait()
	if o.ResourceUpToDate = wait > 0; o.ResourceUpToDate && early {
		c.guard.WakeAfter(client.ObjectKeyFromObject(c.resource), wait)
	}
	return o, nil
}

// settle is for an object in which Terraform finds nothing to change.
func (c *connection) settle() {
	c.memory.Updates = operation.Updates{}
	if c.async {
		c.memory.End(c.inputs, nil)
		c.resource.SetConditions(resource.LastAsyncOperationCondition(nil))
	}
	var ignored []string
	for _, e := range c.unemptied() {
		if e.certain {
			ignored = append(ignored, e.String())
		}
	}
	switch {
	case len(ignored) > 0:
		c.setConverged(corev1.ConditionFalse, "NotEmptied", strings.Join(atMost(ignored), "; ")+
			": the Terraform provider takes an empty value there for one that is not set; empty it at the vendor, or give it an element")
	case c.resource.GetCondition(convergedCondition).Status == corev1.ConditionFalse:
		c.setConverged(corev1.ConditionTrue, "NothingDiffers", "")
	}
}

func (c *connection) setConverged(status corev1.ConditionStatus, reason xpv2.ConditionReason, message string) {
	c.resource.SetConditions(xpv2.Condition{
		Type: convergedCondition, Status: status, Reason: reason, Message: c.hidden.Text(message), LastTransitionTime: metav1.Now(),
	})
}

// explainReplacement names the fields when err refuses a replacement, and returns any other as it is.
func (c *connection) explainReplacement(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	forcing := c.route.forcing(ctx, err)
	if len(forcing) == 0 {
		return err
	}
	c.memory.Forcing = forcing
	return errors.Errorf("%s, and such a change requires replacing the resource, which the provider does not do: "+
		"undo it, or delete this object and create it again", c.describe(forcing))
}

// describe says how the configuration and the state differ in some attributes.
func (c *connection) describe(attributes []string) string {
	state, _ := c.route.state() // It has just been read.
	var parts []string
	for _, name := range attributes {
		at := fieldpath.Segments{fieldpath.Field(name)}
		s := tfschema.Find(c.config.TerraformResource, tfschema.Referable, name)
		want, have := c.sent[name], c.plain(state[name], s)
		if c.typesDynamics {
			want = tfvalue.Untyped(want, s)
		}
		differences := tfvalue.Differences(at, want, have, s)
		if len(differences) == 0 {
			differences = []tfvalue.Difference{{Path: at, Want: want, Have: have}}
		}
		for _, d := range differences {
			parts = append(parts, c.describeOne(d))
		}
	}
	if len(parts) == 0 {
		return "Terraform plans a change in which it names no field"
	}
	return strings.Join(atMost(slices.Compact(parts)), "; ")
}

func (c *connection) describeOne(d tfvalue.Difference) string {
	if at, sensitive := c.secretAround(d.Path); sensitive {
		return c.specPath(at) + " differs from the vendor's (neither is shown)"
	}
	// Before they are cut short, since half a secret would not be recognized.
	want, have := template.MapText(d.Want, c.hidden.Text), template.MapText(d.Have, c.hidden.Text)
	if want == nil {
		return fmt.Sprintf("%s is not set where the vendor has %s", c.specPath(d.Path), brief(have))
	}
	return fmt.Sprintf("%s is %s where the vendor has %s", c.specPath(d.Path), brief(want), brief(have))
}

// brief prints a value for a message.
func brief(v any) string {
	const shown = 80
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(v) // It was decoded from JSON.
	letters := []rune(strings.TrimSpace(text.String()))
	if len(letters) > shown {
		return string(letters[:shown]) + "…"
	}
	return string(letters)
}
