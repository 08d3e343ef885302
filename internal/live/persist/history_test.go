package persist_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/typedref/typedref/internal/testkit/kinds"
)

var histories = flag.Uint64("histories", 40, "how many random histories to play")

var needsTheRecord = regexp.MustCompile("kubectl edit rounds|yet to be restored")

// A wish is what the manifest says of one field.
type wish struct {
	literal string
	refs    []string
	team    string
}

func (w wish) asks() bool { return len(w.refs) > 0 || w.team != "" }

// wishes are those of forProvider or of a rule, by field. k1 and k2 are keys.
type wishes map[string]wish

// A history is a user who edits a manifest, and a world that changes around it.
type history struct {
	*cluster
	random *rand.Rand
	top    wishes
	rules  []wishes
	nextID int64
	log    []string
	// lost is set once the record has been, after which a value in a block that
	// disagrees with its reference cannot be told from a literal.
	lost bool
}

func pick[T any](r *rand.Rand, from ...T) T {
	return from[r.IntN(len(from))]
}

// each takes every element of its targets' lists, and text a ConfigMap's key.
func fieldNames() []string {
	return []string{"one", "set", "join", "more", "k1", "k2", "each", "text", "plain", "plains", "phrase"}
}

func isSingle(field string) bool { return field == "one" || field == "text" || field == "plain" }

func (h *history) name() string { return pick(h.random, "a", "b", "c", "d") }
func (h *history) team() string { return pick(h.random, "red", "blue") }

// create gives a target an ID that a float64 does not hold, and that no other rounds to. c and d are look-ups.
func (h *history) create(namespace, name string) {
	h.nextID += 4
	h.put(fmt.Sprintf("%s/%s=%d,%s", namespace, name, h.nextID, h.team()))
	target := h.targets[client.ObjectKey{Namespace: namespace, Name: name}]
	target.Spec.LooksUp = name >= "c"
	target.SetConditions(xpv2.Available())
}

func (h *history) wish(into wishes) {
	field, w := pick(h.random, fieldNames()...), wish{}
	single, isKey := isSingle(field) || field[0] == 'k', field[0] == 'k'
	if h.random.IntN(6) == 0 || (field == "more" && h.random.IntN(2) == 0) {
		w.literal = strconv.Itoa(1 + h.random.IntN(9))
	}
	switch sort := h.random.IntN(6); {
	case sort == 0:
	case sort <= 2 && !isKey && field != "phrase":
		w.team = h.team()
		if field == "more" && sort == 1 {
			w.refs = []string{h.name()}
		}
	case single:
		w.refs = []string{h.name()}
	default:
		w.refs = []string{h.name(), h.name()}
	}
	into[field] = w
}

func (ws wishes) yaml() string {
	var parts, keys, keyRefs []string
	for _, field := range slices.Sorted(maps.Keys(ws)) {
		w, refs := ws[field], ""
		if len(w.refs) > 0 {
			refs = "{name: " + strings.Join(w.refs, "}, {name: ") + "}"
		}
		add := func(to *[]string, format, value string) {
			if value != "" {
				*to = append(*to, field+fmt.Sprintf(format, value))
			}
		}
		switch field {
		case "k1", "k2":
			add(&keys, ": %s", w.literal)
			add(&keyRefs, ": %s", refs)
		case "plain":
			add(&parts, ": %s", w.literal)
			continue
		case "plains":
			add(&parts, ": [%s]", w.literal)
			continue
		case "phrase":
			add(&parts, ": %q", w.literal)
			continue
		case "one":
			add(&parts, ": %s", w.literal)
			add(&parts, "Ref: %s", refs)
		case "text":
			add(&parts, ": %s", w.literal)
			add(&parts, "Ref: %s", strings.Replace(refs, "{", "{key: id, ", 1))
			add(&parts, "Selector: {key: id, matchLabels: {team: %s}}", w.team)
			continue
		case "join":
			add(&parts, ": %q", w.literal)
			add(&parts, "Refs: [%s]", refs)
		default:
			add(&parts, ": [%s]", w.literal)
			add(&parts, "Refs: [%s]", refs)
		}
		add(&parts, "Selector: {matchLabels: {team: %s}}", w.team)
	}
	for name, items := range map[string][]string{"keys": keys, "keysRefs": keyRefs} {
		if len(items) > 0 {
			parts = append(parts, name+": {"+strings.Join(items, ", ")+"}")
		}
	}
	slices.Sort(parts)
	return strings.Join(append(parts, "note: x"), ", ")
}

// yaml returns forProvider, and gives the cluster spec.references for the same manifest.
func (h *history) yaml() string {
	rules, references := make([]string, len(h.rules)), h.top.references("")
	for i, r := range h.rules {
		rules[i] = "{" + r.yaml() + "}"
		references = append(references, r.references(fmt.Sprintf("rule[%d].", i))...)
	}
	h.references = strings.Join(references, ", ")
	return h.top.yaml() + ", rule: [" + strings.Join(rules, ", ") + "]"
}

