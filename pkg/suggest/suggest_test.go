package suggest_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/crossplane/upjet/v2/pkg/types/name"
	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/typedref/typedref/pkg/suggest"
)

// provider makes the provider acme of resources such as "disk: size# zone!".
// A field is an optional string, unless marks follow its path: # number,
// ? bool, + set, % map, ! required, = computed only, * sensitive.
func provider(resources ...string) *config.Provider {
	p := &config.Provider{RootGroup: "acme.example.com", ModulePath: "example.com/acme", Resources: map[string]*config.Resource{}}
	for _, text := range resources {
		short, fields, _ := strings.Cut(text, ":")
		tf := &schema.Resource{Schema: map[string]*schema.Schema{}}
		for _, field := range strings.Fields(fields) {
			addField(tf, field)
		}
		short, isLookUp := strings.CutPrefix(short, "data.")
		r := config.DefaultResource("acme_"+short, tf, nil, nil)
		r.ShortGroup, r.Kind, r.ExternalName = "acme", name.NewFromSnake(short).Camel, config.IdentifierFromProvider
		if isLookUp {
			r.Name, r.Kind = "data."+r.Name, r.Kind+"Lookup"
		}
		p.Resources[r.Name] = r
	}
	return p
}

func addField(block *schema.Resource, field string) {
	if outer, rest, nested := strings.Cut(field, "."); nested {
		if block.Schema[outer] == nil {
			block.Schema[outer] = &schema.Schema{Type: schema.TypeList, Optional: true, Elem: &schema.Resource{Schema: map[string]*schema.Schema{}}}
		}
		addField(block.Schema[outer].Elem.(*schema.Resource), rest)
		return
	}
	has := func(mark string) bool { return strings.Contains(field, mark) }
	s := &schema.Schema{Type: schema.TypeString}
	if has("#") {
		s.Type = schema.TypeFloat // As from schema JSON.
	} else if has("?") {
		s.Type = schema.TypeBool
	}
	if has("+") {
		s = &schema.Schema{Type: schema.TypeSet, Elem: s}
	} else if has("%") {
		s = &schema.Schema{Type: schema.TypeMap, Elem: s}
	}
	s.Required, s.Computed, s.Optional, s.Sensitive = has("!"), has("="), !has("!") && !has("="), has("*")
	block.Schema[strings.TrimRight(field, "#?+%!=*")] = s
}

// answers gives "resource.path>target.attribute" for each suggestion.
func answers(p *config.Provider) string {
	var out []string
	for _, s := range suggest.References(p) {
		from, to := strings.Replace(s.Resource, "acme_", "", 1), strings.Replace(s.Target, "acme_", "", 1)
		out = append(out, strings.TrimSuffix(from+"."+s.Path+">"+to+"."+s.Attribute, "."))
	}
	return strings.Join(out, " ")
}

