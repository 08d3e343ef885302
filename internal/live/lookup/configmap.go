package lookup

import (
	"slices"
	"strings"

	"github.com/pkg/errors"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/typedref/typedref/internal/live/configmap"
	"github.com/typedref/typedref/internal/live/decide"
)

// maxKeyBytes leaves room for a value in both spec and status, in the 1.5 MiB
// that Kubernetes stores of an object.
const maxKeyBytes = 512 << 10

// pick returns the source of a reference or selector that says all it must.
func (l *Field) pick(t decide.Target) (*Source, error) {
	src, err := l.From.pick(t.Kind)
	if err != nil {
		return nil, err
	}
	own := l.Object.GetNamespace()
	if !src.isConfigMap() {
		if i := slices.IndexFunc(l.From.choices, (*Source).isConfigMap); i >= 0 && (t.Key != "" || (own == "" && t.Namespace != "")) {
			extra := map[bool]string{true: "key", false: "namespace"}[t.Key != ""]
			return nil, errors.Errorf("only a ConfigMap takes a %s, and the kind is %s: set kind to %s, or remove %[1]s",
				extra, src.name, l.From.choices[i].name)
		}
		return src, nil
	}
	who := "the selector of ConfigMaps"
	if t.Name != "" {
		who = "the reference to the ConfigMap " + decide.Quote(t.Name)
	}
	switch {
	case t.Key == "":
		return nil, errors.Errorf("%s has no key: set key", who)
	case own == "" && t.Namespace == "":
		return nil, errors.Errorf("%s has no namespace, which a cluster-scoped resource must name: set namespace", who)
	case own != "" && t.Namespace != "" && t.Namespace != own:
		return nil, errors.Errorf("%s names the namespace %s, and a namespaced resource reads only its own: "+
			"remove namespace, and put the ConfigMap in %q", who, decide.Quote(t.Namespace), own)
	}
	return src, nil
}

func (l *Field) configMaps() configmap.Reader {
	return configmap.Through(l.Reader)
}

// foundKey reads and converts a ConfigMap's value.
func (l *Field) foundKey(s *Source, t decide.Target, target client.Object) match {
	name := client.ObjectKeyFromObject(target)
	who := func() string { return s.describe(name, t.Key) }
	v, err := l.configMaps().Read(l.Context, target, t.Key)
	if l.To != String {
		// A file that becomes a ConfigMap ends in a newline, and may start with a byte order mark.
		v.Text = strings.Trim(v.Text, " \t\r\n\ufeff")
	}
	switch {
	case kerrors.IsNotFound(err):
		return failed(t, decide.Missing, errors.Wrapf(err, "cannot read %s", who()))
	case err != nil:
		return failed(t, decide.Unreadable, errors.Wrapf(err, "cannot read %s", who()))
	case v.Binary:
		return failed(t, decide.Unfit, errors.Errorf("%s is in binaryData: put it in data, as UTF-8 text", who()))
	case !v.Has:
		return failed(t, decide.Missing, errors.Errorf("%s has no key %s: add it, or name another", s.describe(name, ""), decide.Quote(t.Key)))
	case v.Text == "":
		return failed(t, decide.Missing, errors.Errorf("%s is empty: give it a value, or name another", who()))
	case len(v.Text) > maxKeyBytes:
		return failed(t, decide.Unfit,
			errors.Errorf("%s has %d bytes, and the limit is %d, since spec and status both hold it: shorten it", who(), len(v.Text), maxKeyBytes))
	}
	return l.converted(t, s.formatted([]string{v.Text}), who)
}