// step does one thing, and says what.
func (h *history) step() string {
	rule := h.random.IntN(len(h.rules))
	switch n := h.random.IntN(21); {
	case n < 4:
		h.wish(h.top)
	case n < 7:
		h.wish(h.rules[rule])
	case n == 7 && len(h.rules) < 3:
		h.rules = slices.Insert(h.rules, rule, wishes{})
		h.wish(h.rules[rule])
	case n == 8 && len(h.rules) > 1:
		h.rules = slices.Delete(h.rules, rule, rule+1)
	case n == 9:
		h.editRule(func(f *kinds.Fields) { f.Note += "x" })
		return "kubectl edit"
	case n == 10:
		h.copyTo(client.ObjectKey{Namespace: pick(h.random, "here", "there"), Name: "x" + strconv.Itoa(len(h.log))}, h.yaml())
		return "copy to " + h.key.String()
	case n == 11:
		h.annotate(resolved, pick(h.random, "", strings.ReplaceAll(h.get().Annotations[resolved], "90071", "90072")))
		h.lost = true
		return "strip or edit the record"
	case n == 12:
		h.restart()
		return "restart"
	case n == 13:
		h.annotate(refresh, strconv.Itoa(len(h.log)))
		return "refresh"
	case n == 14:
		name := h.name()
		h.remove(name)
		return "delete " + name
	case n < 19:
		name := h.name()
		h.create(h.key.Namespace, name)
		return "recreate " + name + " as " + toJSON(h.target(name).ObjectMeta)
	case n == 19:
		return h.stopBeingReady(h.name())
	}
	h.apply(h.yaml())
	return "apply " + h.yaml() + " with " + h.references
}

func (h *history) id(name string) string {
	if t := h.target(name); t != nil {
		return t.Annotations["crossplane.io/external-name"]
	}
	return ""
}

// model returns what a wish comes to now. ok is false while a target is missing.
func (h *history) model(field string, w wish, got []string) (want []string, ok bool) {
	var matches []string
	for _, name := range []string{"a", "b", "c", "d"} {
		if t := h.target(name); t != nil && t.Labels["team"] == w.team {
			matches = append(matches, h.id(name))
		}
	}
	slices.Sort(matches)
	if len(got) == 0 && (h.waitsFor(field, matches, got) || slices.Contains(matches, "")) {
		return nil, false
	}
	// A selector for one value keeps its choice, as does any that is not followed.
	kept := slices.DeleteFunc(slices.Clone(matches), func(id string) bool { return !slices.Contains(got, id) })
	if len(kept) > 0 &&
		(isSingle(field) || !h.following) {
		matches = kept
	}
	if isSingle(field) {
		matches = matches[:min(len(matches), 1)]
	}
	for _, name := range w.refs {
		want = append(want, h.id(name))
	}
	ok = !slices.Contains(want, "") && (w.team == "" || len(matches) > 0)
	want = append(want, matches...)
	ok = ok && !slices.Contains(matches, "") && !h.waitsFor(field, want, got)
	if w.literal != "" && field == "more" {
		want = append([]string{w.literal}, want...)
	}
	if field == "each" {
		var elements []string
		for _, id := range want {
			elements = append(elements, elementsOf(id)...)
		}
		want = elements
	}
	if field == "set" || field == "more" {
		seen := map[string]bool{}
		want = slices.DeleteFunc(want, func(id string) bool { defer func() { seen[id] = true }(); return seen[id] })
	}
	return want, ok
}

func valuesOf(f kinds.Fields, field string) (texts []string) {
	if field == "join" && f.Join != nil {
		return strings.Split(*f.Join, "+")
	}
	if field == "phrase" && f.Phrase != nil {
		return []string{*f.Phrase}
	}
	for _, n := range map[string][]*int64{
		"plain": {f.Plain}, "plains": f.Plains,
		"one": {f.One}, "set": f.Set, "more": f.More, "each": f.Each, "text": {f.Text}, "k1": {f.Keys["k1"]}, "k2": {f.Keys["k2"]},
	}[field] {
		if n != nil {
			texts = append(texts, strconv.FormatInt(*n, 10))
		}
	}
	return texts
}

