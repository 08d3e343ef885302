package persist_test

import (
	"fmt"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"

	"github.com/typedref/typedref/internal/testkit/kinds"
)

// What a history needs for spec.references and for look-ups.

func isDeclared(field string) bool { return field == "plain" || field == "plains" || field == "phrase" }

// references returns those of one block. phrase joins two targets by a format.
func (ws wishes) references(block string) (all []string) {
	for _, field := range fieldNames() {
		w := ws[field]
		if !isDeclared(field) || !w.asks() {
			continue
		}
		from, format := "{kind: Node, name: "+strings.Join(w.refs, "}, {kind: Node, name: ")+"}", ""
		if w.team != "" {
			from = "{kind: Node, selector: {matchLabels: {team: " + w.team + "}}}"
		}
		if field == "phrase" {
			format = ", format: '%s+%s'"
		}
		all = append(all, fmt.Sprintf("{field: %q, from: [%s]%s}", block+field, from, format))
	}
	return all
}

func (o outcome) declaredValues(at string) (texts []string) {
	for _, text := range o.declared[at] {
		texts = append(texts, strings.Split(text, "+")...)
	}
	return texts
}

// waitsFor reports whether one of ids is of a target that is not ready, and is not had already.
func (h *history) waitsFor(field string, ids, had []string) bool {
	for _, t := range h.targets {
		id, isReady := meta.GetExternalName(t), t.GetCondition(xpv2.TypeReady).Status == corev1.ConditionTrue
		if isDeclared(field) && !isReady && slices.Contains(ids, id) && !slices.Contains(had, id) {
			return true
		}
	}
	return false
}

// stopBeingReady keeps a resource's ID. A look-up that finds nothing loses its results.
func (h *history) stopBeingReady(name string) string {
	t := h.target(name)
	if t == nil {
		return "nothing"
	}
	t.SetConditions(xpv2.Unavailable())
	if t.Spec.LooksUp {
		meta.SetExternalName(t, "")
		t.Status.AtProvider = kinds.Fields{}
	}
	return name + " is not ready"
}
