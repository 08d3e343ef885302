//go:build packaged

package crossplane

import (
	"cmp"
	"fmt"
	"net/url"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/pkg/errors"
	appsv1 "k8s.io/api/apps/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/typedref/typedref/e2e/rig"
	"github.com/typedref/typedref/internal/testkit/testmod"
)

// A pod is the one container of a Deployment.
type pod struct {
	*rig.Process
	account string
}

// deployment waits for one of Crossplane's namespace that wants a pod.
func (w *world) deployment(t *testing.T, name string) *appsv1.Deployment {
	t.Helper()
	d := &appsv1.Deployment{}
	rig.Eventually(t, func() error {
		err := w.Client.Get(t.Context(), client.ObjectKey{Namespace: system, Name: name}, d)
		if err == nil && *d.Spec.Replicas == 0 {
			return errors.Errorf("the Deployment %s has no replica", name)
		}
		return err
	})
	return d
}

// run takes a Deployment's containers in turn.
func (w *world) run(t *testing.T, d *appsv1.Deployment, from image) pod {
	t.Helper()
	spec := d.Spec.Template.Spec
	for _, c := range spec.InitContainers {
		// Crossplane's counts on being started again, when its own CRDs are not served at once.
		rig.Eventually(t, func() error {
			out, err := exec.CommandContext(t.Context(), "bwrap", w.sandbox(t, d, c, from)...).CombinedOutput()
			return errors.Wrapf(err, "%s: %s", c.Name, out)
		})
	}
	if len(spec.Containers) != 1 {
		t.Fatalf("%s has %d containers", d.Name, len(spec.Containers))
	}
	process := rig.StartProcess(t, rig.Program(t, "bwrap"), w.sandbox(t, d, spec.Containers[0], from)...)
	w.markAvailable(t, d)
	return pod{process, "system:serviceaccount:" + system + ":" + spec.ServiceAccountName}
}

func (w *world) markAvailable(t *testing.T, d *appsv1.Deployment) {
	t.Helper()
	w.Object("apps/v1", "Deployment", system, d.Name).PatchStatus(t, `{"conditions": [{"type": "Available", "status": "True"}]}`)
}

// stop sends SIGTERM, and waits for the end.
func (p pod) stop(t *testing.T) {
	t.Helper()
	for _, pid := range p.Children() {
		rig.Must(t, syscall.Kill(pid, syscall.SIGTERM))
	}
	rig.Eventually(t, func() error {
		if p.Running() {
			return errors.New("the pod has not ended")
		}
		return nil
	})
}

// sandbox returns the arguments of bwrap for a container.
func (w *world) sandbox(t *testing.T, d *appsv1.Deployment, c corev1.Container, from image) []string {
	t.Helper()
	security := c.SecurityContext
	args := slices.Concat(from.mounts, []string{
		"--unshare-user", "--uid", fmt.Sprint(*security.RunAsUser), "--gid", fmt.Sprint(*security.RunAsGroup), "--cap-drop", "ALL",
		"--die-with-parent", "--clearenv", "--chdir", "/", "--proc", "/proc", "--dev", "/dev",
		"--ro-bind", "/etc/hosts", "/etc/hosts", "--ro-bind", "/etc/resolv.conf", "/etc/resolv.conf",
		"--ro-bind", w.credentials(t, d.Spec.Template.Spec.ServiceAccountName), "/var/run/secrets/kubernetes.io/serviceaccount",
	})
	for _, mount := range c.VolumeMounts {
		volumes := d.Spec.Template.Spec.Volumes
		volume := volumes[slices.IndexFunc(volumes, func(v corev1.Volume) bool { return v.Name == mount.Name })]
		args = append(args, "--bind", filepath.Join(w.fill(t, volume), mount.SubPath), mount.MountPath)
	}
	if security.ReadOnlyRootFilesystem != nil && *security.ReadOnlyRootFilesystem {
		args = append(args, "--remount-ro", "/")
	}
	for name, value := range w.environment(t, d, c, from) {
		args = append(args, "--setenv", name, value)
	}
	if len(c.Command) > 0 {
		t.Fatalf("%s has a command of its own", c.Name)
	}
	return slices.Concat(args, from.entrypoint, c.Args)
}

func (w *world) environment(t *testing.T, d *appsv1.Deployment, c corev1.Container, from image) map[string]string {
	t.Helper()
	server, err := url.Parse(w.Config.Host)
	rig.Must(t, err)
	env := map[string]string{"KUBERNETES_SERVICE_HOST": server.Hostname(), "KUBERNETES_SERVICE_PORT": server.Port()}
	for _, setting := range from.env {
		name, value, _ := strings.Cut(setting, "=")
		env[name] = value
	}

	fields := map[string]string{"metadata.namespace": d.Namespace, "spec.serviceAccountName": d.Spec.Template.Spec.ServiceAccountName}
	for label, value := range d.Spec.Template.Labels {
		fields["metadata.labels['"+label+"']"] = value
	}
	for _, v := range c.Env {
		switch source := cmp.Or(v.ValueFrom, &corev1.EnvVarSource{}); {
		case v.ValueFrom == nil:
			env[v.Name] = regexp.MustCompile(`\$\(\w+\)`).ReplaceAllStringFunc(v.Value, func(ref string) string { return env[ref[2:len(ref)-1]] })
		case source.FieldRef != nil && fields[source.FieldRef.FieldPath] != "":
			env[v.Name] = fields[source.FieldRef.FieldPath]
		case source.ResourceFieldRef != nil: // Nothing limits a pod here.
		default:
			t.Fatalf("%s comes from %v", v.Name, source)
		}
	}
	return env
}

// credentials returns the folder that a service account's pods get.
func (w *world) credentials(t *testing.T, account string) string {
	t.Helper()
	request := &authenticationv1.TokenRequest{}
	owner := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: system, Name: account}}
	rig.Must(t, w.Client.SubResource("token").Create(t.Context(), owner, request))

	dir := t.TempDir()
	for name, text := range map[string]string{"token": request.Status.Token, "ca.crt": string(w.Config.CAData), "namespace": system} {
		testmod.Write(t, dir, name, text)
	}
	return dir
}

// fill returns the folder of a volume.
func (w *world) fill(t *testing.T, v corev1.Volume) string {
	t.Helper()
	dir := t.TempDir()
	if v.Secret == nil {
		if v.EmptyDir == nil {
			t.Fatalf("the volume %s is neither empty nor a Secret", v.Name)
		}
		return dir
	}
	for key, value := range w.secret(t, v.Secret.SecretName) {
		testmod.Write(t, dir, key, string(value))
	}
	return dir
}

func (w *world) secret(t *testing.T, name string) map[string][]byte {
	t.Helper()
	s := &corev1.Secret{}
	rig.Must(t, w.Client.Get(t.Context(), client.ObjectKey{Namespace: system, Name: name}, s))
	return s.Data
}