// check holds one reconcile to the model, and returns how many fields agreed with it.
func (h *history) check(o outcome) (agreed int) {
	missing := false
	for i, ws := range append([]wishes{h.top}, h.rules...) {
		for _, field := range fieldNames() {
			at, sent, w := "spec.forProvider.", o.sent, ws[field]
			if i > 0 && o.err == nil {
				sent = o.sent.Rule[i-1]
			}
			if i > 0 {
				at += fmt.Sprintf("rule[%d].", i-1)
			}
			at += field
			if field[0] == 'k' {
				at = strings.Replace(at, field, `keys["`+field+`"]`, 1)
			}
			got := append(valuesOf(sent, field), o.declaredValues(at)...)
			want, whole := h.model(field, w, got)
			givenTwice := isDeclared(field) && w.literal != "" && w.asks()
			if o.err != nil {
				missing = missing || ((!whole || givenTwice) && strings.Contains(o.err.Error(), at+": "))
				continue
			}
			if givenTwice {
				h.fail("%s has a value and a reference, and there is no error", at)
			}
			if h.checkField(at, field, w, got, want, whole, o) {
				agreed++
			}
		}
	}
	if o.err != nil && !missing && (!h.lost || !needsTheRecord.MatchString(o.err.Error())) {
		h.fail("the object is stopped, and no target of the named fields is missing: %v", o.err)
	}
	return agreed
}

func (h *history) checkField(at, field string, w wish, got, want []string, whole bool, o outcome) (agrees bool) {
	asks, hidden := w.asks(), w.literal != "" && field != "more"
	if field == "set" {
		slices.Sort(got)
		slices.Sort(want)
	}
	agrees = (whole && slices.Equal(got, want)) || (hidden && !asks)
	problems := 0
	if o.condition.Status == corev1.ConditionFalse {
		problems = strings.Count("\n"+o.condition.Message, "\nspec.")
	}
	named := problems > 0 && strings.Contains("\n"+o.condition.Message, "\n"+at+": ")
	switch full := problems == 8; {
	case hidden && !slices.Equal(got, []string{w.literal}):
		h.fail("%s: the literal %s became %s", at, w.literal, got)
	case !asks && !hidden && h.lost && !h.following && !named && slices.Equal(got, valuesOf(h.specAt(at), field)):
		// Without the record, a value that has outlived its reference is the user's.
	case !agrees && !named && !full:
		h.fail("%s: Terraform gets %s and the model has %s, but the condition is %s", at, got, want, toJSON(o.condition))
	case !agrees && h.following && whole && !hidden && !h.awaitsTarget(at, o) && (!h.lost || !strings.Contains(at, "rule")):
		h.fail("%s: Terraform gets %s, and should have followed to %s: %s", at, got, want, o.condition.Message)
	case agrees && named && o.condition.Reason != "Removing" && w.team == "":
		h.fail("%s: a false alarm: %s", at, o.condition.Message)
	}
	return agrees && asks
}

// specAt returns the stored block that a field is in.
func (h *history) specAt(at string) kinds.Fields {
	block := h.get().Spec.ForProvider
	for i := range block.Rule {
		if strings.HasPrefix(at, fmt.Sprintf("spec.forProvider.rule[%d].", i)) {
			return block.Rule[i]
		}
	}
	return block
}

// awaitsTarget is for a selector's earlier choice, which stays while it is missing.
func (h *history) awaitsTarget(at string, o outcome) bool {
	line := regexp.MustCompile("(?m)^" + regexp.QuoteMeta(at) + ": .*").FindString(o.condition.Message)
	return line == "" || strings.Contains(line, "the selector misses a target")
}

func (h *history) fail(format string, args ...any) {
	h.t.Helper()
	h.t.Fatalf("%s\n%s\nthe object is %s", strings.Join(h.log, "\n"), fmt.Sprintf(format, args...), toJSON(h.get()))
}

// After any history, Terraform gets the model's value or a condition names the
// field. A literal is never changed, and a second reconcile writes nothing.
func TestRandomHistories(t *testing.T) {
	t.Parallel()
	const steps = 25
	agreed, reported, stopped := 0, 0, 0
	for seed := range *histories {
		t.Run(strconv.FormatUint(seed, 10), func(t *testing.T) {
			h := &history{cluster: newCluster(t), random: rand.New(rand.NewPCG(seed, 12)), top: wishes{}, rules: []wishes{{}}, nextID: 1<<53 + 1}
			h.following = seed%2 == 1
			for _, namespace := range []string{"here", "there"} {
				for _, name := range []string{"a", "b", "c", "d"} {
					h.create(namespace, name)
				}
			}
			h.apply(h.yaml())
			for range steps {
				// Now and then two things happen between reconciles.
				h.log = append(h.log, h.step())
				if h.random.IntN(5) == 0 {
					continue
				}
				h.log = append(h.log, "reconcile")
				first := h.reconcile()
				patches, o := h.patches, h.reconcile()
				if h.patches != patches || toJSON(o.sent) != toJSON(first.sent) || toJSON(o.declared) != toJSON(first.declared) {
					h.fail("a second reconcile changed the object")
				}
				agreed += h.check(o)
				if o.err != nil {
					stopped++
				} else if o.condition.Status == corev1.ConditionFalse {
					reported++
				}
			}
		})
	}
	t.Logf("%d values agreed; %d reconciles reported, and %d stopped", agreed, reported, stopped)
	if min(agreed, reported, stopped) == 0 {
		t.Error("the histories do not reach every outcome")
	}
}
