// Package acme replaces the example's client with one for the mock's records.
package acme

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"

	"github.com/pkg/errors"
)

type Client struct {
	Endpoint string
}

// Do returns a record's values, or nil for one that does not exist.
func (c Client) Do(ctx context.Context, method, name string, values, seen any) (json.RawMessage, error) {
	text, err := json.Marshal(map[string]any{"values": values, "seen": seen})
	if err != nil {
		return nil, err
	}
	req, err := http.NewRequestWithContext(ctx, method, c.Endpoint+"/records/"+name, bytes.NewReader(text))
	if err != nil {
		return nil, err
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	answer, err := io.ReadAll(resp.Body)
	switch {
	case err != nil || resp.StatusCode == http.StatusNotFound:
		return nil, err
	case resp.StatusCode >= http.StatusBadRequest:
		return nil, errors.New(string(answer))
	}
	return answer, nil
}
