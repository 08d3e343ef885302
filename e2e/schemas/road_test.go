package schemas

import (
	"bytes"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pkg/errors"
	"golang.org/x/sync/errgroup"
	"golang.org/x/tools/go/packages"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/dynamic"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/typedref/typedref/e2e/rig"
	"github.com/typedref/typedref/internal/testkit/testmod"
)

const module = "example.com/provider"

// A project is a module that the command line works on.
type project struct {
	t                   *testing.T
	binary, dir, schema string
}

func newProject(t *testing.T, schema string) project {
	return project{t: t, binary: rig.Build(t, rig.Path(), "./cmd/typedref"), dir: testmod.New(t, module), schema: schema}
}

func (p project) try(args ...string) (stdout, stderr string, err error) {
	cmd := exec.CommandContext(p.t.Context(), p.binary, append(args, "--schema", p.schema)...)
	var errOut strings.Builder
	cmd.Dir, cmd.Stderr, cmd.Env = p.dir, &errOut, append(os.Environ(), "TYPEDREF_CACHE=off")
	out, err := cmd.Output()
	return string(out), errOut.String(), err
}

func (p project) run(args ...string) (stdout, stderr string) {
	p.t.Helper()
	stdout, stderr, err := p.try(args...)
	if err != nil {
		p.t.Fatalf("typedref %s: %v\n%s", args[0], err, stderr)
	}
	return stdout, stderr
}

// scaffold makes the project's folder anew with `typedref new`.
func (p project) scaffold(flags ...string) project {
	p.t.Helper()
	out := filepath.Join(p.t.TempDir(), "provider")
	_, stderr := p.run(append([]string{"new", "--module", module, "--out", out, "--replace", rig.Path(), "--plugin-version", "1.0.0"},
		flags...)...)
	for line := range strings.Lines(stderr) {
		if strings.HasPrefix(line, "warning") && !strings.Contains(line, "has no id, so") && !strings.Contains(line, "not checked at admission") {
			p.t.Error(line)
		}
	}
	p.dir = out
	return p
}

// admitExamples wants the server to take the example of each kind that it has.
func (p project) admitExamples(t *testing.T, c *rig.Cluster, crds []string) {
	t.Helper()
	examples := map[string]*unstructured.Unstructured{}
	rig.Must(t, filepath.WalkDir(filepath.Join(p.dir, "examples-generated"), func(file string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() {
			return err
		}
		u := &unstructured.Unstructured{}
		err = yaml.Unmarshal([]byte(testmod.Read(t, "", file)), u)
		examples[u.GroupVersionKind().GroupKind().String()] = u
		return err
	}))
	// The mapper of the cluster's own client would ask about each group in turn.
	api, err := dynamic.NewForConfig(c.Config)
	rig.Must(t, err)
	for _, file := range crds {
		crd, _, err := readCRD(file)
		rig.Must(t, err)
		u := examples[crd.Spec.Names.Kind+"."+crd.Spec.Group]
		if crd.Spec.Names.Kind == "ProviderConfigUsage" {
			continue
		} else if u == nil {
			t.Errorf("%s has no example", crd.Name)
			continue
		}
		kind := api.Resource(u.GroupVersionKind().GroupVersion().WithResource(crd.Spec.Names.Plural)).Namespace(u.GetNamespace())
		_, err = kind.Create(t.Context(), u,
			metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}, FieldValidation: metav1.FieldValidationStrict})
		if err != nil {
			t.Errorf("the example of %s: %v", crd.Name, err)
		}
	}
}

// generate wants no warning, since one may be of a CRD that does not install.
func (p project) generate(config string) {
	p.t.Helper()
	testmod.Write(p.t, p.dir, "typedref.yaml", config)
	for _, args := range [][]string{{"plan"}, {"generate", "--out", "."}} {
		if _, stderr := p.run(append(args, "--config", "typedref.yaml")...); stderr != "" {
			p.t.Errorf("typedref %s says:\n%s", args[0], stderr)
		}
	}
}

func (p project) crdFiles() []string {
	files, err := filepath.Glob(filepath.Join(p.dir, "package", "crds", "*.yaml"))
	rig.Must(p.t, err)
	return files
}

func readCRD(file string) (crd extv1.CustomResourceDefinition, text []byte, err error) {
	text, err = os.ReadFile(file)
	if err == nil {
		err = yaml.Unmarshal(text, &crd)
	}
	return crd, text, err
}

// install sends each file as it is, and wants every CRD to be served.
func install(t *testing.T, c *rig.Cluster, files []string) {
	t.Helper()
	var senders errgroup.Group
	senders.SetLimit(4)
	created := make([]*unstructured.Unstructured, len(files))
	for i, file := range files {
		senders.Go(func() error {
			crd, text, err := readCRD(file)
			u := &unstructured.Unstructured{}
			u.SetGroupVersionKind(crd.GroupVersionKind())
			u.SetName(crd.Name)
			if err == nil && bytes.Contains(text, []byte("<no value>")) {
				err = errors.New("it says <no value>")
			}
			if err == nil {
				err = c.Client.Patch(t.Context(), u, client.RawPatch("application/apply-patch+yaml", text), client.FieldOwner("test"))
			}
			if err != nil {
				t.Errorf("%s: %.1500v", filepath.Base(file), err)
				return nil
			}
			created[i] = &unstructured.Unstructured{}
			created[i].SetGroupVersionKind(crd.GroupVersionKind())
			created[i].SetName(crd.Name)
			return nil
		})
	}
	rig.Must(t, senders.Wait())
	for _, u := range created {
		if u == nil {
			continue
		}
		rig.Eventually(t, func() error {
			crd := u.DeepCopy()
			if err := c.Client.Get(t.Context(), client.ObjectKeyFromObject(u), crd); err != nil {
				return err
			}
			if conditions := rig.Field(crd, "status.conditions"); !strings.Contains(conditions, `"status":"True","type":"Established"`) {
				return errors.Errorf("%s is not served: %s", u.GetName(), conditions)
			}
			return nil
		})
	}
}

// typeCheck finds what the compiler would. That takes seconds for each controller.
func typeCheck(t *testing.T, dir string) {
	const fromSource = packages.NeedName | packages.NeedImports | packages.NeedDeps | packages.NeedTypes
	loaded, err := packages.Load(&packages.Config{
		Context: t.Context(), Dir: dir, Mode: fromSource | packages.NeedSyntax, Tests: true,
	}, "./...")
	rig.Must(t, err)
	if len(loaded) < 10 || packages.PrintErrors(loaded) > 0 {
		t.Errorf("%d packages were loaded, with the errors above", len(loaded))
	}
}
