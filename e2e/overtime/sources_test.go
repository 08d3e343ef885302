package overtime

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/typedref/typedref/e2e/mock"
	"github.com/typedref/typedref/e2e/rig"
)

// The provider has what Crossplane grants one, but at first for ConfigMaps.
const providerRights = `
  - {apiGroups: [""], resources: [events, secrets], verbs: ["*"]}
  - {apiGroups: [cloud.acme.crossplane.io, cloud.acme.m.crossplane.io], resources: ["*"], verbs: [get, list, watch, update, patch, create]}
`

func TestListsAndConfigMaps(t *testing.T) {
	t.Parallel()
	b := generate(t, "sources", "")
	w := &world{Cluster: rig.Start(t, "--authorization-mode=RBAC"), vendor: mock.Things(t)}
	w.InstallCRDs(t, b.crds)
	w.grant(t, "provider", providerRights)
	w.provider = w.RunAs(t, "provider", b.binary, nil, w.flags()...)

	w.run(t, map[string]func(site){"every element": everyElementArrives})
	s := w.site(t, true)
	s.configMap("pages", "a: text")
	o := s.apply("x", s.keys("bodyRef: {name: $pages, KEY a}"))
	o.WaitCondition(t, "Synced", "False", "spec.forProvider.body", "may not list configmaps", "grant its service account list and watch")
	if requests := w.configMapRequests(t); len(requests) > 0 {
		t.Errorf("with no reference to a ConfigMap, and then no right to one, the provider made %+v", requests)
	}
	role := w.Object("rbac.authorization.k8s.io/v1", "ClusterRole", "", "provider")
	role.JSONPatch(t, `[{"op":"add","path":"/rules/-","value":{"apiGroups":[""],"resources":["configmaps"],"verbs":["get","list","watch"]}}]`)
	s.sent(o, `body="text"`)

	w.run(t, map[string]func(site){
		"a key is reported and followed": aKeyIsReportedAndFollowed,
		"keys in a block":                keysInABlock,
		"namespaces":                     aConfigMapsNamespace,
	})
	seen := len(w.configMapRequests(t))
	s.settles(o)
	if len(w.configMapRequests(t)) != seen {
		t.Errorf("a settled object made %+v", w.configMapRequests(t)[seen:])
	}
}

func (w *world) configMapRequests(t testing.TB) []rig.Request {
	return slices.DeleteFunc(w.provider.Requests(t), func(r rig.Request) bool { return r.Resource != "configmaps" })
}

func (s site) configMap(name, data string) rig.Object {
	s.t.Helper()
	return s.Create(s.t,
		s.expand(fmt.Sprintf("---\n{apiVersion: v1, kind: ConfigMap, metadata: {namespace: "+
			"default, name: $%s, labels: {team: $red}}, data: {%s}}", name, data)))[0]
}

// keys spells out each KEY as the scope needs it.
func (s site) keys(forProvider string) string {
	if s.namespace == "" {
		return strings.ReplaceAll(forProvider, "KEY", "kind: ConfigMap, namespace: default, key:")
	}
	return strings.ReplaceAll(forProvider, "KEY", "kind: ConfigMap, key:")
}

func (s site) members(pool, ids string) {
	s.t.Helper()
	s.object("Pool", pool).PatchStatus(s.t, `{"atProvider":{"memberIds":[`+ids+`]}}`)
}

func everyElementArrives(s site) {
	s.pools("a=7", "b=8")
	s.members("b", "2,1")
	o := s.apply("x", "memberIdsRefs: [{name: $b}, {name: $a}], rule: [{memberIds: [1], memberIdsSelector: {matchLabels: {team: $red}}}]")
	o.WaitCondition(s.t, "Synced", "False", "its attribute member_ids[*] is not set yet")
	s.members("a", odd+","+even)
	s.sent(o, "member_ids=[2,1,"+odd+","+even+"]", "rule[0].member_ids=[1,2,"+odd+","+even+"]")

	s.members("b", "2,3,4")
	s.saysOnAPoll(o, "False", "memberIds: the reference now gives [2, 3, 4] from")
	s.annotate(o, follow, "true")
	s.sent(o, "member_ids=[2,3,4,"+odd+","+even+"]")
	s.members("a", "5")
	s.sent(o, "member_ids=[2,3,4,5]", "rule[0].member_ids=[1,2,3,4,5]")
	s.settles(o)
}

