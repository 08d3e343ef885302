// The plugin of the made-up vendor yard, whose API is mock.Shelf.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"log"
	"net/http"
	"net/url"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5/tf5server"
	"github.com/hashicorp/terraform-plugin-mux/tf5muxserver"
	"github.com/pkg/errors"
)

func main() {
	server, err := tf5muxserver.NewMuxServer(context.Background(), newSDK().GRPCProvider, providerserver.NewProtocol5(framework{}))
	if err == nil {
		err = tf5server.Serve("example.com/acme/yard", server.ProviderServer)
	}
	if err != nil {
		log.Fatal(err)
	}
}

// An item is as the vendor has it.
type item map[string]string

// A shelf is the API's address.
type shelf string

// call returns nil for an item that does not exist.
func (s shelf) call(ctx context.Context, method, id string, sent item) (answer item, err error) {
	body, _ := json.Marshal(sent) // It has only strings.
	req, err := http.NewRequestWithContext(ctx, method, string(s)+"/items/"+url.PathEscape(id), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close() //nolint:errcheck // Only read.

	text, err := io.ReadAll(resp.Body)
	switch {
	case err != nil || resp.StatusCode == http.StatusNotFound:
		return nil, err
	case resp.StatusCode != http.StatusOK:
		return nil, errors.New(string(text))
	}
	return answer, json.Unmarshal(text, &answer)
}
