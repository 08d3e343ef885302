package pluginfields

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/typedref/typedref/internal/project"
	"github.com/typedref/typedref/pkg/types/reference"
)

// load makes a project of a provider block, and of the YAML of plugin.fields.
func load(t *testing.T, block, fields string) (*project.Project, *reference.Plan) {
	t.Helper()
	config := "{prefix: t, module: example.com/t, resources: {t_a: }, plugin: {source: a/t, fields: {" + fields + "}}}"
	c, err := project.ParseConfig([]byte(config))
	if err != nil {
		t.Fatal(err)
	}
	p := project.New(c, project.Schema{
		Settings:  json.RawMessage(`{"block":` + block + `}`),
		Resources: map[string]json.RawMessage{"t_a": json.RawMessage(`{"block":{}}`)},
	})
	if err := p.Diagnostics.Err(); err != nil {
		t.Fatal(err)
	}
	return p, reference.NewPlan(p.Settings)
}

func chosen(p *project.Project, plan *reference.Plan) string {
	var words []string
	for _, c := range Open(p.Config, p.Settings, plan) {
		words = append(words, c.Spelt+":"+string(c.Key))
	}
	return strings.Join(words, " ")
}

func TestASettingIsKnownByItsNameOrDescription(t *testing.T) {
	for _, c := range []struct{ name, description, want string }{
		{"url", "", ""},
		{"consumer_key", "", "sensitive"},
		{"token_file", "", "clusterOnly"},
		{"keyfile", "", "clusterOnly"},
		{"plugin_dirs", "", "clusterOnly"},
		{"sslrootcert", "", "clusterOnly"},
		{"custom_ca_bundle", "", "clusterOnly"},
		{"credential_process", "", "clusterOnly"},
		{"credentials", "", "sensitive clusterOnly"},
		{"credentials", "A login, as JSON.", "sensitive"},
		{"trust", "File path of the roots.", "clusterOnly"},
		{"signer", "The program to run for each request.", "clusterOnly"},
		{"private_key", "The key's contents, or a path.", "sensitive clusterOnly"},
		{"pem_file", "What the file holds: its contents.", "sensitive"},
		{"ca_cert", "Roots, in PEM.", ""},
		{"profile", "The one to choose from the config file.", ""},
		{"base_path", "The URL path of the API.", ""},
		{"tenant", "The Active Directory tenant.", ""},
	} {
		block := fmt.Sprintf(`{"attributes":{%q:{"type":"string","optional":true,"description":%q}}}`, c.name, c.description)
		if got := strings.ReplaceAll(chosen(load(t, block, "")), c.name+":", ""); got != c.want {
			t.Errorf("%s, %q: got %q, want %q", c.name, c.description, got, c.want)
		}
	}
}

const blocks = `{
	"attributes": {
		"use_token": {"type": "bool", "optional": true},
		"password": {"type": "string", "optional": true, "sensitive": true}},
	"block_types": {
		"exec": {"nesting_mode": "list", "block": {"attributes": {
			"args": {"type": ["list", "string"], "optional": true},
			"command": {"type": "string", "required": true}}}},
		"login": {"nesting_mode": "list", "block": {"attributes": {
			"jwt": {"type": "string", "optional": true},
			"jwt_file": {"type": "string", "optional": true}}}},
		"tls": {"nesting_mode": "list", "block": {"attributes": {
			"cert": {"type": "string", "required": true},
			"key": {"type": "string", "required": true}}}}}}`

func TestTheAuthorsChoicesStand(t *testing.T) {
	const (
		exec  = "exec:clusterOnly "
		login = "login.jwt:sensitive login.jwt_file:clusterOnly "
		tls   = "tls:clusterOnly tls.key:sensitive"
	)
	for fields, want := range map[string]string{
		"":                                     exec + login + tls,
		"exec: {clusterOnly: false}":           login + tls,
		"exec: {omit: true}":                   login + tls,
		"tls: {clusterOnly: false}":            exec + login + "tls.key:sensitive",
		"tls.key: {sensitive: false}":          exec + login + "tls:clusterOnly",
		"login: {clusterOnly: true}":           exec + "login.jwt:sensitive " + tls,
		"login: {sensitive: true}":             exec + "login:clusterOnly " + tls,
		"login: {type: json}":                  exec + "login:sensitive login:clusterOnly " + tls,
		`"login[*].jwt_file": {name: renamed}`: exec + "login.jwt:sensitive login[*].jwt_file:clusterOnly " + tls,
	} {
		if got := chosen(load(t, blocks, fields)); got != want {
			t.Errorf("%s:\ngot  %s\nwant %s", fields, got, want)
		}
	}
}

func TestCheck(t *testing.T) {
	const required = `{"attributes":{"credentials":{"type":"string","required":true}}}`
	for _, c := range []struct{ block, fields, want string }{
		{blocks, "", "warning: plugin: tls: it has cert, which may name a file, and any namespace's ProviderConfig can set it: " +
			"add `tls: {clusterOnly: true}` under plugin.fields"},
		{blocks, "login.jwt: {name: renamed}", "add `sensitive: true, keepPlain: true` to login.jwt under"},
		{blocks, "login: {type: json}", "stored values are lost"},
		{blocks, "login: {type: json}, login.jwt_file: {clusterOnly: true}",
			"error: plugin: login.jwt_file: the CRD has no such field inside login"},
		{blocks, "login.jwt: {keepPlain: true}", "error: plugin: login.jwt: keepPlain is for a sensitive string"},
		{blocks, "login: {sensitive: true, keepPlain: true}", "error: plugin: login: keepPlain is for a sensitive string"},
		{required, "", "add `credentials: {sensitive: true, keepPlain: true, clusterOnly: true}` under"},
		{required, "credentials: {clusterOnly: true}", "no namespace can have a ProviderConfig"},
	} {
		if got := Check(load(t, c.block, c.fields)).Error(); !strings.Contains(got, c.want) {
			t.Errorf("%s: got\n%s\nwant %s", c.fields, got, c.want)
		}
	}
}
