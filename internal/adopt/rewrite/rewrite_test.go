package rewrite

import (
	"cmp"
	"strings"
	"testing"

	"github.com/typedref/typedref/internal/repo/tree"
)

// The fixtures of package adopt compile what the rules make. These are the
// spellings that they lack.
func TestRules(t *testing.T) {
	expand := strings.NewReplacer("R1", runtimeV1, "R2", runtimeV2, "U1", upjetV1, "U2", upjetV2, "CORE", corePath).Replace
	for name, c := range map[string]struct{ before, after string }{
		"three packages become one": {
			"import (\n\t\"R2/apis/common\"\n\t\"R2/apis/common/v1\"\n\t\"R2/apis/common/v2\"\n)\n\n" +
				"var _, _, _ = common.A, v1.ResourceCredentialsSecretUserKey, v2.ManagedResourceSpec{}",
			"import (\n\txpv2 \"CORE\"\n)\n\nvar _, _, _ = xpv2.A, xpv2.CredentialsSecretUserKey, xpv2.ManagedResourceSpec{}",
		},
		"the usual alias is taken": {
			"import xp \"R2/apis/common/v1\"\n\nvar xpv2 xp.Reference",
			"import xp \"CORE\"\n\nvar xpv2 xp.Reference",
		},
		"a local name hides the package": {
			"import xp \"R2/apis/common/v1\"\n\nfunc f(xp T) xp.Reference { return xp.Other }",
			"import xpv2 \"CORE\"\n\nfunc f(xp T) xpv2.Reference { return xp.Other }",
		},
		"embedded fields": {
			"import xp \"R2/apis/common/v1\"\n\n" +
				"var _, _, _ = S{ResourceSpec: xp.ResourceSpec{}}, o.Status.ResourceStatus, o.ForProvider.ResourceSpec",
			"import xpv2 \"CORE\"\n\nvar _, _, _ = S{ClusterManagedResourceSpec: " +
				"xpv2.ClusterManagedResourceSpec{}}, o.Status.ManagedResourceStatus, o.ForProvider.ResourceSpec",
		},
		"a type that went elsewhere": {
			"import (\n\txp \"R1/apis/common/v1\"\n)\n\nvar _ xp.MergeOptions",
			"import (\n\t\"R2/pkg/fieldpath\"\n)\n\nvar _ fieldpath.MergeOptions",
		},
		"markers move, and links do not": {
			"// See U1/pkg/x.\n// +crossplane:generate:reference:extractor=U1/pkg/resource.X()\nvar _ = \"https://U1/pkg/x\"",
			"// See U1/pkg/x.\n// +crossplane:generate:reference:extractor=U2/pkg/resource.X()\nvar _ = \"https://U1/pkg/x\"",
		},
		"the webhook builder": {
			"import ctrl \"sigs.k8s.io/controller-runtime\"\n\nvar _ = ctrl.NewWebhookManagedBy(mgr).\n\tFor(&T{}).\n\tComplete()",
			"import ctrl \"sigs.k8s.io/controller-runtime\"\n\nvar _ = ctrl.NewWebhookManagedBy(mgr, &T{}).\n\tComplete()",
		},
		"more of upjet's pipeline": {
			"import (\n\t\"U2/pkg/pipeline\"\n)\n\nfunc f() { pipeline.Run(a, b, c); pipeline.NewX() }",
			"import (\n\t\"U2/pkg/pipeline\"\n\ttypedref \"" + pipelinePath + "\"\n)\n\nfunc f() { typedref.Run(a, b, c); pipeline.NewX() }",
		},
		"only the store is unregistered": {
			"import xp \"R1/apis/common/v1\"\n\ntype VaultSpec struct{ xp.SecretStoreConfig }\n\n" +
				"// Stays.\nfunc init() { B.Register(&Vault{}, &Other{}) }",
			"// Stays.\nfunc init() { B.Register(&Other{}) }",
		},
		"store options in a literal": {
			"import \"U1/pkg/controller\"\n\nvar _ = controller.Options{\n\t// Why.\n\tESSOptions: &controller.ESSOptions{},\n\tProvider:   p,\n}",
			"import \"U2/pkg/controller\"\n\nvar _ = controller.Options{\n\tProvider: p,\n}",
		},
		"upjet v1.0's options": {
			"import \"U1/pkg/config\"\n\nvar _, _ = config.WithNoForkIncludeList(l), config.BasePackages{}\n" +
				"var _ = []string{\"internal/controller/a/b\", \"apis/v1beta1\", \"apis/notes.txt\"}",
			"import \"U2/pkg/config\"\n\nvar _, _ = config.WithTerraformPluginSDKIncludeList(l), config.BasePackages{}\n" +
				"var _ = []string{\"a/b\", \"v1beta1\", \"apis/notes.txt\"}",
		},
		"a main that wants no webhooks": {"import \"m/internal/controller\"\n\nfunc f() { controller.Setup(mgr, o) }", ""},
	} {
		file := func(text string) string { return "package p\n\n" + expand(text) + "\n" }
		r := Module("m", Origin{}, tree.Files{"p/p.go": []byte(file(c.before))})
		if got := cmp.Or(string(r.Files["p/p.go"]), file("")); got != file(c.after) || len(r.Problems) > 0 {
			t.Errorf("%s: got %v and:\n%s\nwant:\n%s", name, r.Problems, got, file(c.after))
		}
	}
}

func TestAControllerTemplateThatDoesNotParse(t *testing.T) {
	const template = "package {{ .Package }}\nimport \"" + runtimeV2 + "/apis/common/v1\"\n" +
		"func Setup(mgr ctrl.Manager, o tj.Options) error {\n{{ .CRD.Kind }} {{ if .A }}a{{ end }} b\n}\nfunc SetupGated() {}\n"
	got := string(Module("m", Origin{}, tree.Files{"config/controller.go.tmpl": []byte(template)}).Files["config/controller.go.tmpl"])
	if !strings.Contains(got, corePath) || !strings.Contains(got, "func SetupWebhookWithManager(ctrl.Manager) error") ||
		strings.Count(got, "func SetupGated") != 1 {
		t.Errorf("got:\n%s", got)
	}
}

func TestProblemsHaveTheirLines(t *testing.T) {
	for src, want := range map[string]Problem{
		"package p\n\nvar = 1\n": {"p.go", 3, "expected 'IDENT', found '='", "correct the syntax"},
		"package p\n\nimport \"" + runtimeV1 +
			"/pkg/connection\"\n\nvar _ connection.Store\n": {"p.go", 3, "there is no package " + runtimeV2 + "/pkg/connection", storesFix},
	} {
		if got := Module("m", Origin{}, tree.Files{"p.go": []byte(src)}).Problems; len(got) != 1 || got[0] != want {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}