func aKeyIsReportedAndFollowed(s site) {
	o := s.apply("x", s.keys("bodyRef: {name: $pages, KEY error.html}"))
	o.WaitCondition(s.t, "Synced", "False", s.expand(`cannot get referenced resource ConfigMap "default/$pages"`))
	pages := s.configMap("pages", "other: x")
	o.WaitCondition(s.t, "Synced", "False", `has no key "error.html": add it`)
	pages.Patch(s.t, `{"data":{"error.html":"${sorry}\n"}}`)
	s.sent(o, `body="${sorry}\n"`)

	pages.Patch(s.t, `{"data":{"error.html":"oops"}}`)
	s.saysOnAPoll(o, "False", s.expand(`now gives oops from the key "error.html" of ConfigMap "default/$pages"`))
	s.annotate(o, follow, "true")
	s.sent(o, `body="oops"`)

	long := strings.Repeat("long", 128<<10) // The limit.
	pages.Patch(s.t, `{"data":{"error.html":"`+long+`"}}`)
	s.sent(o, `body="`+long+`"`)
	pages.Delete(s.t)
	s.says(o, "False", "body: the field keeps", "not found")
	s.configMap("pages", "error.html: back")
	s.sent(o, `body="back"`)
	s.says(o, "True")
}

func keysInABlock(s site) {
	s.pools("a=7")
	s.members("a", "1,2")
	ids := s.configMap("ids", "id: abc, page: one")
	spec := s.keys("rule: [{memberIdsRefs: [{name: $ids, KEY id}, {name: $a}], pageSelector: {matchLabels: {team: $red}, KEY page}}]")
	o := s.apply("x", spec)
	o.WaitCondition(s.t, "Synced", "False",
		s.expand(`rule[0].memberIds: cannot use "abc", the key "id" of ConfigMap "default/$ids", as an int64`))
	ids.Patch(s.t, `{"data":{"id":"`+odd+`\n"}}`)
	s.sent(o, "rule[0].member_ids=["+odd+",1,2]", `rule[0].page="one"`)

	s.annotate(o, follow, "true")
	s.configMap("first", "page: not chosen")
	s.apply("x", spec)
	ids.Patch(s.t, `{"data":{"id":"9","page":"two"}}`)
	s.sent(o, "rule[0].member_ids=[9,1,2]", `rule[0].page="two"`)
	s.neverSent(o, "not chosen")
}

func aConfigMapsNamespace(s site) {
	s.Create(s.t, s.expand("---\n{apiVersion: v1, kind: ConfigMap, metadata: {namespace: kube-system, name: $theirs}, data: {a: theirs}}"))
	const elsewhere = "bodyRef: {name: $theirs, namespace: kube-system, key: a}"
	refused := map[string]string{
		"bodyRef: {kind: Secret, name: a, namespace: default, key: a}": "Unsupported value",
		"bodyRef: {name: a, namespace: default}":                       "key: Required value",
	}
	o := s.apply("x", elsewhere)
	if s.namespace == "" {
		refused["bodyRef: {name: a, key: a}"] = "namespace: Required value"
		s.sent(o, `body="theirs"`)
	} else {
		o.WaitCondition(s.t, "Synced", "False", "a namespaced resource reads only its own: remove namespace")
		s.configMap("theirs", "a: ours")
		s.sent(s.apply("x", "bodyRef: {name: $theirs, key: a}"), `body="ours"`)
		s.neverSent(o, `"theirs"`)
	}
	for spec, want := range refused {
		if err := s.ServerSideApply(s.t, s.thingManifest("y", spec), false); !strings.Contains(fmt.Sprint(err), want) {
			s.t.Errorf("%s gives %v, want %q", spec, err, want)
		}
	}
}
