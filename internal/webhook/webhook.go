// Package webhook converts between API versions. A kind whose conversion is generated goes
// to package convert. Any other goes to upjet, and what that loses is mended.
//
// An API server keeps every integer's digits, in a field of type number too.
// Only the trip through the two versions' Go types rounds them, so the digits
// of the request are put back into the response. So is what omitempty drops.
package webhook

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"

	"github.com/pkg/errors"
	apix "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/webhook"
)

// Converting returns a manager whose conversion webhook does that.
func Converting(mgr manager.Manager) manager.Manager {
	return convertingManager{mgr}
}

type convertingManager struct{ manager.Manager }

func (m convertingManager) GetWebhookServer() webhook.Server {
	return convertingServer{m.Manager.GetWebhookServer(), m.GetScheme()}
}

type convertingServer struct {
	webhook.Server
	scheme *runtime.Scheme
}

func (s convertingServer) Register(path string, handler http.Handler) {
	if path == "/convert" {
		handler = convertingHandler{handler, s.scheme}
	}
	s.Server.Register(path, handler)
}

type convertingHandler struct {
	http.Handler
	scheme *runtime.Scheme
}

func (h convertingHandler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	request, err := io.ReadAll(r.Body)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	if response := answerGenerated(h.scheme, request); response != nil {
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(response) // The API server reports a broken connection.
		return
	}

	r.Body = io.NopCloser(bytes.NewReader(request))
	held := &heldResponse{ResponseWriter: w}
	h.Handler.ServeHTTP(held, r)
	_, _ = w.Write(h.mendReview(request, held.body.Bytes())) // The API server reports a broken connection.
}

// A heldResponse lets the headers through, and keeps the body.
type heldResponse struct {
	http.ResponseWriter
	body bytes.Buffer
}

func (h *heldResponse) Write(p []byte) (int, error) {
	return h.body.Write(p)
}

// mendReview leaves alone a response that is not a successful conversion.
func (h convertingHandler) mendReview(request, response []byte) []byte {
	var in, out apix.ConversionReview
	if json.Unmarshal(request, &in) != nil || json.Unmarshal(response, &out) != nil ||
		in.Request == nil || out.Response == nil || len(out.Response.ConvertedObjects) != len(in.Request.Objects) {
		return response
	}
	for i, source := range in.Request.Objects {
		converted := &out.Response.ConvertedObjects[i]
		mended, err := mendObject(source.Raw, converted.Raw)
		if err == nil {
			converted.Raw, err = restoreEmpties(h.scheme, source.Raw, mended)
		}
		if err != nil {
			out.Response.ConvertedObjects = nil
			out.Response.Result = metav1.Status{
				Status: metav1.StatusFailure, Message: errors.Wrapf(err, "cannot convert to %s", in.Request.DesiredAPIVersion).Error(),
			}
			break
		}
	}
	mended, _ := json.Marshal(out) // All of it has just been decoded or encoded.
	return mended
}
