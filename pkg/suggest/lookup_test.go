package suggest_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/google/go-cmp/cmp"

	"github.com/typedref/typedref/pkg/suggest"
)

func TestDataSources(t *testing.T) {
	for _, c := range []struct{ name, resources, want string }{
		{"no resource", "data.image: id= name; vm: image_id", "vm.image_id>data.image"},
		{"by a key", "data.image_by_name: id= name!; vm: image_id", "vm.image_id>data.image_by_name"},
		{"no id", "data.image: arn=; vm: image_id image_arn", "vm.image_arn>data.image.arn"},
		{"plural", "data.images: id=; data.disks_v2: id=; data.users_by_role: id=; vm: image_id image_ids+ disk_id role_id", ""},
		{"loose fit", "data.billing_plan: id=; vm: plan_id", ""},
		{"both", "disk; data.disk: id=; vm: disk_id", "vm.disk_id>disk vm.disk_id>data.disk"},
		{"both, by attribute", "disk: arn=; data.disk: arn=; vm: disk_arn", "vm.disk_arn>disk.arn vm.disk_arn>data.disk.arn"},
		{"both, and a plural", "disk; data.disks: id=; vm: disk_id", "vm.disk_id>disk"},
		{"the look-up has no id", "disk; data.disk: name!; vm: disk_id", "vm.disk_id>disk"},
		{"the look-up lacks the attribute", "disk: arn=; data.disk: id=; vm: disk_arn", "vm.disk_arn>disk.arn"},
		{"the look-up's attribute is secret", "disk: arn=; data.disk: id= arn=*; vm: disk_arn", "vm.disk_arn>disk.arn"},
		{"the look-up's attribute may be empty", "disk: name!; data.disk: id= name; vm: disk_name", "vm.disk_name>disk.name"},
		{"an argument", "zone; data.record: id= zone_id!", "data.record.zone_id>zone"},
		{"an argument of a plural", "data.zone: id=; data.records: zone_id!", "data.records.zone_id>data.zone"},
		{"its own key", "user: name! email; data.user: id= user_id user_name user_email user filter.user_id", ""},
		{"a plural's own key", "user; data.zone: id=; data.users: user_ids+; data.zones: zone_id", ""},
		{"its parent", "folder; data.folder: id= parent_folder_id", "data.folder.parent_folder_id>folder"},
		{"required ring", "vm: disk_id!; disk: image_id!; data.image: id= vm_id!", "vm.disk_id>disk data.image.vm_id>vm"},
		{"no key", "data.image: id= name; data.boot_script: id= text=; vm: image boot_script", "vm.image>data.image"},
	} {
		got := answers(provider(strings.Split(c.resources, "; ")...))
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestALookUpDoesNotStandForAChosenName(t *testing.T) {
	p := provider("disk: name!", "data.disk: id=", "vm: disks+")
	p.Resources["acme_disk"].ExternalName = config.NameAsIdentifier

	got, want := answers(p), "vm.disks>disk"
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestDataSourcesChangeNoSuggestion(t *testing.T) {
	resources := []string{
		"disk", "net_zone", "managed_certificate", "uploaded_certificate", "pool: name! slug=",
		"vm: disk_id! zone_id certificate_ids+ pool_slug",
	}
	lookUps := []string{
		"data.disk: id= vm_id!", "data.zone: id=", "data.certificate: id=", "data.vm_disk: id= disk_id", "data.pool_slug: id= pool_id",
	}
	before := suggest.References(provider(resources...))
	if len(before) != 5 {
		t.Fatalf("got %+v, want 5 suggestions", before)
	}

	after := suggest.References(provider(slices.Concat(resources, lookUps)...))
	after = slices.DeleteFunc(after, func(s suggest.Suggestion) bool {
		return strings.HasPrefix(s.Resource, "data.") || s.Target == "data.acme_disk" && s.Confidence == 0.01
	})
	diff := cmp.Diff(before, after)
	if diff != "" {
		t.Errorf("(-without +with):\n%s", diff)
	}
}

func TestOnlyTheLookUpThatCollidesIsDropped(t *testing.T) {
	p := provider("disk", "data.image: id=", "data.disk: id=", "vm: image_id disk_id image_id_ref?")

	got, want := answers(p), "vm.disk_id>disk vm.disk_id>data.disk"
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
