package session

import (
	"context"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/pkg/errors"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// ResolveReferences has a fixed signature, and its reader is the one argument that is
// ours to choose. So that is what brings a resolver its session.

// A bearer is such a reader.
type bearer interface {
	borne() (*Session, client.Reader)
}

// From returns the session that a reader brings for mg, or nil, and the reader to use.
func From(c client.Reader, mg resource.Managed) (*Session, client.Reader) {
	b, bears := c.(bearer)
	if !bears {
		return nil, c
	}
	s, reader := b.borne()
	if s.object != mg {
		return nil, reader
	}
	return s, reader
}

// A sessionClient is a whole client, since a hand-written resolver may count on one.
type sessionClient struct {
	client.Client
	session *Session
}

func (c sessionClient) borne() (*Session, client.Reader) { return c.session, c.Client }

// ErrNotRead is what every target gives in a session that reads none.
var ErrNotRead = errors.New("targets are not read now")

// blind is the reader of a survey. It stops a hand-written resolver, which knows nothing of surveys.
type blind struct {
	scheme  *runtime.Scheme
	session *Session
}

func (b blind) borne() (*Session, client.Reader) { return b.session, b }

func (b blind) Scheme() *runtime.Scheme { return b.scheme }

func (blind) Get(context.Context, client.ObjectKey, client.Object, ...client.GetOption) error {
	return ErrNotRead
}

func (blind) List(context.Context, client.ObjectList, ...client.ListOption) error {
	return ErrNotRead
}
