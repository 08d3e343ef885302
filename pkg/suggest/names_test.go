package suggest_test

import (
	"strings"
	"testing"

	"github.com/typedref/typedref/pkg/suggest"
)

func TestReferencesByName(t *testing.T) {
	for _, c := range []struct{ name, resources, want string }{
		{"named in a scope", "site; queue: name! site!; job: queues+ site!", "job.queues>queue.name job.site>site queue.site>site"},
		{"outside the scope", "site; queue: name! site!; job: queues+", "job.queues>queue queue.site>site"},
		{"IDs are in use", "site; queue: name! site!; job: queues+ site! run_id", "job.queues>queue job.site>site queue.site>site"},
		{
			"plain word in a shared scope", "site; schema: name! site!; view: site! schema",
			"schema.site>site view.schema>schema.name view.site>site",
		},
		{"plain word elsewhere", "site; schema: name! site!; view: schema", "schema.site>site"},
		{"plain word for a document", "site; schema: name! site! schema; view: site! schema", "schema.site>site view.site>site"},
		{"owner is a user", "user: email; role; disk: owner owner_email", "disk.owner>user disk.owner_email>user.email"},
		{"owner is a role that signs in", "role: password*; disk: disk_owner", "disk.disk_owner>role"},
		{"user is a role that signs in", "role: name! login?; disk: user_name", "disk.user_name>role.name"},
		{"owner is the family's user", "user; sql_user; sql_disk: owner", "sql_disk.owner>sql_user"},
		{"a role is only rights", "role: name!; disk: owner user_name", ""},
		{"users have a kind", "role: name! login?; sql_user: name!; sql_disk: user_name", "sql_disk.user_name>sql_user.name"},
	} {
		got := answers(provider(strings.Split(c.resources, "; ")...))
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestDescriptions(t *testing.T) {
	for _, c := range []struct{ field, description, want string }{
		{"owner", "", "disk.owner>user"},
		{"owner", "Which ROLE has it.", "disk.owner>role"},
		{"owner", "Whose it is. A role gives others access.", "disk.owner>user"},
		{"owner", "Whose it is, by user name", "disk.owner>user.name"},
		{"owner", "Which team pays for it", ""},
		{"roles", "Who may read it, by name", "disk.roles>role.name"},
		{"roles", "Who may read it, by resource name", "disk.roles>role"},
		{"roles", "Who may read it, by name. Such as sites/a/roles/b", "disk.roles>role"},
		{"roles", "Who may read it, by IDs and not by name", "disk.roles>role"},
	} {
		p := provider("user: name!", "role: name!", "disk: "+strings.Replace(c.field, "roles", "roles+", 1))
		p.Resources["acme_disk"].TerraformResource.Schema[c.field].Description = c.description

		got := answers(p)
		if got != c.want {
			t.Errorf("%s, %q: got %q, want %q", c.field, c.description, got, c.want)
		}
	}
}

// typedref new --suggest keeps only those of 0.9 or more.
func TestOwnersAndSchemasAreConfident(t *testing.T) {
	p := provider("role: name! password*", "site: name! owner", "schema: name! site! owner", "grant: role! site! schema", "view: site! owner")

	suggestions := suggest.References(p)
	if len(suggestions) != 8 {
		t.Errorf("got %s, want one for each of the 8 fields", answers(p))
	}
	for _, s := range suggestions {
		if s.Confidence < 0.9 {
			t.Errorf("%+v", s)
		}
	}
}
