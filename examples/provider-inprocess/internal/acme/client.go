// Package acme is a made-up vendor: its HTTP API, and a client for it.
package acme

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"

	"github.com/pkg/errors"
)

// ErrNotFound is the answer for an object that does not exist.
var ErrNotFound = errors.New("not found")

// An Object is a network, a server, a firewall or a route. Each kind uses some
// of the fields.
type Object struct {
	ID        int64    `json:"id,omitempty"`
	Name      string   `json:"name"`
	Public    *bool    `json:"public,omitempty"`
	NetworkID *int64   `json:"network_id,omitempty"`
	PeerIDs   []int64  `json:"peer_ids,omitempty"`
	ServerID  *int64   `json:"server_id,omitempty"`
	Quota     *int64   `json:"quota,omitempty"`
	Weight    *float64 `json:"weight,omitempty"`
}

// A Client calls the API at an address such as http://127.0.0.1:8080.
type Client struct {
	Endpoint string
}

// Do sends in, which may be nil, and returns the object in the answer.
func (c Client) Do(ctx context.Context, method, path string, in *Object) (Object, error) {
	var body []byte
	if in != nil {
		var err error
		body, err = json.Marshal(in)
		if err != nil {
			return Object{}, err
		}
	}
	req, err := http.NewRequestWithContext(ctx, method, c.Endpoint+path, bytes.NewReader(body))
	if err != nil {
		return Object{}, err
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return Object{}, err
	}
	defer resp.Body.Close() //nolint:errcheck // Only read.
	switch resp.StatusCode {
	case http.StatusOK:
		var out Object
		err := json.NewDecoder(resp.Body).Decode(&out)
		return out, err
	case http.StatusNotFound:
		return Object{}, ErrNotFound
	}
	reason, _ := io.ReadAll(resp.Body) // The status says enough.
	return Object{}, errors.Errorf("%s %s: %s: %s", method, path, resp.Status, bytes.TrimSpace(reason))
}