func TestRules(t *testing.T) {
	for _, c := range []struct{ name, resources, want string }{
		{"ID", "disk; vm: disk_id#", "vm.disk_id>disk"},
		{"plurals", "policy; address; vm: policy_ids+ address_ids% ", "vm.address_ids>address vm.policy_ids>policy"},
		{"no key", "subnet; vm: subnets+", "vm.subnets>subnet"},
		{"qualifier", "disk; vm: boot_disk_id", "vm.boot_disk_id>disk"},
		{"words run together", "sshkey; vm: ssh_key_ids+", "vm.ssh_key_ids>sshkey"},
		{"short form", "application; vm: app_id", "vm.app_id>application"},
		{"initials", "lb; service_level_objective; vm: load_balancer_id slo_id", "vm.load_balancer_id>lb vm.slo_id>service_level_objective"},
		{"block", "disk; vm: disk.id", "vm.disk.id>disk"},
		{"family", "sql_cluster; kube_cluster; kube_pool: cluster_id!", "kube_pool.cluster_id>kube_cluster"},
		{"longer name", "group; security_group; vm: security_group_id", "vm.security_group_id>security_group"},
		{"version", "net_port_v2; vm_v2: port_id", "vm_v2.port_id>net_port_v2"},
		{"own numeric ID", "repository: repo_id#=; runner: selected_repository_ids#+ repository_id",
			"runner.repository_id>repository runner.selected_repository_ids>repository.repo_id"},
		{"another's numeric ID", "disk: zone_id#=; vm: disk_id#", "vm.disk_id>disk"},
		{
			"attribute", "role: arn= name! slug=; vm: role_arn role_name role_slug",
			"vm.role_arn>role.arn vm.role_name>role.name vm.role_slug>role.slug",
		},
		{"key of two words", "group: object_id=; vm: group_object_id", "vm.group_object_id>group.object_id"},
		{"several kinds", "managed_certificate; uploaded_certificate; proxy: certificate_ids#+",
			"proxy.certificate_ids>managed_certificate proxy.certificate_ids>uploaded_certificate"},
		{"another's trait", "contact; contact_role; contact_link: role_id; device: role_id; device_role; ipam_role; prefix: role_id",
			"contact_link.role_id>contact_role device.role_id>device_role " +
				"prefix.role_id>ipam_role prefix.role_id>contact_role prefix.role_id>device_role"},
		{"too many kinds", "a_key; b_key; c_key; d_key; e_key; vm: key_id", ""},
		{
			"link", "network; vm: network_id; vm_network: vm_id! network_id!",
			"vm.network_id>network vm_network.network_id>network vm_network.vm_id>vm",
		},
		{"same kind", "folder: parent_folder_id folder_name", "folder.parent_folder_id>folder"},
		{"owner", "vault; vault_lock: resource_id!", "vault_lock.resource_id>vault"},
		{"second name", "vm; vm_disk: acme_id#!; vm_ip: acme_id#!; volume: acme_id#", "vm_disk.acme_id>vm vm_ip.acme_id>vm volume.acme_id>vm"},
		{"own key", "sql_cluster: cluster_id!; kube_cluster: cluster_name!", ""},
		{"counts", "node; pool: nodes# max_node# pods_per_node# enabled_nodes", ""},
		{"required ring", "role: assume_role_policy!; role_policy: role!", "role_policy.role>role"},
		{"plain values", "policy; region; tag; bucket: policy region tags%", ""},
		{"cannot be set", "disk; a: disk_id=; b: disk_id*; c: disk?", ""},
		{"sensitive source", "user: email*; vm: user_email", ""},
		{"name is taken", "branch; merge: branch branch_ref?", ""},
	} {
		if got := answers(provider(strings.Split(c.resources, "; ")...)); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

// However much its own family uses one of them, that says nothing to a stranger.
func TestNamesakesGetLowConfidence(t *testing.T) {
	resources := []string{"contact_role", "device_role", "ipam_role", "prefix: role_id"}
	for i := range 40 {
		offered := 0
		for _, s := range suggest.References(provider(resources...)) {
			if s.Resource != "acme_prefix" {
				continue
			}
			offered++
			if s.Confidence > 0.33 {
				t.Errorf("with %d users in its family: %+v", i, s)
			}
		}
		if i == 0 && offered != 3 {
			t.Errorf("%d kinds are offered, want all three", offered)
		}
		resources = append(resources, fmt.Sprintf("contact_part%d: role_id", i))
	}
}

func TestConfigurationIsRespected(t *testing.T) {
	for _, c := range []struct {
		name      string
		configure func(vm, disk *config.Resource)
		want      string
	}{
		{"reference exists", func(vm, _ *config.Resource) {
			vm.References["boot[*].disk_id"] = config.Reference{TerraformName: "acme_vm"}
		}, "vm.disk_id>disk vm.disk_name>disk.name"},
		{"omitted input", func(vm, _ *config.Resource) {
			vm.ExternalName = config.ParameterAsIdentifier("disk_name")
		}, "vm.boot.disk_id>disk vm.disk_id>disk"},
		{"external name is the name", func(_, disk *config.Resource) {
			disk.ExternalName = config.NameAsIdentifier
		}, "vm.boot.disk_id>disk.id vm.disk_id>disk.id vm.disk_name>disk"},
		{"a later reference has the name", func(vm, _ *config.Resource) {
			vm.References["spare"] = config.Reference{TerraformName: "acme_disk", SelectorFieldName: "DiskIDSelector"}
		}, "vm.boot.disk_id>disk vm.disk_name>disk.name"},
		{"a reference is broken", func(vm, _ *config.Resource) {
			vm.References["spare"] = config.Reference{TerraformName: "nothing"}
		}, "vm.boot.disk_id>disk vm.disk_id>disk vm.disk_name>disk.name"},
	} {
		p := provider("disk: name!", "vm: boot.disk_id disk_id# disk_name spare")
		vm := p.Resources["acme_vm"]
		c.configure(vm, p.Resources["acme_disk"])
		before := maps.Clone(vm.References)
		if got := answers(p); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
		if p.Resources["acme_vm"] != vm || !maps.Equal(before, vm.References) {
			t.Errorf("%s: the provider was changed", c.name)
		}
	}
}

func TestOddProviders(t *testing.T) {
	p := provider("disk", "vm: disk_id _ __id s ids name é_id "+strings.Repeat("a_", 10_000)+"disk_id")
	p.Resources["nil"], p.Resources["no_schema"] = nil, &config.Resource{}
	p.Resources["_"] = &config.Resource{TerraformResource: &schema.Resource{Schema: map[string]*schema.Schema{"nil": nil}}}
	var endless func() map[string]*schema.Schema
	endless = func() map[string]*schema.Schema {
		return map[string]*schema.Schema{"and": {Type: schema.TypeList, Optional: true, Elem: &schema.Resource{SchemaFunc: endless}}}
	}
	p.Resources["acme_disk"].TerraformResource = &schema.Resource{SchemaFunc: endless}
	if got, want := answers(p), "vm.disk_id>disk"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := suggest.References(nil); got == nil || len(got) > 0 {
		t.Errorf("no provider gives %#v, want an empty list", got)
	}
}

func TestWriteGo(t *testing.T) {
	const want = `package config

import (
	"github.com/crossplane/upjet/v2/pkg/config"
	trconfig "github.com/typedref/typedref/pkg/config"
)

// ConfigureSuggested adds references that typedref suggested. Call it before
// the provider's ConfigureResources.
func ConfigureSuggested(p *config.Provider) {
	p.AddResourceConfigurator("a", func(r *config.Resource) {
		r.References["x\"]"] = config.Reference{TerraformName: "b"} // 0.90: one panic(1)
		r.References["y"] = trconfig.AnyOf([]config.Reference{
			trconfig.To("b", trconfig.Attribute("n")), // 0.50: two
			{TerraformName: "c"},                      // 0.40: three
		})
	})
}
`
	suggestions := []suggest.Suggestion{
		{Resource: "a", Path: `x"]`, Target: "b", Confidence: 0.9, Reason: "one\npanic(1)"},
		{Resource: "a", Path: "y", Target: "b", Attribute: "n", Confidence: 0.5, Reason: "two"},
		{Resource: "a", Path: "y", Target: "c", Confidence: 0.4, Reason: "three"},
	}
	write := func(s []suggest.Suggestion) string {
		var b strings.Builder
		if err := suggest.WriteGo(&b, s); err != nil {
			t.Fatal(err)
		}
		return b.String()
	}
	if diff := cmp.Diff(want, write(suggestions)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if got := write(suggestions[:1]); strings.Contains(got, "trconfig") {
		t.Errorf("an import is unused in:\n%s", got)
	}
}
