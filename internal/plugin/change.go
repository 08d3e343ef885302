package plugin

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/pkg/errors"
	"github.com/zclconf/go-cty/cty"

	"github.com/typedref/typedref/internal/object"
	"github.com/typedref/typedref/internal/plugin/block"
)

const pluginsFault = "report it to the plugin's authors"

// A Config is an object's configuration, which the plugin has accepted.
type Config struct {
	value cty.Value
	// packed, if set, is that as the protocol has it.
	packed []byte
}

// Validate reads arguments that are decoded JSON. It refuses them with a block.Mistake or
// with Diagnostics, and does not call the vendor.
func (p *Process) Validate(ctx context.Context, r *Resource, arguments map[string]any) (Config, error) {
	value, err := r.Block.Configuration(arguments)
	if err != nil {
		return Config{}, err
	}
	validation := method{"ValidateResourceTypeConfig", "ValidateResourceConfig"}
	if r.isData {
		validation = method{"ValidateDataSourceConfig", "ValidateDataResourceConfig"}
	}
	req := p.about(r, validation)
	packed := req.encode(req.edit("config"), value, r.Block.Type)
	_, err = p.call(ctx, req)
	return Config{value, packed}, err
}

// A Plan is what the plugin would make of an object.
type Plan struct {
	// Forcing has the attributes that cannot change without a replacement.
	Forcing []string

	resource       *Resource
	prior, planned Object
	config         Config
}

// IsEmpty reports whether there is nothing to do.
func (plan Plan) IsEmpty() bool {
	return len(plan.Forcing) == 0 && (plan.prior.isPackedAs(plan.planned.packed) || block.Same(plan.prior.State, plan.planned.State))
}

// Attributes returns the planned ones as a state has them, with null for what only the vendor knows.
func (plan Plan) Attributes() (json.RawMessage, error) {
	saved, err := plan.resource.Save(plan.planned)
	return saved.Attributes, err
}

// Changes returns the attributes that would get another value.
func (plan Plan) Changes() []string {
	return plan.resource.Block.Changes(plan.prior.State, plan.planned.State)
}

// Plan takes what a configuration has at the ignored paths only for a creation.
func (p *Process) Plan(ctx context.Context, r *Resource, prior Object, config Config, ignored []object.Path) (Plan, error) {
	wanted := config
	if len(ignored) > 0 {
		value, err := block.Ignore(prior.State, config.value, ignored)
		if err != nil {
			return Plan{}, err
		}
		wanted = Config{value: value}
	}
	answer, planned, err := p.askForPlan(ctx, r, prior, wanted)
	if err != nil {
		return Plan{}, err
	}

	if answer.has("legacy_type_system") {
		// SDKv2 plans values of its own, such as defaults, even where changes are ignored.
		if kept, err := block.Ignore(prior.State, planned.State, ignored); err == nil && len(ignored) > 0 {
			planned.State, planned.packed = kept, nil
		}
	} else if at, found := r.Block.Overruled(prior.State, wanted.value, planned.State); found {
		return Plan{}, Diagnostics{{Path: at, Summary: "the plugin plans another value than it was given", Detail: pluginsFault}}
	}

	plan := Plan{resource: r, prior: prior, planned: planned, config: config}
	if prior.Exists() {
		var listed []object.Path
		for _, at := range answer.list("requires_replace") {
			listed = append(listed, pathOf(at))
		}
		plan.Forcing = r.Block.Forcing(prior.State, planned.State, listed)
	}
	return plan, nil
}

func (p *Process) askForPlan(ctx context.Context, r *Resource, prior Object, config Config) (message, Object, error) {
	req := p.about(r, named("PlanResourceChange"))
	req.setObject(r, places{"prior_state", "prior_private", "prior_identity"}, prior)
	req.setValue("config", r, config.value, config.packed)
	req.encode(req.edit("proposed_new_state"), r.Block.Propose(prior.State, config.value), r.Block.Type)
	answer, err := p.call(ctx, req)
	if err != nil {
		return answer, r.Absent(), err
	}

	planned, err := answer.object(r, places{"planned_state", "planned_private", "planned_identity"}, prior)
	if err == nil && planned.Exists() == config.value.IsNull() {
		err = errors.New("the plugin's plan would create or delete an object unasked: " + pluginsFault)
	}
	return answer, planned, err
}

// PlanDeletion goes by the state alone.
func (p *Process) PlanDeletion(ctx context.Context, r *Resource, prior Object) (plan Plan, err error) {
	plan = Plan{resource: r, prior: prior, planned: r.Absent(), config: Config{value: r.Block.Null()}}
	plan.planned.Private, plan.planned.Identity = prior.Private, prior.Identity
	if r.plansDestroy {
		_, plan.planned, err = p.askForPlan(ctx, r, prior, plan.config)
	}
	return plan, err
}

// Apply returns the object as it is afterwards, even with an error: a creation can fail halfway.
func (p *Process) Apply(ctx context.Context, plan Plan) (Object, error) {
	r := plan.resource
	req := p.about(r, named("ApplyResourceChange"))
	req.setValue("prior_state", r, plan.prior.State, plan.prior.packed)
	req.setObject(r, places{"planned_state", "planned_private", "planned_identity"}, plan.planned)
	req.setValue("config", r, plan.config.value, plan.config.packed)
	if err := cmp.Or(req.err, ctx.Err()); err != nil {
		return plan.prior, err
	}

	answer, refusal := p.call(ctx, req)
	if refusal != nil && !errors.As(refusal, &Diagnostics{}) {
		return plan.prior, UnansweredError{refusal}
	}
	after, err := answer.object(r, places{"new_state", "private", "new_identity"}, Object{})
	if err != nil {
		return plan.prior, UnansweredError{err}
	}

	after.State = cty.UnknownAsNull(after.State)
	switch {
	case refusal != nil && !after.Exists():
		return plan.prior, refusal
	case refusal == nil && plan.planned.Exists() && !after.Exists():
		return plan.prior, UnansweredError{errors.New("the plugin reports a write, and then finds no object")}
	case refusal == nil && !plan.planned.Exists() && after.Exists():
		return after, errors.New("the plugin reports a deletion, and still has the object: " + pluginsFault)
	}
	return after, refusal
}
