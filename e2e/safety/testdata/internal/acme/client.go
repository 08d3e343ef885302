// Package acme replaces the example's client with one for the mock's accounts.
package acme

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"

	"github.com/pkg/errors"
)

type Account struct {
	ID     string            `json:"id,omitempty"`
	Owner  float64           `json:"owner,omitempty"`
	Name   string            `json:"name,omitempty"`
	Note   string            `json:"note,omitempty"`
	Labels map[string]string `json:"labels,omitempty"`
	// Items is nil to leave them to the vendor.
	Items    []string `json:"items"`
	Custom   string   `json:"custom,omitempty"`
	Preset   string   `json:"preset,omitempty"`
	Code     string   `json:"code,omitempty"`
	Zone     string   `json:"zone,omitempty"`
	Password string   `json:"password,omitempty"`
	Token    string   `json:"token,omitempty"`
}

type Client struct {
	Endpoint, Key string
}

// Do returns nil for an account that does not exist.
func (c Client) Do(ctx context.Context, method string, a Account) (*Account, error) {
	address := c.Endpoint + "/accounts"
	if method != http.MethodPost {
		address += "/" + url.PathEscape(a.ID)
	}
	if method == http.MethodGet || method == http.MethodDelete {
		a = Account{Name: a.Name}
	}
	text, err := json.Marshal(a)
	if err != nil {
		return nil, err
	}
	req, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(text))
	if err != nil {
		return nil, err
	}
	req.Header.Set("Key", c.Key)
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	switch {
	case err != nil || resp.StatusCode == http.StatusNotFound:
		return nil, err
	case resp.StatusCode >= http.StatusBadRequest:
		return nil, errors.New(string(body))
	}
	answer := &Account{}
	return answer, json.Unmarshal(body, answer)
}
