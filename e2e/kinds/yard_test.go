package kinds

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/typedref/typedref/e2e/mock"
	"github.com/typedref/typedref/e2e/rig"
)

const yard = `
resources:
  yard_crate: {kind: Crate, shortGroup: test, externalName: {attribute: uuid}}
  yard_bin: {kind: Bin, shortGroup: test}
  yard_pebble:
    kind: Pebble
    shortGroup: test
    references:
      zone: {terraformName: yard_crate}
  yard_badge: {kind: Badge, shortGroup: test, externalName: {parameter: id}}
  yard_sticker:
    kind: Sticker
    shortGroup: test
    references:
      id: {terraformName: yard_crate, format: "of-%s"}
  yard_ticket: {kind: Ticket, shortGroup: test}
  yard_token: {kind: Token, shortGroup: test}
  yard_tank:
    kind: Tank
    shortGroup: test
    references:
      crate_id: {terraformName: yard_crate}
      note: {terraformName: data.yard_gauge, attribute: item}
      lock: {terraformName: data.yard_gauge}
      serial: {int64: true, anyOf: [{terraformName: data.yard_gauge, attribute: serial}, {terraformName: data.yard_ticket}]}
`

const (
	externalName = "crossplane.io/external-name"
	replace      = "typedref.github.io/replace"
	observed     = "managementPolicies: [Observe], "
	pumps        = "pump: [{rate: low}, {rate: high}]"
)

func TestYard(t *testing.T) {
	t.Parallel()
	plugin := filepath.Join(t.TempDir(), "terraform-provider-yard_v1.0.0")
	rig.Must(t, os.Symlink(rig.Build(t, rig.Path("e2e"), "./kinds/plugin"), plugin))
	w := start(t, "yard", plugin, yard+yardLookups)
	w.shelf = mock.Shelf(t)
	w.Create(t, fmt.Sprintf("{apiVersion: %s/v1beta1, kind: ClusterProviderConfig, metadata: {name: default}, spec: {address: %q}}",
		w.group, w.shelf.URL))

	w.play(t, withLookups(map[string]func(team){
		"no-id": kindsWithNoIDLive, "lost": aLostStateMakesNoSecondObject, "restored": anObjectWithNoNameIsRestored,
		"imports": importsWithNoID, "not-found": anImportThatFindsNothing, "id": anIDIsAnArgument,
		"blocks": blocksAndTimeouts, "invalid": mistakesAreNamedBeforeAnyCall, "write-only": writeOnlyArgumentsAreSentWhenTheyChange,
		"replaced": aReplacementIsFollowed, "stateless": whatOnlyHasAStateIsReplaced, "futile": aFutileReplacementIsNotRepeated,
		"undeletable": aReplacementWaitsForTheDeletion, "locked": anEditLetsADeletionThrough,
		"any-field": anyFieldIsFilled, "waiting": aDeclaredReferenceWaitsAndFollows, "mistakes": mistakesInReferencesAreNamed,
		"selected": selectorsAndConfigMapsFillFields, "cycle": aCycleIsAnError, "ordered": declaredReferencesOrderDeletion,
		"halfway": aReplacementGoesOnAfterARestart, "restless": aNameThatEachReadChangesComesToRest,
	}))
	t.Run("polled", func(t *testing.T) { aLookupIsReadAtEachPoll(team{world: w, t: t, name: "default"}) })
}

// item waits until the vendor has one item of a name, with a value, and returns its ID.
func (m team) item(o rig.Object, name, field, want string) (id string) {
	m.t.Helper()
	m.becomes(o, func() string {
		ids := m.shelf.Named("item", name)
		if len(ids) != 1 {
			return fmt.Sprint("the items ", ids)
		}
		id = ids[0]
		return strings.Trim(m.shelf.Field("item", id, field), `"`)
	}, want)
	return id
}

// writes returns the methods of those that an item has had.
func (m team) writes(name string) string {
	var methods []string
	for _, w := range m.shelf.Writes(fmt.Sprintf(`"name":%q`, name)) {
		methods = append(methods, w.Method)
	}
	return strings.Join(methods, " ")
}

// rests reconciles an object, and wants no writes but some.
func (m team) rests(o rig.Object, name, writes string) {
	m.t.Helper()
	m.provider.Reconcile(m.t, o)
	m.provider.Reconcile(m.t, o)
	if got := m.writes(name); got != writes {
		m.t.Errorf("%s has had the writes %q, want %q; %s", o, got, writes, o.Field(m.t, "status.conditions"))
	}
}
