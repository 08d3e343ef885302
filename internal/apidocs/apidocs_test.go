package apidocs

import (
	"bytes"
	"html"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	goldmarkhtml "github.com/yuin/goldmark/renderer/html"

	"github.com/typedref/typedref/internal/testkit/testmod"
)

const serverCRD = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
spec:
  group: t.example.com
  names: {kind: Server, plural: servers}
  scope: Namespaced
  versions:
    - {name: v0, served: false}
    - name: v1
      served: true
      schema:
        openAPIV3Schema:
          description: Runs things.
          properties:
            spec:
              x-kubernetes-validations:
                - message: spec.forProvider.name is a required parameter
                - message: 'spec.forProvider.disk.poolId is a required parameter: set poolId or poolIdRef'
              properties:
                managementPolicies: {type: array, items: {type: string}, default: ['*']}
                forProvider:
                  properties:
                    name: {type: string, description: "Its ` + "`name`" + `,\nor a | b."}
                    size: {type: string, enum: [s, l]}
                    extra: {x-kubernetes-preserve-unknown-fields: true, additionalProperties: true}
                    tags: {type: object, additionalProperties: {type: array, items: {type: string}}}
                    keySecretRef: {type: object, properties: {name: {type: string}, key: {type: string}}}
                    disk:
                      type: array
                      items:
                        type: object
                        required: [gitRef]
                        properties:
                          poolId: {type: integer}
                          poolIdRef: {type: object, properties: {name: {type: string}, policy: {type: object}}}
                          gitRef: {type: object, properties: {name: {type: string}}}
            status:
              properties:
                atProvider: {properties: {id: {type: string}, name: {type: string}}}
`

const serverPage = mark + `

# Server

It is in a namespace. 'kubectl get servers.t.example.com' lists them.

## t.example.com/v1

Runs things.

Start from [the example](<../../../examples-generated/a%20server.yaml>).

### spec.forProvider

| Field | Type | Description |
|---|---|---|
| 'disk' | list of object |  |
| 'disk[].gitRef' | object, **required** |  |
| 'disk[].gitRef.name' | string |  |
| 'disk[].poolId' | integer, **required** |  |
| 'disk[].poolIdRef' | reference |  |
| 'extra' | any |  |
| 'keySecretRef' | Secret key |  |
| 'name' | string, **required** | Its 'name', or a \| b. |
| 'size' | string | One of '"s"', '"l"'. |
| 'tags' | map of list of string |  |

The API server refuses a manifest with these words:

- spec.forProvider.disk.poolId is a required parameter: set poolId or poolIdRef

### The rest of spec

| Field | Type | Description |
|---|---|---|
| 'managementPolicies' | list of string | The default is '["*"]'. |

### What status.atProvider adds

| Field | Type | Description |
|---|---|---|
| 'id' | string |  |
`

func write(t *testing.T, root, wantErr string) {
	t.Helper()
	if _, err := Write(t.Context(), root); (err == nil) != (wantErr == "") || (err != nil && !strings.Contains(err.Error(), wantErr)) {
		t.Fatalf("got %v, want %q", err, wantErr)
	}
}

func TestAPageHasEachField(t *testing.T) {
	for _, crd := range []string{serverCRD, "\ufeff" + strings.ReplaceAll(serverCRD, "\n", "\r\n")} {
		root := t.TempDir()
		testmod.Write(t, root, "package/crds/servers.yaml", crd)
		testmod.Write(t, root, "examples-generated/a server.yaml", "apiVersion: t.example.com/v1\nkind: Server\n---\nkind: Secret\n")
		write(t, root, "")

		if diff := cmp.Diff(strings.ReplaceAll(serverPage, "'", "`"), testmod.Read(t, root, Dir+"/t.example.com/server.md")); diff != "" {
			t.Error(diff)
		}
		if got := testmod.Read(t, root, Index); !strings.Contains(got, "| [Server](t.example.com/server.md) | A namespace |") {
			t.Errorf("the index is:\n%s", got)
		}
	}
}

func TestOnlyItsOwnPagesAreReplacedOrRemoved(t *testing.T) {
	root := t.TempDir()
	write(t, root, "has no CRDs")
	testmod.Write(t, root, "package/crds/servers.yaml", serverCRD)
	testmod.Write(t, root, Index, "Mine.")
	write(t, root, "move yours")

	if err := os.Rename(filepath.Join(root, Index), filepath.Join(root, Dir, "mine.md")); err != nil {
		t.Fatal(err)
	}
	write(t, root, "")
	testmod.Write(t, root, "package/crds/servers.yaml", strings.Replace(serverCRD, "t.example.com", "u.example.com", 1))
	write(t, root, "")
	files := testmod.Files(t, filepath.Join(root, Dir))
	if _, isLeft := files["t.example.com/"]; isLeft || files["mine.md"] != "Mine." || files["u.example.com/server.md"] == "" {
		t.Errorf("got %q", files)
	}

	testmod.Write(t, root, "package/crds/servers.yaml", strings.Replace(serverCRD, "t.example.com", "../..", 1))
	write(t, root, "package/crds/servers.yaml: it is not a CRD")
}

func FuzzAPluginsWordsStayText(f *testing.F) {
	for _, seed := range []string{
		"a | b", "<script>alert(1)</script>", "[a](b) ![c](d)", "# a", "1. a", "- a", "---", "> a", "*a* __b__ snake_case ~~c~~", "&amp;", `a\`,
		"`a|b`", "`a``b`", "```go\ncode\n```", "`<b>` and `", "a\n\n    b", "\\`<b>`", "` `", "`a` `b`", "é_a_é", "[a]: b", "`a\\`<b>",
	} {
		f.Add(seed)
	}
	markdown := goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough),
		goldmark.WithRendererOptions(goldmarkhtml.WithUnsafe()))
	frame, ticks := regexp.MustCompile(`</?(p|code|table|thead|tr|th)>`), strings.NewReplacer("`", "", " ", "", "\n", "")

	f.Fuzz(func(t *testing.T, words string) {
		for _, page := range []string{asText(words), "| " + asText(words) + " |\n|---|\n"} {
			var rendered bytes.Buffer
			if err := markdown.Convert([]byte(page), &rendered); err != nil {
				t.Fatal(err)
			}
			shown := frame.ReplaceAllString(rendered.String(), "")
			if strings.Contains(shown, "<") || ticks.Replace(html.UnescapeString(shown)) != ticks.Replace(oneLine(words)) {
				t.Errorf("%q is written as %q, and shown as %q", words, page, &rendered)
			}
		}
	})
}
