// Package acme is the HTTP API of an imaginary cloud: a client, and a mock that
// stands in for the vendor. Its objects have integer IDs.
package acme

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"

	"github.com/pkg/errors"
)

// ErrNotFound is the API's answer for an object that does not exist.
var ErrNotFound = errors.New("not found")

// A Server is a machine. Its ID means something only in its region.
type Server struct {
	ID           int64  `json:"id" tfsdk:"id"`
	Region       string `json:"region" tfsdk:"region"`
	Name         string `json:"name" tfsdk:"name"`
	RootPassword string `json:"root_password" tfsdk:"root_password"`
}

// A Firewall guards servers.
type Firewall struct {
	ID        int64   `json:"id" tfsdk:"id"`
	Name      string  `json:"name" tfsdk:"name"`
	ServerIDs []int64 `json:"server_ids" tfsdk:"server_ids"`
}

// Client calls the API.
type Client struct {
	Endpoint string
}

// Do sends in and decodes the answer into out. Either may be nil.
func (c *Client) Do(ctx context.Context, method, path string, in, out any) error {
	body, err := json.Marshal(in)
	if err != nil {
		return err
	}
	req, err := http.NewRequestWithContext(ctx, method, c.Endpoint+path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close() //nolint:errcheck // Read only.
	switch {
	case resp.StatusCode == http.StatusNotFound:
		return errors.Wrapf(ErrNotFound, "%s %s", method, path)
	case resp.StatusCode != http.StatusOK:
		text, _ := io.ReadAll(resp.Body) // The status is the error.
		return errors.Errorf("%s %s: %s: %s", method, path, resp.Status, bytes.TrimSpace(text))
	case out == nil:
		return nil
	}
	return json.NewDecoder(resp.Body).Decode(out)
}
