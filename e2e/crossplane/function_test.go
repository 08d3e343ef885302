//go:build packaged

package crossplane

import (
	"context"
	"crypto/tls"
	"net"
	"strings"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/xpkg"
	fnv1 "github.com/crossplane/crossplane/v2/proto/fn/v1"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/typedref/typedref/e2e/rig"
)

const (
	functionName = "function-fill"
	functionHost = functionName + "." + system
)

// fill is a composition function. Its input has manifests by name, in which $KEY stands for that key of the composite's spec.
type fill struct {
	fnv1.UnimplementedFunctionRunnerServiceServer
}

func (fill) RunFunction(_ context.Context, r *fnv1.RunFunctionRequest) (*fnv1.RunFunctionResponse, error) {
	spec := r.GetObserved().GetComposite().GetResource().GetFields()["spec"].GetStructValue().GetFields()
	desired := map[string]*fnv1.Resource{}
	for name, manifest := range r.GetInput().GetFields()["resources"].GetStructValue().GetFields() {
		text := manifest.GetStringValue()
		for key, value := range spec {
			encoded, _ := value.MarshalJSON() // It has just been decoded.
			text = strings.ReplaceAll(text, "$"+key, string(encoded))
		}
		desired[name] = &fnv1.Resource{Resource: &structpb.Struct{}}
		if err := yaml.Unmarshal([]byte(text), desired[name].Resource); err != nil {
			return nil, err
		}
		observed := &unstructured.Unstructured{Object: r.GetObserved().GetResources()[name].GetResource().AsMap()}
		if rig.HasCondition(observed, "Ready", "True") == nil {
			desired[name].Ready = fnv1.Ready_READY_TRUE
		}
	}
	return &fnv1.RunFunctionResponse{Meta: &fnv1.ResponseMeta{Tag: r.GetMeta().GetTag()}, Desired: &fnv1.State{Resources: desired}}, nil
}

// installFunction has Crossplane install a package with no program in it, and serves in the place of its pod.
func (w *world) installFunction(t *testing.T) {
	const meta = "apiVersion: meta.pkg.crossplane.io/v1\nkind: Function\nmetadata: {name: " + functionName + "}\n"
	layer, err := xpkg.Layer(strings.NewReader(meta), xpkg.StreamFile, "", int64(len(meta)), xpkg.StreamFileMode, &v1.Config{})
	rig.Must(t, err)
	function := w.Apply(t, "apiVersion: pkg.crossplane.io/v1\nkind: Function\nmetadata: {name: "+functionName+"}\n"+
		"spec: {package: '"+w.push(t, functionName, layer)+"'}")[0]

	function.WaitCondition(t, "Installed", "True")
	d := w.deployment(t, strings.Trim(function.Field(t, "status.currentRevision"), `"`))
	keys := w.secret(t, functionName+"-tls-server")
	certificate, err := tls.X509KeyPair(keys["tls.crt"], keys["tls.key"])
	rig.Must(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:9443")
	rig.Must(t, err)
	server := grpc.NewServer(grpc.Creds(credentials.NewServerTLSFromCert(&certificate)))
	fnv1.RegisterFunctionRunnerServiceServer(server, fill{})
	go server.Serve(listener) //nolint:errcheck // The composite would say so.
	t.Cleanup(server.Stop)

	w.markAvailable(t, d)
	function.WaitCondition(t, "Healthy", "True")
}
